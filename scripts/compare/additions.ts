// What detect() adds to the Rust crate. docs/migrating.md lists it, and the comparison allows no
// other difference.

import { agentCalled, agentNamed, NAME_VARIABLES, traceIdOf } from "../../src/core/engine.ts";
import { CATALOGUE } from "../../src/core/catalogue.ts";
import { code } from "../support/markdown.ts";

type Env = Record<string, string>;

/** One way in which we may differ. */
export interface Addition {
  name: string;
  description: string;
  /** Whether this variable uses the addition. Without all that do, both commands must agree. */
  isUsedBy(variable: string, value: string): boolean;
}

/** The agents that the crate does not have. Any agent after the crate's last marker is ours, but these. */
const CRATES_UNMARKED = ["replit", "devin", "grok-cli", "v0"];
const ADDED_AGENTS = CATALOGUE.filter(({ id }, index) =>
  id === "oh-my-pi" ||
  (index > CATALOGUE.findIndex((it) => it.id === "vtcode") && !CRATES_UNMARKED.includes(id))
);
const ADDED_ALIASES = ["auggie", "open-code", "copilot", "copilot-cli"];

// deno-fmt-ignore
const ADDED_MARKERS = [
  "GROK_PLUGIN_ROOT", "QWEN_CODE_SESSION_ID", "GEMINI_SESSION_ID", "AUGMENT_HOOK_EVENT",
  "ROO_ACTIVE", "ROO_CLI_RUNTIME", "KIRO_SESSION_ID", "COPILOT_PLUGIN_DATA", "REPLIT_SESSION",
  "WARP_RUN_ID",
];
// deno-fmt-ignore
const ADDED_SESSIONS = [
  "CURSOR_CONVERSATION_ID", "GEMINI_SESSION_ID", "CRUSH_SESSION_ID", "KIRO_SESSION_ID",
  "OPENHANDS_SESSION_ID", "OPENCODE_SESSION_ID", "AGENT_SESSION_ID", "WARP_RUN_ID",
];

function isNameIn(variable: string, test: () => boolean): boolean {
  return NAME_VARIABLES.includes(variable) && test();
}

function firstWord(value: string): string {
  return value.trim().toLowerCase().split(/[@_]/)[0] ?? "";
}

export const ADDITIONS: readonly Addition[] = [{
  name: "The override",
  description: "`IS_AI_AGENT` switches detection off, or on as a last resort.",
  isUsedBy: (variable) => variable === "IS_AI_AGENT",
}, {
  name: "More agents",
  description: `${
    code(...ADDED_AGENTS.map(({ id }) => id))
  }. oh-my-pi comes before Claude Code, whose marker it copies.`,
  isUsedBy: (variable, value) =>
    ADDED_AGENTS.some(({ id, markers = [] }) =>
      markers.some((marker) => marker.variable === variable) ||
      isNameIn(variable, () => agentNamed(value) === id)
    ),
}, {
  name: "More markers",
  description: code(...ADDED_MARKERS),
  isUsedBy: (variable) => ADDED_MARKERS.includes(variable),
}, {
  name: "More session ids",
  description: code(...ADDED_SESSIONS),
  isUsedBy: (variable) => ADDED_SESSIONS.includes(variable),
}, {
  name: "More names",
  description: `${
    code(...ADDED_ALIASES)
  }. A name also ends at \`/\`, and \`_\` may stand for \`-\`, so \`grok_build\` is Grok Build and not Grok CLI.`,
  isUsedBy: (variable, value) =>
    isNameIn(
      variable,
      () =>
        ADDED_ALIASES.includes(firstWord(value)) ||
        agentNamed(value) !== agentCalled(firstWord(value)),
    ),
}, {
  name: "A check of the session id",
  description: "One that is only white space counts as none, for every agent.",
  isUsedBy: (variable, value) =>
    !value.trim() && CATALOGUE.some(({ sessionVariables }) => sessionVariables?.includes(variable)),
}, {
  name: "A check of the trace context",
  description:
    "`trace_id` is null unless all of `TRACEPARENT` is valid. The crate checks only the id.",
  isUsedBy: (variable, value) => variable === "TRACEPARENT" && !traceIdOf(value),
}, {
  name: "Safe text",
  description: "`-o text` escapes control characters, and cuts a value at 200 characters.",
  isUsedBy: (_, value) => value.length > 200 || /[\p{Cc}\u2028-\u202e\u2066-\u2069]/u.test(value),
}];

/** `env` without the variables that use this addition. */
export function without({ isUsedBy }: Addition, env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => !isUsedBy(name, value)));
}
