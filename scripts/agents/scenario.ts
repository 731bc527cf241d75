// One run of an agent, or of one inside another, and the verdict on what it showed.

import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runIsolated, SYSTEM_PATH } from "../support/isolation.ts";
import { fromRoot } from "../support/project.ts";
import type { Installed } from "./cache.ts";
import type { Plan } from "./drive.ts";
import { PROMPT, type Recipe } from "./recipes.ts";

const TIMEOUT_SECONDS = 240;

/** An agent, installed. */
export type Agent = Recipe & Installed;

/** What probe.mjs saved. The first three are from the shell command, the next three from a hook. */
export interface Seen {
  answer?: { id: string | null; session_id: string | null };
  withProcesses?: { id: string | null };
  explained?: { ancestors: { id: string }[] };
  host?: string;
  prompt?: string | null;
  stdin?: object;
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

/** Has the agents, outer first, run the probe in a new home under `dir`. Throws if it never ran. */
export async function drive(
  agents: Agent[],
  dir: string,
  probe: string,
  nodeFolder: string,
): Promise<Plan> {
  const [home, tmp] = [join(dir, "home"), join(dir, "tmp")];
  const project = join(home, "project");
  const plan: Plan = {
    ids: agents.map(({ id }) => id),
    probe,
    home,
    project,
    results: join(project, "results"),
  };
  for (const folder of [plan.results, tmp]) mkdirSync(folder, { recursive: true });
  const bins = agents.map(({ folder }) => join(folder, "node_modules/.bin"));
  const env = {
    PATH: [...bins, nodeFolder, SYSTEM_PATH].join(":"),
    HOME: home,
    TMPDIR: tmp,
    SHELL: "/bin/bash",
    DENO_NO_UPDATE_CHECK: "1",
  };
  const argv = [
    Deno.execPath(),
    "run",
    "-A",
    fromRoot("scripts/agents/drive.ts"),
    JSON.stringify(plan),
  ];
  const output = await runIsolated(argv, dirname(probe), env, TIMEOUT_SECONDS).catch((error) =>
    error.message
  );
  if (!readResult(plan, "shell")) {
    throw new Error(`it did not run the command:\n${output.slice(-2000)}`);
  }
  return plan;
}

function check(actual: string | null | undefined, ...accepted: (string | null)[]): Check {
  const isRight = accepted.includes(actual ?? null);
  const text = actual ?? "none";
  return { isRight, text: isRight ? text : `WRONG: ${text}, not ${accepted[0] ?? "none"}` };
}

/** The agent's own files are the witness that an id is its session's. */
function sessionCheck({ home }: Plan, agent: Agent, id: string | null | undefined): Check {
  const isNamedAfter = (path: string): boolean => !!id && path.includes(id);
  const hasFile = readdirSync(home, { recursive: true, encoding: "utf8" }).some(isNamedAfter);
  return check(id && (hasFile ? "matches" : "an unknown id"), agent.hasSession ? "matches" : null);
}

function hookCheck(plan: Plan, { id, hookEvents = [] }: Agent): Check {
  const requests = readFileSync(join(plan.results, `${id}.requests`), "utf8");
  const delivered = hookEvents.filter((event) => {
    const seen = readResult(plan, `${id}-${event}`);
    const hasPrompt = event !== "prompt" || seen?.prompt === PROMPT;
    return seen?.host === id && hasPrompt && requests.includes(`context-from-${id}-${event}`);
  });
  return check(delivered.join(", ") || null, hookEvents.join(", "));
}

/** The id from variables, the session id, the id under `-p`, the ancestors and the hook. */
export function judge(plan: Plan, agents: Agent[]): (Check | undefined)[] {
  const { answer, withProcesses, explained } = readResult(plan, "shell") ?? {};
  const nearestFirst = agents.toReversed();
  const ids = nearestFirst.map(({ id }) => id);
  // Variables cannot give the order of nested agents, so either one is right.
  const named = nearestFirst.find(({ id }) => id === answer?.id) ?? nearestFirst[0] as Agent;
  return [
    named.isUnmarked ? check(answer?.id, null, named.id) : check(answer?.id, ...ids),
    sessionCheck(plan, named, answer?.session_id),
    check(withProcesses?.id, ...ids),
    check(explained?.ancestors.map(({ id }) => id).join(" < ") || null, ids.join(" < ")),
    nearestFirst[0]?.hookEvents && hookCheck(plan, nearestFirst[0]),
  ];
}
