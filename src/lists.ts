// The catalogue as users see it. The pure marks let a bundler drop what is not imported.

import { CATALOGUE } from "./agents.ts";
import { NAME_VARIABLES, OVERRIDE } from "./engine.ts";
import { PLACES } from "./places.ts";
import type { AgentInfo, Condition } from "./types.ts";

// The engine shares these objects, so a caller's `sort()` must not reach them.
function deepFreeze<T extends object>(value: T): T {
  for (const part of Object.values(value)) {
    if (part && typeof part === "object") deepFreeze(part);
  }
  return Object.freeze(value);
}

function listAgents(): readonly AgentInfo[] {
  return deepFreeze(CATALOGUE.map((entry) => ({
    id: entry.id,
    name: entry.name,
    aliases: entry.aliases ?? [],
    markers: entry.markers ?? [],
    file: entry.file ?? null,
    sessionVariables: entry.sessionVariables ?? [],
    programs: entry.programs ?? [],
  })));
}

function listVariables(): readonly string[] {
  const names = new Set([OVERRIDE, ...NAME_VARIABLES, "TRACEPARENT"]);
  function add({ variable, and }: Condition): void {
    names.add(variable);
    and?.forEach(add);
  }
  for (const { markers, becomes, sessionVariables } of CATALOGUE) {
    markers?.forEach(add);
    if (becomes) add(becomes);
    sessionVariables?.forEach((name) => names.add(name));
  }
  PLACES.forEach(add);
  return Object.freeze([...names].sort());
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
export const AGENT_ENV_VARS: readonly string[] = /* @__PURE__ */ listVariables();
