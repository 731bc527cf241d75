// Tries `run` and `check` beside real dev servers, and `run` under random faults. Exits 1 on a wrong result.
//
//   deno task servers [--rounds 500] [--seed 1] [--only run|check|faults|soak] [name…]

import { createHash } from "node:crypto";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { requireChoice } from "../../src/util/checks.ts";
import { inCache, once, recentNodeFolder } from "../support/cache.ts";
import { buildAndInstall, npmInstall } from "../support/install.ts";
import { requireIsolation, runScriptIsolated, SYSTEM_PATH } from "../support/isolation.ts";
import { markdownTable } from "../support/markdown.ts";
import { run } from "../support/project.ts";
import { runTask } from "../support/task.ts";
import { EDITABLES } from "./edits.ts";
import { FAULTY } from "./faults.ts";
import { PROGRAMS, VERSIONS } from "./programs.ts";

const TIMEOUT_SECONDS = 3000;

const TABLES = {
  run: {
    script: "try_program.ts",
    projects: PROGRAMS,
    columns: ["Program", "Result", "URLs", "Left after `stop`"],
  },
  check: {
    script: "try_check.ts",
    projects: EDITABLES,
    columns: ["Program", "Result", "Checks", "Median time"],
  },
  faults: {
    script: "try_faults.ts",
    projects: FAULTY,
    // deno-fmt-ignore
    columns: [
      "Program", "Result", "Checks", "False OK", "False not OK", "Cannot tell", "Right file", "Median",
      "With the browser", "Remarks",
    ],
  },
};

async function installPrograms(): Promise<string> {
  const specs = Object.entries(VERSIONS).map(([name, version]) => `${name}@${version}`);
  const folder = inCache(
    `servers-${createHash("sha256").update(specs.join()).digest("hex").slice(0, 8)}`,
  );
  await once(folder, () => npmInstall(folder, specs));
  return folder;
}

await runTask(async (dir) => {
  const { values: { rounds, seed, only }, positionals } = parseArgs({
    args: Deno.args,
    allowPositionals: true,
    options: {
      rounds: { type: "string", default: "500" },
      seed: { type: "string", default: "1" },
      only: { type: "string" },
    },
  });
  if (![rounds, seed].every((text) => /^\d+$/.test(text))) {
    throw new Error("--rounds and --seed take whole numbers");
  }
  const programs = new Set([...PROGRAMS, ...EDITABLES, ...FAULTY].map(({ name }) => name));
  for (const name of positionals) requireChoice("name", name, [...programs]);
  if (only) requireChoice("part", only, [...Object.keys(TABLES), "soak"]);
  await requireIsolation();
  await buildAndInstall(dir);
  const env = {
    PATH: [join(dir, "node_modules/.bin"), await recentNodeFolder(), SYSTEM_PATH].join(":"),
    CLAUDECODE: "1",
    npm_config_update_notifier: "false",
  };
  const inside = (script: string, ...args: string[]): Promise<string> => {
    const own = { ...env, HOME: join(dir, "homes", args[0] ?? "") };
    return runScriptIsolated([`scripts/servers/${script}`, ...args], dir, own, TIMEOUT_SECONDS);
  };
  let report = "";
  // Not a link: Next refuses packages outside its project.
  if (only !== "soak") await run(["cp", "-a", await installPrograms(), join(dir, "projects")]);
  for (const [part, { script, projects, columns }] of Object.entries(TABLES)) {
    const rows: string[][] = [];
    for (const { name } of only && only !== part ? [] : projects) {
      if (positionals.length > 0 && !positionals.includes(name)) continue;
      // A script prints the details of a miss before its row.
      const lines = (await inside(script, name)).trimEnd().split("\n");
      rows.push(JSON.parse(lines.pop() ?? ""));
      if (lines.length > 0) console.error(lines.join("\n"));
      console.error(`${part}: ${name}: ${rows.at(-1)?.[1]}`);
    }
    if (rows.length > 0) report += `${markdownTable(columns, rows)}\n\n`;
  }
  if (only ? only === "soak" : positionals.length === 0) {
    report += await inside("soak.ts", rounds, seed);
  }
  console.log(report.trimEnd());
  return report.includes("WRONG") ? 1 : 0;
});
