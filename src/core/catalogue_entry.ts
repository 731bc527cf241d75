// The shapes of the entries in the catalogue.

import type { AgentId } from "./generated_ids.ts";
import type { AgentInfo, Condition, Marker, Surface } from "./types.ts";

/** A marker, with what only `detectCaller()` needs to know about it. */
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
  /** A program in one of these folders is this agent, whatever it is called. A `*` is any one folder. */
  readonly programFolders?: readonly string[];
  /** A program of this name is the agent only when it runs a script in one of `programFolders`. */
  readonly launcher?: string;
  /** A program in this folder is the maker's desktop app, although it has the agent's name. */
  readonly desktopAppFolder?: string;
  /**
   * It runs as a process of its own, so its variables are stale once that process has gone. An agent
   * that can also run inside an editor lists the variables that only its own process sets.
   */
  readonly hasOwnProcess?: true | readonly string[];
  /** It sets `AGENT` to its name itself. For other agents, `AGENT` is a person's setting. */
  readonly setsAgentName?: true;
  /** It sets this other agent's markers too, so they count for it and are set aside with it. */
  readonly setsMarkersOf?: AgentId;
  /** It sets this only for commands that a person types. With `needsTerminal`, only a terminal proves that. */
  readonly personSign?: Condition & { readonly needsTerminal?: true };
  readonly pidVariable?: string;
  readonly versionVariable?: string;
  /** Its value is true when a person is watching, and false when none is. */
  readonly attendedVariable?: string;
  /** Its value is one of those in `SURFACES`. */
  readonly surfaceVariable?: string;
  readonly surfaceWhenUnset?: Surface;
}

/** A tool that has an agent, but where a person may be the one typing. */
export interface Place extends Condition {
  readonly id: AgentId;
  readonly type: "hybrid" | "interactive";
}

/** An agent's name in an MCP handshake. */
export interface McpClientEntry {
  readonly name: string;
  readonly id: AgentId;
  readonly evidence: Marker["evidence"];
  /** The version that it sends is not the agent's own. */
  readonly hasOtherVersion?: true;
}
