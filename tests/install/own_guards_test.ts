// What people do in the guards that they write.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { which } from "../../scripts/support/project.ts";
import { BUNDLE, CLAUDE, decisionOf, GUARD, testGuarded } from "../support/guarded.ts";
import { exec, PATHS } from "../support/processes.ts";

/** Makes the project a real repository, and gives a function that installs with git on PATH. */
async function withGit(project) {
  await exec(["git", "init", "-q", "-b", "my-branch"], { cwd: project.root });
  const PATH = project.pathWith({ ...PATHS, git: which("git") });
  const install = (...args) =>
    project.hooks(["install", "--host", "claude-code", ...args], project.root, { PATH });
  return { PATH, install };
}

testGuarded("a guard can ask git and print, on each runtime", async (project) => {
  const { PATH, install } = await withGit(project);
  project.write(
    "guard.mjs",
    `import { execSync } from "node:child_process";
    console.log("loading");
    export const options = { plugin: "guard" };
    export const handlers = {
      beforeTool() {
        console.log("logged");
        process.stdout.write("written");
        process.stderr.write("warned");
        return { deny: "on " + execSync("git branch --show-current") };
      },
    };`,
  );
  for (const runtime of Object.keys(PATHS)) {
    const installed = await install("guard.mjs", "--runtime", runtime);
    assertEquals(installed.code, 0, installed.stderr);
    const { stdout, stderr } = await project.call(join(project.root, CLAUDE), "ls", { PATH });
    assertEquals(JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason, "on my-branch\n");
    assertMatch(stderr, /loading\nlogged\nwrittenwarned/);
  }
  assertEquals((await install("guard.mjs", "--user")).code, 0);
  assertEquals(
    (await project.hooks(["plugin", "guard.mjs", "out"], project.root, { PATH })).code,
    0,
  );
  assertEquals((await project.hooks(["doctor", "out"], project.root, { PATH })).code, 0);
});

testGuarded(
  "a file that git ignores is never bundled, unless it is a package's",
  async (project) => {
    const { PATH, install } = await withGit(project);
    project.write(".gitignore", "node_modules\n*.local.json\ndist\n");
    project.write("secrets.local.json", { token: "top-secret" });
    project.write("rules.mjs", 'export { default } from "./secrets.local.json";');
    project.write("package.json", { imports: { "#secrets": "./secrets.local.json" } });
    for (const specifier of ["./rules.mjs", "#secrets"]) {
      project.write("guard.mjs", `import it from "${specifier}"; console.log(it);${GUARD}`);
      assertMatch((await install("guard.mjs")).stderr, /git ignores secrets.local.json/);
    }
    assertMatch(
      (await project.hooks(["plugin", "guard.mjs", "out"], project.root, { PATH })).stderr,
      /git ignores/,
    );
    assertEquals(
      Object.values(project.files()).filter((it) => it.includes("top-secret")).length,
      1,
    );

    project.write("packages/words/package.json", { name: "words", main: "dist/a.js" });
    project.write("packages/words/dist/a.js", 'exports.word = "from-a-workspace";');
    symlinkSync("../packages/words", join(project.root, "node_modules/words"));
    project.write("guard.mjs", `import { word } from "words"; console.log(word);${GUARD}`);
    assertEquals((await install("guard.mjs")).code, 0);
    assert(project.read(BUNDLE).includes("from-a-workspace"));
  },
);

testGuarded("a CommonJS guard finds the files beside it", async (project) => {
  project.write("web/word.txt", "forbidden");
  project.write(
    "web/guard.cjs",
    `const fs = require("fs");
    const file = require("path").join(__dirname, "word.txt");
    exports.options = { plugin: "guard" };
    exports.handlers = {
      beforeTool: ({ tool }) => ({ deny: fs.existsSync(file) && tool.command === fs.readFileSync(file, "utf8") }),
    };`,
  );
  await project.hooks(["install", "web/guard.cjs", "--host", "claude-code"]);
  const call = async (line) => decisionOf(await project.call(join(project.root, CLAUDE), line));
  assertEquals([await call("forbidden"), await call("ls")], ["deny", "pass"]);
});

testGuarded("code that could not be bundled is refused", async (project) => {
  const causes = {
    'import { createRequire } from "node:module"; createRequire(import.meta.url)("unbash");':
      /uses createRequire.*Use import/,
    "export const late = (name) => import(name);": /guard.mjs:1: .*will not be bundled/,
    'import "nowhere";': /guard.mjs:1: Could not resolve "nowhere"/,
  };
  for (const [code, cause] of Object.entries(causes)) {
    project.write("guard.mjs", code + GUARD);
    assertMatch((await project.install("codex")).stderr, cause);
  }
});
