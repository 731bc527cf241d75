import { assert, assertEquals, assertThrows } from "@std/assert";
import { AGENT_ENV_VARS, AGENTS, classify, detect, isAiAgent } from "../../mod.ts";
import { writeFile } from "../../scripts/support/project.ts";
import { detectCaller } from "../../src/ancestors/mod.ts";
import { traitsOf } from "../../src/ancestors/traits.ts";
import { conditionText } from "../../src/cli/conditions.ts";
import { CATALOGUE, places } from "../../src/core/catalogue.ts";
import { holds } from "../../src/core/engine.ts";
import { CALLER_CASES, CAPTURES, CASES, envFor } from "../support/cases.ts";
import { exec, testOnRuntimes } from "../support/processes.ts";

Deno.test("each marker, set alone, yields its own agent", () => {
  for (const { id, name, markers } of AGENTS) {
    for (const marker of markers) {
      const agent = detect({ env: envFor(marker) });
      const own = marker.variable === "CLAUDE_CODE_IS_COWORK"
        ? ["cowork", "Claude Cowork"]
        : [id, name];
      assertEquals([agent?.id, agent?.name, agent?.signal.name], [...own, marker.variable]);
    }
  }
});

Deno.test("each id and alias round-trips through AI_AGENT and AGENT", () => {
  for (const { id, aliases } of AGENTS) {
    for (const name of [id, ...aliases]) {
      assertEquals(detect({ env: { AI_AGENT: name } })?.id, id);
      assertEquals(detect({ env: { AGENT: `${name.toUpperCase()}@1.0` } })?.id, id);
    }
  }
});

Deno.test("each session variable is read for its agent", () => {
  for (const { id, sessionVariables } of AGENTS) {
    for (const variable of sessionVariables) {
      assertEquals(detect({ env: { AI_AGENT: id, [variable]: "s" } }).sessionId, "s", variable);
    }
  }
});

Deno.test("no name, program or package belongs to two agents", () => {
  for (const keys of [["id", "aliases"], ["programs"], ["packages"]]) {
    const names = CATALOGUE.flatMap((entry) =>
      keys.flatMap((key) => entry[key] ?? traitsOf(entry.id)[key] ?? [])
    );
    assertEquals([...new Set(names)], names);
  }
});

Deno.test("a marker's evidence is captured exactly when a capture shows it", () => {
  const captured = CAPTURES.filter(({ evidence }) => evidence === "captured");
  for (const marker of AGENTS.flatMap(({ markers }) => markers)) {
    const isShown = captured.some(({ env }) => holds(marker, (name) => env[name]));
    assertEquals(marker.evidence === "captured", isShown, marker.variable);
  }
});

Deno.test("each place is reachable, and none is an agent", () => {
  for (const place of places()) {
    const env = envFor(place);
    assertEquals(classify({ env }), {
      type: place.type,
      id: place.id,
      name: AGENTS.find(({ id }) => id === place.id).name,
      signal: { type: "env", name: place.variable, value: env[place.variable] },
    });
    assertEquals(isAiAgent({ env }), false);
  }
});

Deno.test("classify() needs Zed's PAGER to be set and empty, not just unset", () => {
  assertEquals(classify({ env: { TERM_PROGRAM: "zed", GIT_PAGER: "cat" } }).type, "interactive");
});

Deno.test("a caller cannot change the rules through the lists", () => {
  const { markers } = AGENTS.find(({ id }) => id === "claude-code");
  assertThrows(() => AGENTS.reverse(), TypeError);
  assertThrows(() => markers.pop(), TypeError);
  assertThrows(() => markers[0].variable = "HOME", TypeError);
  assertThrows(() => AGENT_ENV_VARS.push("X"), TypeError);
});

Deno.test("no secret is among the variables that are read", () => {
  assert(AGENT_ENV_VARS.includes("CLAUDECODE"));
  assertEquals(AGENT_ENV_VARS.filter((name) => /TOKEN|KEY|PASSWORD|SECRET/.test(name)), []);
});

Deno.test("every variable decides a written-out case, so that a typo in the catalogue fails", () => {
  const answersTo = (given) =>
    JSON.stringify([detect(given), classify(given), detectCaller(given)]);
  const decides = (name) =>
    [...CASES, ...CALLER_CASES].some((given) =>
      name in given.env &&
      answersTo(given) !== answersTo({ ...given, env: { ...given.env, [name]: undefined } })
    );
  // The tests of /output try these.
  const forOutput =
    "CI CONTINUOUS_INTEGRATION FORCE_COLOR JENKINS_URL NO_COLOR TEAMCITY_VERSION TERM TF_BUILD";
  assertEquals(AGENT_ENV_VARS.filter((name) => !decides(name)).join(" "), forOutput);
});

Deno.test("every marker and place is the signal of a written-out case", () => {
  const shown = CASES.map(({ env, expect }) => ({ env, expect, place: classify({ env }) }));
  const rules = [
    ...AGENTS.flatMap(({ markers }) =>
      markers.map((marker) => ({ id: detect({ env: envFor(marker) }).id, ...marker }))
    ),
    ...places(),
  ];
  const isShown = (rule) =>
    shown.some(({ env, expect, place }) =>
      place?.id === rule.id && place.signal.name === rule.variable && holds(rule, (name) =>
        env[name]) &&
      (rule.type ? expect.type === rule.type : expect.id === rule.id)
    );
  assertEquals(rules.filter((rule) => !isShown(rule)).map(conditionText), []);
});

testOnRuntimes(
  "AGENTS can be copied, compared and printed like any array",
  async (runtime, dir) => {
    const code = `import { deepStrictEqual } from "node:assert";
    import { AGENTS } from "${runtime.url("mod")}";
    console.log(AGENTS);
    for (const copy of [structuredClone(AGENTS), JSON.parse(JSON.stringify(AGENTS))]) deepStrictEqual(AGENTS, copy);
    deepStrictEqual([Array.isArray(AGENTS), AGENTS[0] === AGENTS[0], AGENTS.at(-1).id], [true, true, "${
      CATALOGUE.at(-1).id
    }"]);`;
    const { stdout, stderr } = await exec([...runtime.argv, writeFile(dir, "main.mjs", code)]);
    assertEquals([stderr, stdout.includes("Claude Code"), stdout.includes("Getter")], [
      "",
      true,
      false,
    ]);
  },
);
