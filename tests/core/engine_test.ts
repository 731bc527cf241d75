// The contract of detect(), written a second time and in another way, to check the engine against.

import { assertEquals } from "@std/assert";
import { IS_WINDOWS, writeFile } from "../../scripts/support/project.ts";
import { CATALOGUE } from "../../src/core/catalogue.ts";
import { detectAll } from "../../src/core/detect.ts";
import { claimsAgent, entryFor, holds, isFalse } from "../../src/core/engine.ts";
import { anyEnv, CASES, checkProperty } from "../support/cases.ts";
import { exec, testOnRuntimes } from "../support/processes.ts";
import fc from "fast-check";

function entryNamed(value = "") {
  const parts = value.trim().toLowerCase().split(/[@/]/)[0].split("_");
  const names = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join("-"));
  return names.flatMap((name) =>
    CATALOGUE.filter(({ id, aliases = [] }) => [id, ...aliases].includes(name))
  )[0];
}

function plainAnswers(env, hasFile) {
  const read = (name) => env[name];
  if (isFalse(env.IS_AI_AGENT)) return [];
  const found = [
    ...["AI_AGENT", "AGENT"].map((name) => [entryNamed(env[name]), name]).filter(([entry]) =>
      entry
    ),
    ...[1, 2, 3, 4, 5, undefined].flatMap((rank) =>
      CATALOGUE.flatMap((entry) =>
        (entry.markers ?? []).filter((marker) => marker.rank === rank && holds(marker, read))
          .map(({ variable }) => [entry, variable])
      )
    ),
    ...CATALOGUE.filter(({ file }) => file && hasFile).map((entry) => [entry, entry.file]),
  ].map(([matched, signal]) => {
    const { id, name, sessionVariables = [] } = env[matched.becomes?.variable]
      ? entryFor(matched.becomes.id)
      : matched;
    return [id, name, signal, sessionVariables.map(read).find((value) => value?.trim()) ?? null];
  });
  if (found.length > 0) {
    return found.filter(([id], index) => found.findIndex(([other]) => other === id) === index);
  }
  const claim = ["AI_AGENT", "AGENT", "IS_AI_AGENT"].find((name) => claimsAgent(name, read));
  return claim ? [["unknown", "AI agent", claim, null]] : [];
}

const brief = (agents) =>
  agents.map((
    { id, name, signal, sessionId },
  ) => [id, name, signal.name ?? signal.path, sessionId]);

Deno.test("the engine gives the catalogue's answers", () => {
  const check = (env, hasFile) =>
    assertEquals(brief(detectAll({ env, fileExists: () => hasFile })), plainAnswers(env, hasFile));
  checkProperty(anyEnv, fc.boolean(), check);
  for (const { env } of CASES) check(env, false);
});

testOnRuntimes("live variables give the catalogue's answers", async (runtime, dir) => {
  const isSettable = (env) =>
    Object.values(env).every((value) => value.isWellFormed() && !value.includes("\0"));
  const envs = [...fc.sample(anyEnv, { seed: 1, numRuns: 500 }), ...CASES.map(({ env }) => env)]
    .filter(isSettable);
  const code = `import { detectAll, isAiAgent } from "${runtime.url("mod")}";
    console.log(JSON.stringify(${JSON.stringify(envs)}.map((env) => {
      Object.assign(process.env, env);
      const answers = [isAiAgent(), detectAll()];
      for (const name in env) delete process.env[name];
      return answers;
    })));`;
  const { stdout } = await exec([...runtime.argv, writeFile(dir, "main.mjs", code)]);
  const answers = JSON.parse(stdout);
  envs.forEach((env, index) => {
    const expected = plainAnswers(env, false);
    assertEquals(
      [answers[index][0], brief(answers[index][1])],
      [expected.length > 0, expected],
      JSON.stringify(env),
    );
  });
}, { ignore: IS_WINDOWS });
