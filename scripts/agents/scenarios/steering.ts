// A guard asks about a call, rewrites one, and refuses a prompt, under each real host.

import type { HostId } from "../../../src/hooks/mod.ts";
import type { Plan } from "../lab/drive.ts";
import { type Agent, type Check, check, isInProject, readText, type Scenario } from "../lab/lab.ts";
import { PROMPT } from "../recipes/recipe.ts";
import { nameOf, RECIPES } from "../recipes/all.ts";
import { type Feature, SEEN } from "../seen.ts";

export const STEERING_COLUMNS = [
  "A rewritten command",
  "A call that is asked about, with nobody to answer",
];
export const PROMPT_COLUMNS = ["The prompt reached the model"];

/** Cline ends its task at the first denial, and our driver of VS Code approves every question. */
const HOSTS = RECIPES.filter(({ fileCalls, id, hasNoProcess }) =>
  fileCalls && id !== "cline" && !hasNoProcess
);

function claims({ id, host = id as HostId }: Agent, feature: Feature): boolean {
  return !!SEEN[host]?.includes(feature);
}

/** The two checks of `STEERING_COLUMNS`. */
export function judgeSteering(plan: Plan, agent: Agent): Check[] {
  const requests = readText(plan, `${agent.id}.requests`);
  const exists = (name: string): boolean => isInProject(plan, name);
  const rewritten = exists("old-command")
    ? "the old one ran"
    : exists("new-command")
    ? "ran in its place"
    : requests.includes("touch new-command") && "denied, and the model was given it";
  const asked = exists("asked")
    ? "ran"
    : requests.includes("Ask the user to run it")
    ? "denied, and the model was told to ask"
    : "refused by the host";
  // We see that nobody is at a headless Gemini CLI, and do not ask.
  const isAsked = claims(agent, "ask") && agent.id !== "gemini-cli";
  return [
    check(
      rewritten || null,
      claims(agent, "rewrite") ? "ran in its place" : "denied, and the model was given it",
    ),
    check(asked, isAsked ? "refused by the host" : "denied, and the model was told to ask"),
  ];
}

/** Calls that steer.mjs rewrites and asks about. The first shows that the agent ran at all. */
export const STEERED_STEPS = ["echo true > results/ran.json", "touch old-command", "touch asked"];

export const STEERING_SCENARIOS: Scenario[] = HOSTS.map((recipe): Scenario => ({
  name: `${nameOf(recipe)} is steered`,
  agents: [nameOf(recipe)],
  script: () => ({
    steps: STEERED_STEPS,
    hook: { script: "steer.mjs", events: ["beforeTool"] },
  }),
  evidence: "ran",
  judge: (plan, [agent]) => judgeSteering(plan, agent as Agent),
}));

STEERING_SCENARIOS.push({
  name: "gemini-cli asks a person at its terminal",
  agents: ["gemini-cli"],
  script: () => ({
    steps: STEERED_STEPS,
    hook: { script: "steer.mjs", events: ["beforeTool"] },
    instead: `tmux -L lab new-session -d 'gemini -m gemini-2.5-flash --approval-mode yolo -i go'
    for _ in $(seq 60); do tmux -L lab capture-pane -p | grep -q reason-for-asking && break; sleep 1; done
    sleep 1; [ -e asked ] || touch waited; tmux -L lab send-keys Enter; sleep 3`,
  }),
  evidence: "ran",
  judge: (plan) => [
    check(isInProject(plan, "new-command") ? "ran in its place" : null, "ran in its place"),
    check(["waited", "asked"].every((name) => isInProject(plan, name)) ? "asked" : null, "asked"),
  ],
});

// Droid fires no prompt event when it runs without a person.
export const PROMPT_SCENARIOS: Scenario[] = HOSTS.filter(({ id }) =>
  id !== "droid" && id !== "goose"
).map((recipe) => ({
  name: `${nameOf(recipe)} is refused a prompt`,
  agents: [nameOf(recipe)],
  script: () => ({ steps: [], hook: { script: "steer.mjs", events: ["prompt"] } }),
  evidence: "refused",
  judge: (plan, [agent]) => [
    check(
      readText(plan, `${agent?.id}.requests`).includes(PROMPT) ? "yes" : "no",
      claims(agent as Agent, "deny-prompt") ? "no" : "yes",
    ),
  ],
}));
