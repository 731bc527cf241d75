// The fixture holds the files that d7913a3 wrote for every host: for a project, for a package in it, and
// for the user.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { CLAUDE, decisionOf, GUARD, testGuarded } from "../support/guarded.ts";
import { writeFile } from "../support/processes.ts";
import released from "../fixtures/released/installed_d7913a3.json" with { type: "json" };

function restore(project) {
  for (const [path, text] of Object.entries(released)) {
    chmodSync(writeFile(project.home, path, text), text.startsWith("#!") ? 0o755 : 0o644);
  }
  project.write("web/guard.mjs", GUARD);
}

const oldFiles = (project) =>
  Object.keys(project.files()).filter((path) => project.files()[path].includes("hooks run"));

testGuarded("doctor names the old entries, and install replaces them all", async (project) => {
  restore(project);
  const [code, ...problems] = await project.doctor();
  assertEquals([code, problems.filter((it) => /earlier release/.test(it)).length], [1, 42]);
  // Until then they deny, and say why.
  const old = await project.call(join(project.root, CLAUDE), "ls");
  assertEquals(decisionOf(old), "blocked");
  assertMatch(old.stderr, /hooks install/);

  for (const args of [["guard.mjs"], ["web/guard.mjs"], ["guard.mjs", "--user"]]) {
    const { code, stdout } = await project.hooks(["install", ...args, "--host", "codex"]);
    assertEquals([code, stdout.includes("replaces")], [0, false], stdout);
  }
  assertEquals(oldFiles(project), []);
  for (
    const file of [
      join(project.root, CLAUDE),
      join(project.root, "web", CLAUDE),
      join(project.home, CLAUDE),
    ]
  ) {
    assertEquals(decisionOf(await project.call(file, "forbidden")), "deny", file);
  }
  const { model, hooks } = JSON.parse(project.read(CLAUDE));
  assertEquals([model, hooks.PreToolUse.length], ["mine", 1]);
  // That release put `hooks` beside the person's own events, which OpenHands then dropped.
  assertEquals(Object.keys(JSON.parse(project.read(".openhands/hooks.json"))), [
    "pre_tool_use",
    "Stop",
  ]);
  assert(!(await project.doctor()).some((problem) => /earlier release|now needs/.test(problem)));
});

testGuarded("uninstall removes the old entries, and nothing else", async (project) => {
  restore(project);
  for (const guard of ["guard.mjs", "web/guard.mjs"]) await project.hooks(["uninstall", guard]);
  assertEquals(
    Object.keys(project.files()).map((path) => path.replace("/it's a project/", "")).sort(),
    [
      CLAUDE,
      ".openhands/hooks.json",
      "guard.mjs",
      "web/guard.mjs",
    ],
  );
  assertEquals(JSON.parse(project.read(CLAUDE)), { model: "mine" });
});
