// saveWork in real repositories. Here the lines that discard work are really run, in those repositories.

import { assert, assertEquals, assertMatch } from "@std/assert";
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { which } from "../../scripts/support/project.ts";
import { saveWork } from "../../src/commands/mod.ts";
import { testGuarded } from "../support/guarded.ts";
import {
  exec,
  fromRoot,
  IS_WINDOWS,
  NODE,
  PATHS,
  testInFolder,
  testOnRuntimes,
  writeFile,
} from "../support/processes.ts";
import { newRepository } from "../support/repository.ts";

const REF = "refs/is-ai-agent/saves";
const FIRST = { ".gitignore": "ignored\n", "a.txt": "a\n", "gone.txt": "g\n", "dir/b.txt": "b\n" };
const save = (cwd, command = "git reset --hard") => saveWork({ command, cwd });

function testInRepository(name, test, files = FIRST) {
  testInFolder(name, async (dir) => {
    const root = join(realpathSync(dir), "my project");
    await test({ root, ...await newRepository(root, files) });
  }, { ignore: IS_WINDOWS });
}

/** The bytes and the mode of each file that `isWanted`. */
function contents(root, isWanted = (path) => !path.startsWith(".git/")) {
  const paths = readdirSync(root, { recursive: true }).filter(isWanted).sort();
  return paths.filter((path) => !lstatSync(join(root, path)).isDirectory()).map((path) => {
    const file = join(root, path);
    const stats = lstatSync(file);
    return [
      path,
      stats.mode & 0o100,
      stats.isFile() ? readFileSync(file, "hex") : readlinkSync(file),
    ];
  });
}

async function saveInProcess(runtime, dir, cwd, env) {
  const code = `import { saveWork } from "${runtime.url("src/commands/mod")}";
    console.log(JSON.stringify(saveWork({ command: "git reset --hard", cwd: ${
    JSON.stringify(cwd)
  } })));`;
  const script = writeFile(dir, `save-${crypto.randomUUID()}.mjs`, code);
  // Deno finds unbash through the import map.
  const flags = runtime.name === "Deno" ? ["--config", fromRoot("deno.json")] : [];
  return JSON.parse((await exec([...runtime.argv, ...flags, script], { env })).stdout);
}

