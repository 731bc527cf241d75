// The parts of `deno task agents` that need no agent.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { judge } from "../../scripts/agents/scenarios/detection.ts";
import { nameOf, recipeNamed, RECIPES } from "../../scripts/agents/recipes/all.ts";
import { addedVariables, scrubber } from "../../scripts/agents/lab/record.ts";
import { DENO, exec, fromRoot, testInFolder, writeFile } from "../support/processes.ts";
import recorded from "../fixtures/recorded.json" with { type: "json" };

Deno.test("every recipe has a recording", () => {
  for (const id of RECIPES.map(nameOf)) {
    assert(recorded.some(({ name }) => name === `${id}: shell`), id);
  }
});

Deno.test("a recording holds no secret, real path or passing value", () => {
  const env = { KEY: "ours", A_TOKEN: "theirs", A_PID: "77", PWD: "/x", MARKER: "1" };
  assertEquals(addedVariables(env, { KEY: "ours" }), {
    A_PID: "1",
    A_TOKEN: "placeholder-secret",
    MARKER: "1",
  });
  const id = crypto.randomUUID();
  const stable = "e3b0c442-0000-4000-8000-000000000001";
  assertEquals(
    scrubber("", { "/tmp/a.b": "/home/user" })(`/tmp/a.b/-tmp-a-b/2026-12-25T02-42-16-${id} ${id}`),
    `/home/user/-home-user/DATE-${stable} ${stable}`,
  );
});

Deno.test("times, durations and call ids do not differ between recordings", () => {
  const payload = {
    timestamp: "2026-12-25T10:35:59.266343237+00:00",
    tool_use_id: "toolu_1798209609658_fmxkjj19z",
    elapsed_time: "741",
    session_duration_ms: 3060.38,
  };
  assertEquals(JSON.parse(scrubber("", {})(JSON.stringify(payload))), {
    timestamp: "DATE",
    tool_use_id: "toolu_1",
    elapsed_time: "1",
    session_duration_ms: 1,
  });
});

testInFolder("a wrong id, session id, order or hook is no pass", (dir) => {
  const shell = {
    answer: { id: "pi", session_id: "made-up" },
    explained: { ancestors: [] },
  };
  writeFile(dir, "shell.json", JSON.stringify(shell));
  writeFile(dir, "codex.requests", "");
  const checks = judge({ home: dir, results: dir }, [recipeNamed("codex")]);
  assertEquals(checks.map(({ isRight }) => isRight), Array(6).fill(false));
});

testInFolder("without isolation, no agent is run", async (dir) => {
  const argv = [...DENO.argv, fromRoot("scripts/agents/main.ts"), "pi"];
  const { code, stdout, stderr } = await exec(argv, { env: { PATH: dir } });
  assertEquals([code, stdout], [2, ""]);
  assertMatch(stderr, /^refusing to run other programs without isolation: /);
});
