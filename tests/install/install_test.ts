import { assert, assertEquals, assertMatch } from "@std/assert";
import { chmodSync, linkSync, lstatSync, mkdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { HOSTS } from "../../src/hooks/hosts/table.ts";
import { GUARD, testGuarded } from "../support/guarded.ts";
import { exec, PATHS, writeFile } from "../support/processes.ts";

const CLAUDE = ".claude/settings.json";

testGuarded(
  "every host's files can be committed, are written once, and go again",
  async (project) => {
    const before = project.files();
    const hosts = Object.keys(HOSTS).flatMap((host) => ["--host", host]);
    assertMatch(
      (await project.hooks(["install", "guard.mjs", "--dry-run", ...hosts])).stdout,
      /would write/,
    );
    assertEquals(project.files(), before);
    const { code, stdout } = await project.install(...Object.keys(HOSTS));
    assertEquals([code, stdout.match(/: wrote /g).length, stdout.match(/paste this/g).length], [
      0,
      21,
      3,
    ]);
    const installed = project.files();
    assert(!/my home|npx/.test(Object.values(installed).join()));
    assert(!(await project.install(...Object.keys(HOSTS))).stdout.includes("wrote"));
    const { hooks } = JSON.parse((await project.hooks(["doctor", "-o", "json"])).stdout);
    assertEquals(hooks.filter(({ milliseconds }) => milliseconds > 0).length, 21);
    // The guard sets its mode on every call, so this also shows that the state was left alone.
    assertEquals(project.files(), installed);
    rmSync(join(project.root, "guard.mjs"));
    assertEquals(
      (await project.hooks(["uninstall", "../guard.mjs"], join(project.root, "web"))).code,
      0,
    );
    assertEquals(project.files(), {});
  },
);

testGuarded("with no host named, it takes those that there are signs of", async (project) => {
  assertMatch((await project.install()).stderr, /Give --host with any of/);
  mkdirSync(join(project.home, ".qwen"));
  project.write("CLAUDE.md", "");
  assertEquals((await project.install()).stdout.match(/wrote \S+/g), [
    `wrote ${CLAUDE}`,
    "wrote .qwen/settings.json",
  ]);
});

testGuarded(
  "the line works from any folder, and denies when the guard is broken or gone",
  async (project) => {
    await project.install("claude-code", "codex");
    project.write("web/guard.mjs", "throw new Error('this is another file')");
    const [claude, codex] = [CLAUDE, ".codex/hooks.json"].map((path) => join(project.root, path));
    const calls = (command) =>
      Promise.all([
        project.call(codex, command),
        project.call(claude, command, { cwd: "/", CLAUDE_PROJECT_DIR: project.root }),
      ]);
    for (const { code, stdout } of await calls("forbidden")) {
      assertEquals([code, JSON.parse(stdout).hookSpecificOutput.permissionDecision], [0, "deny"]);
    }
    for (const { code, stdout } of await calls("ls")) assertEquals([code, stdout], [0, ""]);
    rmSync(join(project.root, "web/guard.mjs"));
    const breaks = [
      () => project.write("guard.mjs", "not valid ("),
      () => project.write("guard.mjs", "export const other = 1;"),
      () => rmSync(join(project.root, "guard.mjs")),
      () => rmSync(join(project.root, "node_modules"), { recursive: true }),
    ];
    for (const breakIt of breaks) {
      breakIt();
      assertEquals((await calls("ls")).map(({ code }) => code), [2, 2]);
      // Status 2 would keep the agent from ever stopping.
      const { command } = JSON.parse(project.read(CLAUDE)).hooks.Stop[0].hooks[0];
      assertEquals(
        (await exec(["/bin/sh", "-c", command], { cwd: project.root, env: project.env })).code,
        1,
      );
    }
  },
);

testGuarded("a guard for the user works outside its project", async (project) => {
  await project.hooks(["install", "guard.mjs", "--user", "--host", "claude-code"]);
  const { stdout } = await project.call(join(project.home, CLAUDE), "forbidden", { cwd: "/" });
  assertMatch(stdout, /reason-for-denial/);
  assertEquals(await project.doctor(), [0]);
  assertMatch((await project.hooks(["uninstall", "guard.mjs"])).stdout, /removed/);
});

testGuarded("a host that reads another's settings asks once", async (project) => {
  const underCopilot = async (file) =>
    (await project.call(join(project.root, file), "asked", { COPILOT_CLI: "1" })).stdout;
  await project.install("claude-code");
  assertMatch(await underCopilot(CLAUDE), /reason-for-asking/);
  await project.install("github-copilot", "vscode-copilot");
  assertEquals(await underCopilot(CLAUDE), "");
  assertMatch(await underCopilot(".github/hooks/guard.json"), /reason-for-asking/);
  assertMatch(
    (await project.call(join(project.root, CLAUDE), "asked")).stdout,
    /reason-for-asking/,
  );
});

testGuarded(
  "a person's settings come back byte for byte, with their links and permissions",
  async (project) => {
    const theirs = '{ "hooks": [{ "type": "command", "command": "touch theirs" }] }';
    const texts = [
      `\uFEFF{\r\n\t// mine\r\n\t"a": 1.0, /* b */\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n\t\t\t${theirs} // é\r\n\t\t],\r\n\t},\r\n}`,
      `{"hooks":{"Stop":[${theirs}]},"z":"$&"}`,
      '{\n    "model": "x" // last\n}\n',
      "{\n  // only a comment\n}\n",
    ];
    const real = project.write("dotfiles/settings.json", "");
    chmodSync(real, 0o660);
    mkdirSync(join(project.root, ".qwen"));
    const link = join(project.root, ".qwen/settings.json");
    symlinkSync("../dotfiles/settings.json", link);
    for (const text of texts) {
      project.write("dotfiles/settings.json", text);
      await project.install("qwen-code");
      const installed = project.read("dotfiles/settings.json");
      assertEquals(await project.doctor(), [0], installed);
      assertEquals(/[^\r]\n/.test(installed), /[^\r]\n/.test(text));
      assertEquals(/^ /m.test(installed), /^ /m.test(text));
      await project.hooks(["uninstall", "guard.mjs"]);
      assertEquals(project.read("dotfiles/settings.json"), text);
    }
    assertEquals([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777], [true, 0o660]);
    linkSync(real, join(project.root, "twin"));
    await project.install("qwen-code");
    assertMatch(project.read("twin"), /hooks run/);
    assert(!Object.keys(project.files()).some((path) => path.endsWith("theirs")));
  },
);

testGuarded(
  "uninstall spares another guard, and a hook that was added to our group",
  async (project) => {
    project.write("second.mjs", GUARD);
    await project.install("claude-code");
    await project.hooks(["install", "second.mjs", "--host", "claude-code"]);
    const settings = JSON.parse(project.read(CLAUDE));
    settings.hooks.Stop[0].hooks.push({ command: "theirs" });
    project.write(CLAUDE, settings);
    await project.hooks(["uninstall", "guard.mjs"]);
    settings.hooks.PreToolUse.shift();
    settings.hooks.Stop[0].hooks.shift();
    assertEquals(JSON.parse(project.read(CLAUDE)), settings);
  },
);

testGuarded("what cannot be changed safely is named and left alone", async (project) => {
  project.write(CLAUDE, '{\n"a": }');
  project.write(".qwen/settings.json", '{ "hooks": [] }');
  project.write(".pi/extensions/guard.js", "// mine");
  Deno.writeFileSync(
    project.write(".gemini/settings.json", ""),
    new Uint8Array([123, 34, 233, 34, 58, 49, 125]),
  );
  const before = project.files();
  const { code, stdout } = await project.install("claude-code", "qwen-code", "pi", "gemini-cli");
  assertEquals([code, stdout.match(/left \S+ alone/g).length, project.files()], [2, 4, before]);
  assertMatch(stdout, /settings.json alone, since it is not valid JSON at line 2/);
  assertMatch(
    (await project.hooks(["install", "$(id).mjs", "--host", "codex"])).stderr,
    /Rename it/,
  );
  project.write("guard.mjs", GUARD.replace("stop()", "stpo()"));
  assertMatch((await project.install("codex")).stderr, /does not work.*stpo/);
  rmSync(join(project.root, "node_modules/jsonc-parser"));
  assertMatch((await project.install("codex")).stderr, /Run: npm install -D jsonc-parser/);
  assert(!Object.keys(project.files()).some((path) => path.includes(".codex")));
});

testGuarded(
  "the files for OpenCode and Pi obey the guard, and deny when it cannot load",
  async (project) => {
    await project.install("opencode", "pi");
    project.write("package.json", { type: "module" });
    const url = (path) => JSON.stringify(pathToFileURL(join(project.root, path)));
    const script = writeFile(
      project.root,
      "hosts.mjs",
      `
    import openCode from ${url(".opencode/plugins/guard.js")};
    import extension from ${url(".pi/extensions/guard.js")};
    const [cwd, pi, seen] = [process.cwd(), {}, []];
    const before = (await openCode({ directory: cwd }))["tool.execute.before"];
    extension({ on: (name, handler) => pi[name] = handler });
    const context = { cwd, sessionManager: { getSessionId: () => "s" }, ui: { confirm: () => true } };
    for (const command of ["forbidden", "old", "asked"]) {
      const [args, input] = [{ command }, { command }];
      seen.push(await before({ tool: "bash" }, { args }).then(() => args.command, () => "denied"));
      seen.push(await pi.tool_call({ toolName: "bash", input }, context) ? "denied" : input.command);
    }
    console.log(seen.join(" "));`,
    );
    const run = async () =>
      (await exec([PATHS.node, script], { cwd: project.root, env: project.env })).stdout.trim();
    assertEquals(await run(), "denied denied new new denied asked");
    for (const text of ["not valid (", "process.exit(0);"]) {
      project.write("guard.mjs", text);
      assertEquals(await run(), Array(6).fill("denied").join(" "));
    }
  },
);