testOnRuntimes(
  "it changes nothing, and its own advice restores every byte",
  async (runtime, dir) => {
    const root = join(realpathSync(dir), "my project");
    const { git, write } = await newRepository(root, {
      ...FIRST,
      ".gitattributes": "* text=auto\n",
    });
    write("a.txt", "windows\r\nand unix\n");
    rmSync(join(root, "gone.txt"));
    rmSync(join(root, "dir"), { recursive: true });
    write("dir", "a file where a folder was");
    for (const name of ['new/"é" \\ a\nb', "-dash", "empty"]) {
      write(
        name,
        name === "empty" ? "" : name,
      );
    }
    writeFileSync(join(root, "binary"), new Uint8Array([0, 255, 13, 10, 200]));
    chmodSync(write("run.sh", "#!/bin/sh"), 0o755);
    symlinkSync("nowhere", join(root, "link"));
    await git("add", "run.sh");
    chmodSync(write(".git/hooks/reference-transaction", "#!/bin/sh\n: > hook-ran"), 0o755);
    const isNoSave = (path) => !/^\.git\/(objects|(logs\/)?refs\/is-ai-agent)/.test(path);
    const before = contents(root, isNoSave);
    const work = contents(root);

    const { context, message } = await saveInProcess(runtime, dir, root);
    assertEquals([message, contents(root, isNoSave)], [undefined, before]);
    rmSync(join(root, ".git/hooks/reference-transaction"));
    await git("reset", "--hard");
    await git("clean", "-fd");
    const [, advice] = /^[^\n`]*`([^`]*)`[^\n]*$/.exec(context);
    await exec(["sh", "-c", advice.replace("FILE", ":/")], { cwd: root });
    assertEquals(contents(root), work);
  },
  { ignore: IS_WINDOWS },
);

testInRepository(
  "it saves only new work, and git's expiry clears old saves",
  async ({ root, git, write }) => {
    const saves = async () => (await git("reflog", "--format=%H", REF, "--")).match(/\w+/g) ?? [];
    write("ignored", "a");
    assertEquals([save(root), await saves()], [{}, []]);
    write("a.txt", "one");
    assertEquals([save(root, "git status"), await saves()], [{}, []]);
    assertEquals([save(root), (await saves()).length], [save(root, "rm a.txt"), 1]);
    write("a.txt", "two");
    save(root);
    assertEquals([await git("show", `${REF}@{1}:a.txt`), await git("show", `${REF}:a.txt`)], [
      "one",
      "two",
    ]);
    const [, old] = await saves();
    await git("reflog", "expire", "--expire-unreachable=now", "--all");
    await git("gc", "-q", "--prune=now");
    assertEquals(await git("cat-file", "-t", old), "");
  },
);

testInRepository(
  "secrets, large files and other repositories are left out, and named",
  async ({ root, git, write }) => {
    for (const path of [".env", "tls/server.key", "db.yml", "ignored"]) write(path, "top-secret");
    await git("add", "-f", ".env");
    write(".env", "top-secret, and changed");
    truncateSync(write("large.bin", ""), 10_000_001);
    await newRepository(join(root, "inner"), FIRST);
    write("a.txt", "changed");
    const { context } = saveWork({ command: "git clean -fd", cwd: root }, { add: ["db.yml"] });
    assertMatch(
      context,
      /Not saved: \.env \(may hold secrets\), db.yml .*inner\/ .*large.bin \(over 10 MB\), tls/,
    );
    assertEquals(await git("diff", "--name-only", "HEAD", REF), "a.txt");
    assert(!(await git("log", "-p", "-m", REF)).includes("top-secret"));
  },
);

testInRepository(
  "a dropped stash and a staged version can be got back",
  async ({ root, git, write }) => {
    write("a.txt", "stashed");
    await git("stash");
    const { context } = save(root, "git stash drop");
    await git("stash", "drop");
    await git("gc", "-q", "--prune=now");
    await git("stash", "apply", /they are (\w+)/.exec(context)[1]);
    assertEquals(readFileSync(join(root, "a.txt"), "utf8"), "stashed");
    await git("add", "a.txt");
    write("a.txt", "on the disk");
    save(root);
    assertEquals([await git("show", `${REF}^2:a.txt`), await git("show", `${REF}:a.txt`)], [
      "stashed",
      "on the disk",
    ]);
  },
);

testInRepository("it works with no commit yet", async ({ root, git, write }) => {
  write("a.txt", "first draft");
  save(root, "rm -rf a.txt");
  assertEquals(await git("show", `${REF}:a.txt`), "first draft");
}, {});

testInRepository(
  "it works during a merge, and in a worktree that is then removed",
  async ({ root, git, write }) => {
    const worktree = join(root, "../worktree");
    await git("worktree", "add", "-q", "-b", "topic", worktree);
    for (const folder of [root, worktree]) {
      writeFile(folder, "a.txt", folder);
      await git("-C", folder, "commit", "-qam", "edit");
    }
    await git("merge", "topic");
    write("a.txt", "half resolved");
    const status = await git("status", "--short");
    save(root, "git merge --abort");
    assertEquals([await git("show", `${REF}:a.txt`), await git("status", "--short")], [
      "half resolved",
      status,
    ]);

    writeFile(worktree, "new.txt", "only here");
    assertMatch(
      save(root, "git worktree remove --force ../worktree").context,
      /git -C \S+worktree restore/,
    );
    await git("worktree", "remove", "--force", worktree);
    assertEquals(await git("show", `${REF}:new.txt`), "only here");
  },
);

testInRepository("several calls at once all save", async ({ root, git, write }) => {
  write("a.txt", "changed");
  const results = await Promise.all(
    Array.from({ length: 6 }, () => saveInProcess(NODE, join(root, ".."), root)),
  );
  const saves = await git("reflog", "--format=%H", REF, "--");
  assert(results.every(({ context }) => saves.includes(/source=(\w+)/.exec(context)[1])));
});

testInRepository(
  "a failure is told to both, and outside a repository nothing happens",
  async ({ root, write }) => {
    const outside = join(root, "..");
    write("a.txt", "changed");
    assertEquals(save(outside), {});
    const told = "The uncommitted work could not be saved before this call: git is not on PATH";
    assertEquals(await saveInProcess(NODE, outside, root, { PATH: "/nowhere" }), {
      context: told,
      message: told,
    });
    write(".git/index", "damaged");
    assertMatch((await saveInProcess(NODE, outside, root)).message, /could not be saved.*index/);
  },
);

testGuarded("the installed guard saves, but not under hooks try or doctor", async (project) => {
  rmSync(join(project.root, "guard.mjs"));
  const { git } = await newRepository(project.root, { ".gitignore": "node_modules" });
  const env = { PATH: project.pathWith({ node: PATHS.node, git: which("git") }) };
  await project.hooks(["install", "--host", "claude-code"], project.root, env);
  const before = project.files();
  assertMatch(
    (await project.hooks(["try", "git reset --hard"], project.root, env)).stdout,
    /^pass.*\n.*would be saved/,
  );
  assertEquals([(await project.hooks(["doctor"], project.root, env)).code, project.files()], [
    0,
    before,
  ]);
  const { stdout } = await project.call(
    join(project.root, ".claude/settings.json"),
    "git reset --hard",
    env,
  );
  assertMatch(JSON.parse(stdout).hookSpecificOutput.additionalContext, /git restore --source/);
  assertEquals(await git("show", `${REF}:guard.mjs`), project.read("guard.mjs").trim());
});
