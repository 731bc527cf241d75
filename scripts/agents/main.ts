// Has real agents run our command. Exits 1 on a wrong answer, and 2 if an agent could not be run.
//
//   deno task agents [--latest] [--record | --record-later] [--keep FOLDER] [--only REPORT]
//     [--match TEXT] [name…]

import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { requireChoice } from "../../src/util/checks.ts";
import { messageOf } from "../../src/util/errors.ts";
import { recentNodeFolder } from "../support/cache.ts";
import { buildAndInstall } from "../support/install.ts";
import { requireIsolation } from "../support/isolation.ts";
import { markdownTable } from "../support/markdown.ts";
import { fromRoot, withTempDir } from "../support/project.ts";
import { runTask } from "../support/task.ts";
import { VERSIONS } from "../servers/programs.ts";
import { BROKEN_COLUMNS, BROKEN_SCENARIOS } from "./scenarios/broken.ts";
import { installAgent } from "./lab/cache.ts";
import { DETECTION_COLUMNS, DETECTION_SCENARIOS } from "./scenarios/detection.ts";
import {
  GUARD_COLUMNS,
  GUARD_SCENARIOS,
  TRUST_COLUMNS,
  TRUST_SCENARIOS,
} from "./scenarios/guards.ts";
import { type Agent, drive, MissingProgram, type Scenario, type Setting } from "./lab/lab.ts";
import {
  HIDDEN_COLUMNS,
  HIDDEN_SCENARIOS,
  MCP_COLUMNS,
  MCP_SCENARIOS,
} from "./scenarios/indirect.ts";
import {
  CURSOR_COLUMNS,
  CURSOR_SCENARIOS,
  CURSOR_SDK,
  INSTALL_COLUMNS,
  INSTALL_SCENARIOS,
  TRAVEL_COLUMNS,
  TRAVEL_SCENARIOS,
} from "./scenarios/installs.ts";
import {
  PERSON_COLUMNS,
  PERSON_SCENARIOS,
  TYPED_COLUMNS,
  TYPED_SCENARIOS,
} from "./scenarios/people.ts";
import { recipeNamed } from "./recipes/all.ts";
import { fixturesOf, saveFixtures } from "./lab/record.ts";
import { PLUGIN_COLUMNS, PLUGIN_SCENARIOS } from "./scenarios/plugins.ts";
import {
  PROMPT_COLUMNS,
  PROMPT_SCENARIOS,
  STEERING_COLUMNS,
  STEERING_SCENARIOS,
} from "./scenarios/steering.ts";
import { SUBAGENT_COLUMNS, SUBAGENT_SCENARIOS } from "./scenarios/subagents.ts";
import {
  EDIT_COLUMNS,
  EDIT_SCENARIOS,
  SANDBOX_COLUMNS,
  SANDBOX_SCENARIOS,
  SERVER_COLUMNS,
  SERVER_SCENARIOS,
} from "./scenarios/servers.ts";

const REPORTS: Record<string, { columns: string[]; scenarios: Scenario[] }> = {
  detection: { columns: DETECTION_COLUMNS, scenarios: DETECTION_SCENARIOS },
  people: { columns: PERSON_COLUMNS, scenarios: PERSON_SCENARIOS },
  typed: { columns: TYPED_COLUMNS, scenarios: TYPED_SCENARIOS },
  mcp: { columns: MCP_COLUMNS, scenarios: MCP_SCENARIOS },
  hidden: { columns: HIDDEN_COLUMNS, scenarios: HIDDEN_SCENARIOS },
  guards: { columns: GUARD_COLUMNS, scenarios: GUARD_SCENARIOS },
  broken: { columns: BROKEN_COLUMNS, scenarios: BROKEN_SCENARIOS },
  steering: { columns: STEERING_COLUMNS, scenarios: STEERING_SCENARIOS },
  prompts: { columns: PROMPT_COLUMNS, scenarios: PROMPT_SCENARIOS },
  plugins: { columns: PLUGIN_COLUMNS, scenarios: PLUGIN_SCENARIOS },
  installs: { columns: INSTALL_COLUMNS, scenarios: INSTALL_SCENARIOS },
  cursor: { columns: CURSOR_COLUMNS, scenarios: CURSOR_SCENARIOS },
  travel: { columns: TRAVEL_COLUMNS, scenarios: TRAVEL_SCENARIOS },
  subagents: { columns: SUBAGENT_COLUMNS, scenarios: SUBAGENT_SCENARIOS },
  trust: { columns: TRUST_COLUMNS, scenarios: TRUST_SCENARIOS },
  sandbox: { columns: SANDBOX_COLUMNS, scenarios: SANDBOX_SCENARIOS },
  server: { columns: SERVER_COLUMNS, scenarios: SERVER_SCENARIOS },
  edit: { columns: EDIT_COLUMNS, scenarios: EDIT_SCENARIOS },
};

