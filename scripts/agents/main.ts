// Has real agents run our command. Exits 1 on a wrong answer, and 2 if an agent could not be run.
//
//   deno task agents [--latest] [--record] [id…]

import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { recentNodeFolder } from "../support/cache.ts";
import { buildAndInstall } from "../support/install.ts";
import { requireIsolation } from "../support/isolation.ts";
import { markdownTable } from "../support/markdown.ts";
import { fromRoot, withTempDir } from "../support/project.ts";
import { runTask } from "../support/task.ts";
import { installAgent } from "./cache.ts";
import { NESTED_PAIRS, type Recipe, RECIPES } from "./recipes.ts";
import { fixturesOf, saveFixtures } from "./record.ts";
import { type Agent, drive, judge } from "./scenario.ts";

const HEAD = [
  "Agent",
  "Version",
  "Result",
  "Variables",
  "Session id",
  "With -p",
  "Ancestors",
  "Hook context",
];

interface Setting {
  latest: boolean;
  record: boolean;
  probe: string;
  nodeFolder: string;
}

/** Each chosen agent alone, then each pair of them, outer first. */
function scenariosFor(ids: string[]): Recipe[][] {
  const known: string[] = RECIPES.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown) throw new Error(`no recipe for "${unknown}". Valid ids: ${known.join(", ")}`);
  const chosen = ids.length > 0 ? ids : known;
  return [
    ...chosen.map((id) => [id]),
    ...NESTED_PAIRS.filter((pair) => pair.every((id) => chosen.includes(id))),
  ]
    .map((chain) => chain.flatMap((id) => RECIPES.filter((recipe) => recipe.id === id)));
}

/** The version, the result and the checks. */
async function runScenario(
  recipes: Recipe[],
  { latest, record, probe, nodeFolder }: Setting,
): Promise<string[]> {
  const agents: Agent[] = [];
  const versions = (): string => agents.toReversed().map(({ version }) => version).join(" in ");
  try {
    for (const recipe of recipes) {
      agents.push({ ...recipe, ...await installAgent(recipe, latest, nodeFolder) });
    }
    return await withTempDir(async (dir) => {
      const plan = await drive(agents, dir, probe, nodeFolder);
      if (record) saveFixtures(fixturesOf(plan, agents, nodeFolder));
      const checks = judge(plan, agents);
      const result = checks.some((check) => check?.isRight === false) ? "WRONG" : "pass";
      return [versions(), result, ...checks.map((check) => check?.text ?? "")];
    });
  } catch (error) {
    console.error((error as Error).message);
    return [versions(), agents.length < recipes.length ? "NOT INSTALLED" : "NOT DRIVEN"];
  }
}

async function main(dir: string): Promise<number> {
  const flag = { type: "boolean", default: false } as const;
  const { values, positionals } = parseArgs({
    args: Deno.args,
    allowPositionals: true,
    options: { latest: flag, record: flag },
  });
  const scenarios = scenariosFor(positionals);
  await requireIsolation();
  await buildAndInstall(dir);
  const setting = {
    ...values,
    probe: join(dir, "probe.mjs"),
    nodeFolder: await recentNodeFolder(),
  };
  copyFileSync(fromRoot("scripts/agents/probe.mjs"), setting.probe);
  const rows: string[][] = [];
  for (const recipes of scenarios) {
    const name = recipes.toReversed().map(({ id }) => id).join(" in ");
    console.error(`[${rows.length + 1}/${scenarios.length}] ${name}…`);
    const cells = [name, ...await runScenario(recipes, setting)];
    console.error(`  ${cells[2]}`);
    rows.push(HEAD.map((_, column) => cells[column] ?? ""));
  }
  console.log(markdownTable(HEAD, rows));
  const results = rows.map((row) => row[2]);
  return results.includes("WRONG") ? 1 : results.every((result) => result === "pass") ? 0 : 2;
}

await runTask(main);
