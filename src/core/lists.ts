// The catalogue as users see it. The pure marks let a bundler drop what is not imported.

import { AGENT_INFO, VARIABLES } from "./generated.ts";
import type { AgentInfo, Condition } from "./types.ts";

const { freeze } = Object;

function freezeCondition(condition: Condition): void {
  freeze(freeze(condition).and)?.forEach(freezeCondition);
}

// Every importer shares the list, so one's `sort()` must not reach the others.
function freezeAgent(agent: AgentInfo): void {
  freeze(agent);
  freeze(agent.aliases);
  freeze(agent.markers).forEach(freezeCondition);
  freeze(agent.sessionVariables);
  freeze(agent.programs);
}

function listAgents(): readonly AgentInfo[] {
  freeze(AGENT_INFO).forEach(freezeAgent);
  return AGENT_INFO;
}

/**
 * Every known agent, in the order that markers are tried.
 *
 * @example
 * ```ts
 * import { AGENTS } from "@sdairs/is-ai-agent";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(AGENTS.find((agent) => agent.id === "codex")?.name, "OpenAI Codex");
 * ```
 */
export const AGENTS: readonly AgentInfo[] = /* @__PURE__ */ listAgents();

/**
 * Every variable that detection, `classify()` and `detectCaller()` read, sorted. It has shared
 * ones such as `HOME`, so to hide an agent use `withoutAgentEnv()`.
 *
 * @example
 * ```ts
 * import { AGENT_ENV_VARS } from "@sdairs/is-ai-agent";
 * import { assert } from "@std/assert";
 *
 * assert(AGENT_ENV_VARS.includes("CLAUDECODE"));
 * ```
 */
export const AGENT_ENV_VARS: readonly string[] = /* @__PURE__ */ freeze(VARIABLES);
