// Gives the same fixtures to this package and its peers, and counts what each gets right. Then it
// compares our command with the Rust crate's, and exits with 1 for a difference that we do not list.

import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { PYTHON_RECIPES } from "../agents/recipes/python.ts";
import { markdownTable } from "../support/markdown.ts";
import { installBesidePeers } from "../support/peers.ts";
import { capture, fromRoot, which } from "../support/project.ts";
import { runTask } from "../support/task.ts";
import { compareWithCrate } from "./crate.ts";
import { inOurIds } from "./peer_ids.ts";
import callers from "../../tests/fixtures/callers.json" with { type: "json" };
import captures from "../../tests/fixtures/captures.json" with { type: "json" };
import later from "../../tests/fixtures/later_captures.json" with { type: "json" };
import rules from "../../tests/fixtures/rules.json" with { type: "json" };
import recorded from "../../tests/fixtures/recorded.json" with { type: "json" };
import reports from "../../tests/fixtures/reports.json" with { type: "json" };

/** By what the detector may look at, then by detector. */
type Answers = Record<string, Record<string, string | null>>;

function share(hits: readonly unknown[]): string {
  if (hits.length === 0) return "";
  const count = hits.filter(Boolean).length;
  return `${count} of ${hits.length} (${Math.round(100 * count / hits.length)} %)`;
}

interface Fixture {
  env: object;
  expect: { id?: string | null };
  agent?: string;
  outer?: string;
  surface?: string;
}

async function askAll(
  script: string,
  fixtures: Fixture[],
): Promise<{ fixture: Fixture; answers: Answers }[]> {
  const results = [];
  for (const fixture of fixtures) {
    const output = await capture([which("node"), script], {
      env: {},
      input: JSON.stringify(fixture),
    });
    results.push({ fixture, answers: JSON.parse(output) });
  }
  return results;
}

/** The recordings that captures.json has no match for: they are of newer agents, or from VS Code, a sandbox, an MCP server or a person. */
const indirect = recorded.filter(({ name, surface }) =>
  ["mcp", "person", "human-shell"].includes(surface) ||
  (surface === "shell-tool" &&
    (/^vscode|^opencode-2|sandbox|detached|a terminal|through/.test(name) ||
      PYTHON_RECIPES.some(({ id }) => name.startsWith(`${id}:`))))
);

/** A case with `agent` is an agent that leaves no trace, and one with the off switch is no person either. */
function isPerson(fixture: Fixture): boolean {
  return fixture.expect.id === null && !("agent" in fixture) && !("IS_AI_AGENT" in fixture.env);
}

/** `runs` are recordings, and `cases` were written from reports and packages. */
async function printTable(script: string, runs: Fixture[], cases: Fixture[]): Promise<void> {
  const agents = await askAll(script, [
    ...runs.filter(({ surface }) => surface !== "person"),
    ...cases.filter(({ agent, expect }) => agent && expect.id),
  ]);
  const people = await askAll(script, [
    ...cases.filter(isPerson),
    ...runs.filter(({ surface }) => surface === "person"),
  ]);
  const typed = agents.filter(({ fixture }) => fixture.surface === "human-shell");
  const nested = agents.filter(({ fixture }) => fixture.outer);
  const rows = Object.entries(agents[0]?.answers ?? {}).flatMap(([source, detectors]) =>
    Object.keys(detectors).map((detector) => {
      const answerOf = ({ answers }: { answers: Answers }): string | null =>
        answers[source]?.[detector] ?? null;
      const namedRightly = agents.map((result) =>
        [result.fixture.agent, result.fixture.outer].includes(
          inOurIds(detector, answerOf(result) ?? ""),
        )
      );
      const counts = [
        agents.map(answerOf),
        namedRightly,
        nested.map((result) => result.fixture.agent === inOurIds(detector, answerOf(result) ?? "")),
        people.map(answerOf),
        typed.map(answerOf),
      ];
      return [source, detector, ...counts.map(share)];
    })
  );
  const head = [
    "Looks at",
    "Detector",
    "Noticed",
    "Named rightly",
    "Inner agent named",
    "People mistaken for agents",
    "`!` commands noticed",
  ];
  console.log(`${markdownTable(head, rows)}\n`);
}

await runTask(async (dir) => {
  await installBesidePeers(dir);
  const script = join(dir, "ask.mjs");
  copyFileSync(fromRoot("scripts/compare/ask.mjs"), script);
  await printTable(script, [...captures, ...indirect], [...reports, ...callers]);
  console.log("Captured after the last change to a rule:\n");
  await printTable(script, later, []);
  const cases = [...rules, ...reports, ...callers, ...captures, ...recorded, ...later];
  const command = [which("node"), join(dir, "node_modules/is-ai-agent/esm/cli.js")];
  return await compareWithCrate(
      command,
      cases.map(({ env }) => env as object as Record<string, string>),
    )
    ? 0
    : 1;
});
