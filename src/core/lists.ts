// The catalogue as users see it. The pure marks let a bundler drop what is not imported.

import { agentRows, variableRows } from "./generated.ts";
import type { AgentInfo, Condition } from "./types.ts";

// Every importer shares the lists, so one's `sort()` must not reach the others. One function and
// plain loops: a helper that is called this often makes Bun stop to compile it.
function listAgents(): readonly AgentInfo[] {
  const { freeze } = Object;
  const agents = agentRows();
  for (let index = 0; index < agents.length; index++) {
    const agent = agents[index] as AgentInfo;
    for (let each = 0; each < agent.markers.length; each++) {
      const { and } = freeze(agent.markers[each] as Condition);
      if (and) freeze(and).forEach(freeze);
    }
    freeze(agent.aliases);
    freeze(agent.markers);
    freeze(agent.sessionVariables);
    freeze(agent.programs);
    freeze(agent);
  }
  return freeze(agents);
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
export const AGENT_ENV_VARS: readonly string[] = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ variableRows(),
);
