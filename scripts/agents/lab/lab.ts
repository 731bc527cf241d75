// Runs agents in isolation, and reads what they left.

import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../../src/util/errors.ts";
import { fromCondaForge, inCache, installFromPyPi, once } from "../../support/cache.ts";
import { runIsolated, SYSTEM_PATH } from "../../support/isolation.ts";
import { fromRoot, runtimePaths, writeFile } from "../../support/project.ts";
import type { Installed } from "./cache.ts";
import type { Plan, Script } from "./drive.ts";
import type { Recipe } from "../recipes/recipe.ts";
import { nameOf } from "../recipes/all.ts";

const TIMEOUT_SECONDS = 240;

/** An agent, installed. */
export type Agent = Recipe & Installed;

/** What every scenario shares. */
export interface Setting {
  probe: string;
  nodeFolder: string;
  /** The file of fixtures to rewrite, if any. */
  record: "recorded" | "later_captures" | undefined;
  /** A folder in which to keep each scenario's results, for looking into a failure. */
  keep: string | undefined;
}

/** One row of a report. */
export interface Scenario {
  name: string;
  /** The recipes' names, outer first. */
  agents: string[];
  /** What it needs from PyPI, besides the agents. */
  pythonPackages?: string[];
  script(paths: Pick<Plan, "probe" | "home" | "project" | "results">, agents: Agent[]): Script;
  /** The result that shows that the agent did its part. */
  evidence: string;
  judge(plan: Plan, agents: Agent[]): (Check | undefined)[];
  /** The results that `--record` keeps. */
  recorded?(agents: Agent[], plan: Plan): string[];
  /** Keys of those fixtures, where they are not those of an agent's own command or hook. */
  fixture?(agents: Agent[]): object;
}

/** What probe.mjs saved: the first group from a command, the second from an MCP server, and the third from a hook. */
export interface Seen {
  answer?: { id: string | null; session_id: string | null };
  caller?:
    | { id: string | null; session_id: string | null; outer: string[]; surface: string | null }
    | null;
  canPrompt?: boolean;
  format?: string;
  explained?: { ancestors: { id: string }[] };

  clientInfo?: { name: string; version: string };
  client?: { id: string; version: string | null } | null;

  host?: string;
  prompt?: string | null;
  stdin?: object;
  event?: string;
  kind?: string;

  terminal: boolean;
  env: Record<string, string>;
  ancestors: string[][];
}

/** One column of the table. */
export interface Check {
  text: string;
  isRight: boolean;
}

/** What a run left in its results folder. */
export function readResult<T = Seen>({ results }: Plan, name: string): T | undefined {
  const file = join(results, `${name}.json`);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

/** The text of a file in a run's results folder, or nothing. */
export function readText({ results }: Plan, name: string): string {
  const file = join(results, name);
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

/** Whether a run left a file of this name in the project's folder. */
export function isInProject({ project }: Plan, name: string): boolean {
  return existsSync(join(project, name));
}

/** Right if `actual` is one of the accepted values. */
export function check(actual: string | null | undefined, ...accepted: (string | null)[]): Check {
  const isRight = accepted.includes(actual ?? null);
  const text = actual ?? "none";
  return { isRight, text: isRight ? text : `WRONG: ${text}, not ${accepted[0] ?? "none"}` };
}

/** The system's programs that scenarios use: each with its Debian package, and the words in a plan that call for it. */
const SYSTEM_PROGRAMS: [program: string, debianPackage: string, words: RegExp][] = [
  ["tmux", "tmux", /\b(?:tmux|open_agent|openhands)\b/],
  ["emacs", "emacs-nox", /\bemacs\b/],
  ["vim", "vim", /\bvim\b/],
  ["nvim", "neovim", /\bnvim\b/],
  ["make", "make", /\bmake -f/],
  ["bwrap", "bubblewrap", /"failIfUnavailable"/],
  ["socat", "socat", /"failIfUnavailable"/],
  ["chromium", "chromium", /"name":"vscode"/],
];

/** A scenario needs a program that this machine lacks. The message says what to install. */
export class MissingProgram extends Error {}

function requirePrograms(plan: Plan): void {
  const text = JSON.stringify(plan);
  const missing = SYSTEM_PROGRAMS.filter(([program, , words]) =>
    words.test(text) && !SYSTEM_PATH.split(":").some((folder) => existsSync(join(folder, program)))
  ).map(([, debianPackage]) => debianPackage);
  if (missing.length > 0) throw new MissingProgram(`run apt-get install ${missing.join(" ")}`);
}

/** Where a scenario's packages from PyPI are installed. */
export function pythonFolder({ pythonPackages = [] }: Scenario): string {
  return inCache(`pypi-${pythonPackages.join("-").replaceAll("==", "@")}`);
}

/** Runs a scenario in a new home under `dir`. Throws if the agent never did its part. */
export async function drive(
  scenario: Scenario,
  agents: Agent[],
  dir: string,
  { probe, nodeFolder, keep }: Setting,
): Promise<Plan> {
  const home = join(dir, "home");
  const tmp = join(dir, "tmp");
  const project = join(home, "project");
  const paths = { probe, home, project, results: join(project, "results") };
  const plan: Plan = {
    ...paths,
    ...scenario.script(paths, agents),
    agents: agents.map((agent) => ({ name: nameOf(agent), folder: agent.folder })),
  };
  requirePrograms(plan);
  // oh-my-pi needs Bun on PATH.
  const tools = join(dir, "bin");
  for (const folder of [plan.results, tmp, tools]) mkdirSync(folder, { recursive: true });
  symlinkSync(runtimePaths().bun, join(tools, "bun"));
  for (const [name, spec] of Object.entries({ uv: "uv", hx: "helix" })) {
    symlinkSync(join(await fromCondaForge(spec), "bin", name), join(tools, name));
  }
  const folders = [...agents.map(({ folder }) => folder), dirname(probe)];
  if (scenario.pythonPackages) {
    const folder = pythonFolder(scenario);
    await once(folder, () => installFromPyPi(folder, scenario.pythonPackages ?? []));
    folders.push(folder);
  }
  const bins = folders.flatMap((
    folder,
  ) => [join(folder, "node_modules/.bin"), join(folder, "bin")]);
  const env = {
    PATH: [...bins, nodeFolder, tools, SYSTEM_PATH].join(":"),
    HOME: home,
    TMPDIR: tmp,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    DENO_NO_UPDATE_CHECK: "1",
  };
  const argv = [
    Deno.execPath(),
    "run",
    "-A",
    fromRoot("scripts/agents/lab/drive.ts"),
    writeFile(dir, "plan.json", plan),
  ];
  const output = await runIsolated(argv, dirname(probe), env, TIMEOUT_SECONDS).catch(messageOf);
  if (keep) {
    const copy = join(keep, scenario.name.replace(/\W+/g, "-"));
    rmSync(copy, { recursive: true, force: true });
    cpSync(plan.results, copy, { recursive: true });
    writeFile(copy, "output.txt", output);
  }
  if (!readResult(plan, scenario.evidence)) {
    throw new Error(`it did not run the command:\n${output.slice(-2000)}`);
  }
  return plan;
}
