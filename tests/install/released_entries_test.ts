// The fixtures hold the files that d7913a3 and f4d5462 wrote for every host: for a project, for the user,
// and in the first for a package too.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { chmodSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { join } from "node:path";
import { CLAUDE, decisionOf, GUARD, testGuarded } from "../support/guarded.ts";
import { fromRoot, writeFile } from "../support/processes.ts";
import released from "../fixtures/released/installed_d7913a3.json" with { type: "json" };

function restore(project, files = released) {
  for (const [path, text] of Object.entries(files)) {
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

  for (const args of [[], ["web/guard.mjs", "--host", "codex"], ["--user"]]) {
    const { code, stdout } = await project.hooks(["install", ...args]);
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

const WITH_BUNDLES = JSON.parse(
  gunzipSync(readFileSync(fromRoot("tests/fixtures/released/installed_f4d5462.json.gz"))),
);

testGuarded(
  "the entries and bundles of f4d5462 work until install replaces them all",
  async (project) => {
    restore(project, WITH_BUNDLES);
    const decisions = () =>
      Promise.all(
        [project.root, project.home].map(async (top) =>
          decisionOf(await project.call(join(top, CLAUDE), "forbidden"))
        ),
      );
    assertEquals(await decisions(), ["deny", "deny"]);
    const [code, ...problems] = await project.doctor();
    assertEquals([
      code,
      problems.filter((it) => /from an earlier version/.test(it)).length,
    ], [1, 44]);
    for (const args of [[], ["--user"]]) {
      const { code, stdout } = await project.hooks(["install", ...args]);
      assertEquals([code, stdout.includes("replaces")], [0, false], stdout);
    }
    const files = project.files();
    assertEquals(
      Object.keys(WITH_BUNDLES).filter((path) => files[`/${path}`] === WITH_BUNDLES[path]),
      [],
    );
    assert(
      !Object.values(files).some((text) => text.includes("--cached-only")),
    );
    assertEquals(await decisions(), ["deny", "deny"]);
    const { model, hooks } = JSON.parse(project.read(CLAUDE));
    assertEquals([model, hooks.PreToolUse.length], ["mine", 1]);
    assert(!(await project.doctor()).some((problem) => /earlier|now needs/.test(problem)));
    // A line that a person pasted for Kimi Code stays as it was, and must start the new bundle.
    writeFile(project.home, CLAUDE, WITH_BUNDLES[CLAUDE]);
    assertEquals(await decisions(), ["deny", "deny"]);
  },
);

testGuarded("uninstall removes what f4d5462 wrote", async (project) => {
  restore(project, WITH_BUNDLES);
  await project.hooks(["uninstall", "guard.mjs"]);
  assertEquals(Object.keys(project.files()).filter((path) => !path.endsWith("guard.mjs")), [
    `/it's a project/${CLAUDE}`,
  ]);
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