/** The version, the result and the checks. */
async function runScenario(
  scenario: Scenario,
  setting: Setting,
  isLatest: boolean,
): Promise<string[]> {
  const agents: Agent[] = [];
  const versions = (): string => agents.toReversed().map(({ version }) => version).join(" in ");
  try {
    for (const recipe of scenario.agents.map(recipeNamed)) {
      agents.push({ ...recipe, ...await installAgent(recipe, isLatest, setting.nodeFolder) });
    }
    return await withTempDir(async (dir) => {
      const plan = await drive(scenario, agents, dir, setting);
      const { record, nodeFolder } = setting;
      if (record) saveFixtures(fixturesOf(scenario, plan, agents, nodeFolder), record);
      const checks = scenario.judge(plan, agents);
      const result = checks.some((check) => check?.isRight === false) ? "WRONG" : "pass";
      return [versions(), result, ...checks.map((check) => check?.text ?? "")];
    });
  } catch (error) {
    if (error instanceof MissingProgram) return [versions(), `NOT DRIVEN: ${error.message}`];
    console.error(messageOf(error));
    return [
      versions(),
      `NOT DRIVEN${agents.length < scenario.agents.length ? ": cannot install" : ""}`,
    ];
  }
}

await runTask(async (dir) => {
  const flag = { type: "boolean", default: false } as const;
  const { values: { latest, only, match, keep, ...flags }, positionals: names } = parseArgs({
    args: Deno.args,
    allowPositionals: true,
    options: {
      latest: flag,
      record: flag,
      "record-later": flag,
      only: { type: "string" },
      match: { type: "string", default: "" },
      keep: { type: "string" },
    },
  });
  names.forEach(recipeNamed);
  if (only) requireChoice("report", only, Object.keys(REPORTS));
  await requireIsolation();
  await buildAndInstall(dir, [`vite@${VERSIONS.vite}`, CURSOR_SDK]);
  const programs = fromRoot("scripts/agents/programs");
  for (const name of readdirSync(programs)) copyFileSync(join(programs, name), join(dir, name));
  const setting: Setting = {
    record: flags["record-later"] ? "later_captures" : flags.record ? "recorded" : undefined,
    keep,
    probe: join(dir, "probe.mjs"),
    nodeFolder: await recentNodeFolder(),
  };
  const results: (string | undefined)[] = [];
  for (const [report, { columns, scenarios }] of Object.entries(REPORTS)) {
    const head = ["Scenario", "Version", "Result", ...columns];
    const rows: string[][] = [];
    for (const scenario of only && only !== report ? [] : scenarios) {
      if (names.length > 0 && !scenario.agents.every((name) => names.includes(name))) continue;
      if (!scenario.name.includes(match)) continue;
      const cells = [scenario.name, ...await runScenario(scenario, setting, latest)];
      console.error(`${report}: ${scenario.name}: ${cells[2]}`);
      results.push(cells[2]);
      rows.push(head.map((_, column) => cells[column] ?? ""));
    }
    if (rows.length > 0) console.log(`${markdownTable(head, rows)}\n`);
  }
  return results.includes("WRONG") ? 1 : results.every((result) => result === "pass") ? 0 : 2;
});
