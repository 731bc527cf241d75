// The shape of an entry in the catalogue.

import type { AgentId } from "./generated_ids.ts";
import type { AgentInfo, Condition, Marker } from "./types.ts";

/** A marker, with what only the checked answer needs to know about it. */
export interface CatalogueMarker extends Marker {
  /** People set it too, so alone it shows no caller. */
  readonly weak?: true;
}

/** An `AgentInfo` as it is written, with empty fields left out, and the facts for `detectCaller()`. */
export interface CatalogueEntry extends Partial<AgentInfo> {
  readonly id: AgentId;
  readonly name: string;
  readonly markers?: readonly CatalogueMarker[];
  /** When `variable` is nonempty, this agent is reported as `id`. */
  readonly becomes?: { readonly id: AgentId; readonly variable: string };
  /** Any script in one of these npm packages is this agent. */
  readonly packages?: readonly string[];
  /** A program in this folder is this agent, whatever it is called. */
  readonly programFolder?: string;
  /** It always runs as a process of its own, never inside an editor's, so its markers can be found stale. */
  readonly hasOwnProcess?: true;
  /** It sets `AGENT` to its name itself. For other agents that is a person's setting. */
  readonly setsAgentName?: true;
  /** A fork that sets this agent's markers too. What rules it out, rules those out. */
  readonly setsMarkersOf?: AgentId;
  /** It gives this only to what a person types, or with `needsTerminal`, only that way on a terminal. */
  readonly personSign?: Condition & { readonly needsTerminal?: true };
  readonly pidVariable?: string;
  readonly versionVariable?: string;
  /** True when a person is watching, and false when none is. */
  readonly attendedVariable?: string;
}
