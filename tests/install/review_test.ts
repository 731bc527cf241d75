// What `hooks install` writes gets through a team's tools.

import { assert, assertEquals } from "@std/assert";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { HOSTS } from "../../src/hooks/internal.ts";
import { BUNDLE, testGuarded } from "../support/guarded.ts";
import { exec, fromRoot, PATHS, writeFile } from "../support/processes.ts";

const ALL_HOSTS = ["--host", Object.keys(HOSTS).join(",")];

/** Installs the starter for every host, and has these tools check and then rewrite the project. */
async function assertPasses(project, tools) {
  rmSync(join(project.root, "guard.mjs"));
  await project.hooks(["install", ...ALL_HOSTS]);
  for (const [tool, ...args] of tools) {
    const argv = [PATHS.node, fromRoot("node_modules/.bin", tool), ...args];
    const { code, stdout, stderr } = await exec(argv, { cwd: project.root });
    assertEquals(code, 0, stdout + stderr);
  }
  assertEquals((await project.hooks(["install", "--check"])).code, 0);
}

testGuarded(
  "Prettier and ESLint pass it, and another style does not change it",
  async (project) => {
    const rules = JSON.stringify(pathToFileURL(fromRoot("node_modules/@eslint/js/src/index.js")));
    const config = `import js from ${rules}; export default [js.configs.recommended];`;
    const otherStyle = ["--single-quote", "--no-semi", "--use-tabs", "--print-width", "60"];
    await assertPasses(project, [
      ["prettier", "--check", "."],
      ["eslint", "--max-warnings", "0", "-c", writeFile(project.home, "eslint.mjs", config), "."],
      // lint-staged runs such a command on the files of a commit.
      ["prettier", "--write", ...otherStyle, ".", "!guard.mjs"],
    ]);
    for (const path of [".opencode/plugins", ".kilo/plugins", ".pi/extensions"]) {
      assert(project.read(`${path}/guard.js`).split("\n").length < 16);
    }
  },
);

testGuarded("Biome passes it, in a project that uses Biome", async (project) => {
  project.write("biome.json", "{}\n");
  await assertPasses(project, [["biome", "check", "--error-on-warnings", "."]]);
});

testGuarded(
  "a clone with core.autocrlf needs no change, and GitHub is told what is generated",
  async (project) => {
    const git = async (...args) => (await exec(["git", ...args], { cwd: project.root })).stdout;
    await git("init", "-q");
    project.write(".gitignore", "node_modules\n");
    project.write(".clinerules/hooks/.gitattributes", "mine -text");
    await project.hooks(["install", "guard.mjs", ...ALL_HOSTS]);
    await git("add", "-A");
    await git("-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "guard");
    const generated = [BUNDLE, ".clinerules/hooks/PreToolUse", ".opencode/plugins/guard.js"];
    assertEquals(
      (await git("check-attr", "linguist-generated", ...generated)).match(/: set/g).length,
      3,
    );

    const clone = join(project.home, "clone");
    await git("clone", "-q", "-c", "core.autocrlf=true", ".", clone);
    const hasReturns = (path) => readFileSync(join(clone, path), "utf8").includes("\r");
    assertEquals([hasReturns("guard.mjs"), generated.some(hasReturns)], [true, false]);
    const { code, stdout } = await project.hooks(["install", "--check"], clone);
    assertEquals(code, 0, stdout);
    await project.hooks(["uninstall", "guard.mjs"]);
    assertEquals(project.read(".clinerules/hooks/.gitattributes"), "mine -text\n");
  },
);
