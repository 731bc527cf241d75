// An agent, or one inside another, runs our command.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { entryFor } from "../../../src/core/engine.ts";
import { attempt } from "../../../src/util/errors.ts";
import { shellLine } from "../../support/project.ts";
import type { Plan } from "../lab/drive.ts";
import { type Agent, type Check, check, readResult, type Scenario } from "../lab/lab.ts";
import { PROMPT } from "../recipes/recipe.ts";
import { nameOf, RECIPES } from "../recipes/all.ts";

/** The agent's own files are the witness that an id is its session's. */
function sessionCheck(plan: Plan, agent: Agent | undefined, id: string | null | undefined): Check {
  const { home, results } = plan;
  const holdsId = (path: string): boolean =>
    !join(home, path).startsWith(results) &&
    (path.includes(id ?? "") || !!attempt(() => readFileSync(join(home, path)).includes(id ?? "")));
  const hasFile = !!id && readdirSync(home, { recursive: true, encoding: "utf8" }).some(holdsId);
  // The outer agent's id is in the home folder too.
  const { env = {} } = readResult(plan, "shell") ?? {};
  const isOwn = !!agent && entryFor(agent.id)?.sessionVariables?.some((name) => env[name] === id);
  return check(
    id && (hasFile && isOwn ? "matches" : "an unknown id"),
    agent?.hasSession ? "matches" : null,
  );
}

function hookCheck(plan: Plan, { id, host, hookEvents = [] }: Agent): Check {
  const requests = readFileSync(join(plan.results, `${id}.requests`), "utf8");
  const delivered = hookEvents.filter((event) => {
    const seen = readResult(plan, `${id}-${event}`);
    const hasPrompt = event !== "prompt" || seen?.prompt === PROMPT;
    return seen?.host === (host ?? id) && hasPrompt &&
      requests.includes(`context-from-${id}-${event}`);
  });
  return check(delivered.join(", ") || null, hookEvents.join(", "));
}

/** The id from variables, the session id, the ancestors, the caller with its session id, and the hook. */
export function judge(plan: Plan, agents: Agent[]): (Check | undefined)[] {
  const { answer, explained, caller } = readResult(plan, "shell") ?? {};
  const nearestFirst = agents.toReversed();
  const inner = nearestFirst[0] as Agent;
  const ids = nearestFirst.map(({ id }) => id);
  // Variables cannot give the order of nested agents, so either one is right.
  const named = nearestFirst.find(({ id }) => id === answer?.id) ?? inner;
  return [
    named.isUnmarked ? check(answer?.id, null, named.id) : check(answer?.id, ...ids),
    // Without a marker there is no answer to hold a session id.
    sessionCheck(plan, answer?.id || !named.isUnmarked ? named : undefined, answer?.session_id),
    check(
      explained?.ancestors.map(({ id }) => id).join(" < ") || null,
      inner.hasNoProcess ? null : ids.join(" < "),
    ),
    check(caller?.id && [caller.id, ...caller.outer].join(" in "), ids.join(" in ")),
    sessionCheck(plan, inner, caller?.session_id),
    inner.hookEvents && hookCheck(plan, inner),
  ];
}

/** Agents to run one inside the other, outer first. */
const NESTED_PAIRS = [["claude-code", "github-copilot"], ["pi", "claude-code"]];

export const DETECTION_COLUMNS = [
  "Variables",
  "Session id",
  "Ancestors",
  "Caller",
  "Its session id",
  "Hook context",
];

export const DETECTION_SCENARIOS: Scenario[] = [
  ...RECIPES.map((recipe) => [nameOf(recipe)]),
  ...NESTED_PAIRS,
].map((agents) => ({
  name: agents.toReversed().join(" in "),
  agents,
  script: ({ probe, results }) => ({ steps: [shellLine(["node", probe, "shell", results])] }),
  evidence: "shell",
  judge,
  recorded(agents): string[] {
    const { id, hookEvents = [] } = agents.at(-1) as Agent;
    return ["shell", ...hookEvents.map((event) => `${id}-${event}`)];
  },
}));
