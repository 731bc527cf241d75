// The catalogue as users see it. Every importer shares these lists, so they are frozen.
// The PURE marks let a bundler drop a list that is not imported.

import { CATALOGUE, OTHER_CI_VARIABLES, PLACES } from "./catalogue.ts";
import type { CatalogueEntry, CatalogueMarker } from "./catalogue_entry.ts";
import { NAME_VARIABLES, OVERRIDE } from "./engine.ts";
import type { AgentInfo, Condition, Marker } from "./types.ts";

function publicMarker(marker: CatalogueMarker): Marker {
  if (marker.and) Object.freeze(marker.and).forEach(Object.freeze);
  if (!marker.weak) return Object.freeze(marker);
  const { weak: _weak, ...rest } = marker;
  return Object.freeze(rest);
}

function publicEntry(entry: CatalogueEntry): AgentInfo {
  return Object.freeze({
    id: entry.id,
    name: entry.name,
    aliases: Object.freeze(entry.aliases ?? []),
    markers: Object.freeze(entry.markers?.map(publicMarker) ?? []),
    file: entry.file ?? null,
    sessionVariables: Object.freeze(entry.sessionVariables ?? []),
    programs: Object.freeze(entry.programs ?? []),
  });
}

function listAgents(): readonly AgentInfo[] {
  return Object.freeze(CATALOGUE.map(publicEntry));
}

function listVariables(): readonly string[] {
  const names = new Set([OVERRIDE, ...NAME_VARIABLES, "TRACEPARENT"]);
  for (const name of ["CI", ...OTHER_CI_VARIABLES, "FORCE_COLOR", "NO_COLOR", "TERM"]) {
    names.add(name);
  }
  function addCondition(condition: Condition | undefined): void {
    if (condition) names.add(condition.variable);
    condition?.and?.forEach(addCondition);
  }
  PLACES.forEach(addCondition);
  for (const entry of CATALOGUE) {
    entry.markers?.forEach(addCondition);
    addCondition(entry.becomes);
    addCondition(entry.personSign);
    entry.sessionVariables?.forEach((name) => names.add(name));
    if (entry.pidVariable) names.add(entry.pidVariable);
    if (entry.versionVariable) names.add(entry.versionVariable);
    if (entry.attendedVariable) names.add(entry.attendedVariable);
    if (entry.surfaceVariable) names.add(entry.surfaceVariable);
  }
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
 * Every variable that detection, `detectCaller()` and `/output` read, sorted. It has shared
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
