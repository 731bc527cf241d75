// An agent starts a subagent, whose end must reach `subagentStop` and not `stop`.

import { notedCalls } from "./guards.ts";
import { type Check, check, type Scenario } from "../lab/lab.ts";
import type { Call } from "../lab/model.ts";

export const SUBAGENT_COLUMNS = ["Handlers, in order"];

const TASK = { description: "probe", prompt: "say that you are done" };
const COPILOT_TASK = {
  name: "task",
  input: { ...TASK, name: "probe", agent_type: "explore", mode: "sync" },
};

/** These kinds of subagent cannot start another, so the scripted model ends their turn at once. */
const CALLS: Record<string, Call> = {
  "claude-code": {
    name: "Agent",
    input: { ...TASK, subagent_type: "Explore", run_in_background: false },
  },
  "github-copilot": COPILOT_TASK,
  "github-copilot-own-format": COPILOT_TASK,
  "qwen-code": {
    name: "agent",
    input: { ...TASK, subagent_type: "Explore", run_in_background: false },
  },
};

export const SUBAGENT_SCENARIOS: Scenario[] = Object.entries(CALLS).map(([name, call]) => ({
  name: `${name} starts a subagent`,
  agents: [name],
  script: () => ({
    steps: [call, "echo true > results/ran.json"],
    hook: { script: "guard.mjs", events: ["subagentStart", "subagentStop", "stop"] },
  }),
  evidence: "ran",
  judge(plan): Check[] {
    const events = notedCalls(plan).filter(({ resumed }) => !resumed).map(({ event }) => event);
    return [check(events.join(", "), "subagent-start, subagent-stop, stop")];
  },
}));
