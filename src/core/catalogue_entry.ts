// The shapes of the entries in the catalogue.

import type { AgentId } from "./generated_ids.ts";
import type { AgentInfo, Condition, Marker } from "./types.ts";

/** An `AgentInfo` as it is written, with empty fields left out. */
export interface CatalogueEntry extends Partial<AgentInfo> {
  readonly id: AgentId;
  readonly name: string;
  /** When `variable` is nonempty, this agent is reported as `id`. */
  readonly becomes?: { readonly id: AgentId; readonly variable: string };
}

/** A tool that has an agent, but where a person may be the one typing. */
export interface ToolSign extends Condition {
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
