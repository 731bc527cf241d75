// The catalogue as users see it. Every importer shares the list, so it is frozen.

import { CATALOGUE } from "./catalogue.ts";
import type { AgentInfo, Marker } from "./types.ts";

// This is one function because Bun stops for 0.5 ms to compile a helper that is called this often.
function listAgents(): readonly AgentInfo[] {
  const { freeze } = Object;
  const agents: AgentInfo[] = [];
  for (const entry of CATALOGUE) {
    const markers: Marker[] = [];
    for (const marker of entry.markers ?? []) {
      const copy = { ...marker };
      if (copy.weak) delete copy.weak;
      if (copy.and) freeze(copy.and).forEach(freeze);
      markers.push(freeze(copy));
    }
    agents.push(freeze({
      id: entry.id,
      name: entry.name,
      aliases: freeze(entry.aliases ?? []),
      markers: freeze(markers),
      file: entry.file ?? null,
      sessionVariables: freeze(entry.sessionVariables ?? []),
      programs: freeze(entry.programs ?? []),
    }));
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
