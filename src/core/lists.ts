// The catalogue as users see it. The pure marks let a bundler drop what is not imported.

import { CATALOGUE } from "./catalogue.ts";
import { VARIABLES } from "./generated.ts";
import type { AgentInfo, Condition } from "./types.ts";

// The engine shares these objects, so a caller's `sort()` must not reach them.
const { freeze } = Object;

function freezeCondition(condition: Condition): void {
  freeze(freeze(condition).and)?.forEach(freezeCondition);
}

function listAgents(): readonly AgentInfo[] {
  const none: readonly never[] = freeze([]);
  return freeze(CATALOGUE.map((entry) => {
    entry.markers?.forEach(freezeCondition);
    return freeze({
      id: entry.id,
      name: entry.name,
      aliases: freeze(entry.aliases) ?? none,
      markers: freeze(entry.markers) ?? none,
      file: entry.file ?? null,
      sessionVariables: freeze(entry.sessionVariables) ?? none,
      programs: freeze(entry.programs) ?? none,
    });
  }));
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
 * Every variable that detection and `classify()` read, sorted. It has shared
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
