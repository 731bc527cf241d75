// Tries `run` and `check` beside real dev servers, and `run` under random faults. Exits 1 on a wrong result.
//
//   deno task servers [--rounds 500] [--seed 1] [--only run|check|faults|soak] [name…]

import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { requireChoice } from "../../src/util/checks.ts";
import {
  fromCondaForge,
  inCache,
  installFromPyPi,
  once,
  recentNodeFolder,
} from "../support/cache.ts";
import { buildAndInstall, npmInstall } from "../support/install.ts";
import { requireIsolation, runScriptIsolated, SYSTEM_PATH } from "../support/isolation.ts";
import { markdownTable } from "../support/markdown.ts";
import { run } from "../support/project.ts";
import { runTask } from "../support/task.ts";
import { EDITABLES } from "./edits.ts";
import { FAULTY, type Faulty } from "./faults.ts";
import { FRAMEWORKS } from "./frameworks.ts";
import { UNTRIED } from "./untried.ts";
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
    columns: ["Program", "Result", "Checks", "Restarts", "Median time"],
  },
  faults: {
    script: "try_faults.ts",
    projects: [...FAULTY, ...FRAMEWORKS, ...UNTRIED],
    // deno-fmt-ignore
    columns: [
      "Program", "Result", "Checks", "False OK", "False not OK", "Cannot tell", "Right file", "Restarts",
      "Median without", "Median with", "Remarks",
    ],
  },
};

/** The folder in the cache that has these packages. */
async function installed(
  specs: string[],
  install: (folder: string, specs: string[]) => Promise<unknown> = npmInstall,
): Promise<string> {
  const folder = inCache(
    `servers-${createHash("sha256").update(specs.join()).digest("hex").slice(0, 8)}`,
  );
  await once(folder, () => install(folder, specs));
  return folder;
}

/** Installs what only this project needs, and gives the folders for its PATH. */
async function installOwn(project: Partial<Faulty>, dir: string): Promise<string[]> {
  const { name, packages, pythonPackages, fromCondaForge: spec } = project;
  if (packages) {
    mkdirSync(join(dir, `projects/fault-${name}`));
    await run([
      "cp",
      "-a",
      join(await installed(packages), "node_modules"),
      join(dir, `projects/fault-${name}`),
    ]);
  }
  return [
    ...pythonPackages ? [await installed(pythonPackages, installFromPyPi)] : [],
    ...spec ? [await fromCondaForge(spec)] : [],
  ].map((folder) => join(folder, "bin"));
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
  const programs = new Set(
    Object.values(TABLES).flatMap(({ projects }) => projects.map(({ name }) => name)),
  );
  for (const name of positionals) requireChoice("name", name, [...programs]);
  if (only) requireChoice("part", only, [...Object.keys(TABLES), "soak"]);
  await requireIsolation();
  await buildAndInstall(dir);
  const env = {
    PATH: [join(dir, "node_modules/.bin"), await recentNodeFolder(), SYSTEM_PATH].join(":"),
    CLAUDECODE: "1",
    npm_config_update_notifier: "false",
  };
  const inside = (script: string, args: string[], path: string[] = []): Promise<string> => {
    const PATH = [...path, env.PATH].join(":");
    const own = { ...env, PATH, HOME: join(dir, "homes", args[0] ?? "") };
    return runScriptIsolated([`scripts/servers/${script}`, ...args], dir, own, TIMEOUT_SECONDS);
  };
  let report = "";
  // Not a link: Next refuses packages outside its project.
  const specs = Object.entries(VERSIONS).map(([name, version]) => `${name}@${version}`);
  if (only !== "soak") await run(["cp", "-a", await installed(specs), join(dir, "projects")]);
  for (const [part, { script, projects, columns }] of Object.entries(TABLES)) {
    const rows: string[][] = [];
    for (const project of only && only !== part ? [] : projects) {
      const { name } = project;
      if (positionals.length > 0 && !positionals.includes(name)) continue;
      // A script prints the details of a miss before its row.
      const lines =
        (await inside(script, [name], await installOwn(project as Partial<Faulty>, dir))).trimEnd()
          .split("\n");
      rows.push(JSON.parse(lines.pop() ?? ""));
      if (lines.length > 0) console.error(lines.join("\n"));
      console.error(`${part}: ${rows.at(-1)?.join(" | ")}`);
    }
    if (rows.length > 0) report += `${markdownTable(columns, rows)}\n\n`;
  }
  if (only ? only === "soak" : positionals.length === 0) {
    report += await inside("soak.ts", [rounds, seed]);
  }
  console.log(report.trimEnd());
  return report.includes("WRONG") ? 1 : 0;
});
