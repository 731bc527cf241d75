import type { Env } from "../system/runtime/globals.ts";
import type { AgentId } from "./generated_ids.ts";

/** What gave the agent away: a variable with its exact value, or a file. */
export type Signal =
  | { type: "env"; name: string; value: string }
  | { type: "file"; path: string };

/** A detected agent. */
export interface Agent {
  /** A stable id, such as `claude-code`. */
  id: AgentId;
  /** The name to show, such as `Claude Code`. */
  name: string;
  /** What matched. */
  signal: Signal;
  /** The agent's own session id: opaque, and comparable only within one `id`. */
  sessionId: string | null;
  /** The trace id of `traceparent`, when that is valid W3C Trace Context. */
  traceId: string | null;
  /** `TRACEPARENT` as it is, valid or not. */
  traceparent: string | null;
}

/** An agent that a variable, a file or the process tree showed. */
export interface Answer extends Omit<Agent, "signal"> {
  /** What matched. */
  signal: Signal | { type: "process"; name: string };
}

/** The AI tool that this process runs in. */
export interface Environment {
  /** `agent`: an agent. `hybrid`: a person or an agent. `interactive`: a person. */
  type: "agent" | "hybrid" | "interactive";
  /** The tool's id in the catalogue. */
  id: AgentId;
  /** The name to show. */
  name: string;
  /** What matched. */
  signal: Signal;
}

/** Where an agent is used from. */
export type Surface = "terminal" | "editor" | "desktop" | "cloud" | "sdk";

/** The coding agent at the other end of an MCP connection. */
export interface McpClient {
  /** A stable id, such as `claude-code`. */
  id: AgentId;
  /** The name to show, such as `Claude Code`. */
  name: string;
  /** The version that it sent, or null if that is not the agent's own. */
  version: string | null;
}

/** Where detection looks. With no options it looks at this process. */
export interface DetectOptions {
  /** Variables to use. With these given, nothing live is read. */
  env?: Env | undefined;
  /** Whether a path exists. With `env` given, the default is that none does. */
  fileExists?: ((path: string) => boolean) | undefined;
  /** For safety guards: `IS_AI_AGENT=0` does not hide the agent. */
  ignoreOverride?: boolean | undefined;
}

/** A test of one variable. With only `variable` given, any nonempty value passes. */
export interface Condition {
  /** The variable's name. */
  readonly variable: string;
  /** The value must be exactly this. */
  readonly equals?: string;
  /** White space around the value does not matter to `equals`. */
  readonly trimmed?: true;
  /** The value must contain this. */
  readonly contains?: string;
  /** The value must start with this. */
  readonly startsWith?: string;
  /** The value must be more than white space. */
  readonly notBlank?: true;
  /** Other conditions that must hold too. */
  readonly and?: readonly Condition[];
}

/** A condition that identifies an agent. */
export interface Marker extends Condition {
  /**
   * How we know: `captured` from the running agent, read in the `vendor`'s
   * source or docs, or `reported` by users or other detectors.
   */
  readonly evidence: "captured" | "vendor" | "reported";
  /** Markers that have this are tried before all others, the lowest first. */
  readonly rank?: number;
  /** Other programs use this variable too, so only a matching value is the agent's. */
  readonly shared?: true;
}

/** What the catalogue knows about an agent. */
export interface AgentInfo {
  /** Its id, which `AI_AGENT` and `AGENT` may hold. */
  readonly id: AgentId;
  /** The name to show. */
  readonly name: string;
  /** Other lowercase names that `AI_AGENT` and `AGENT` may hold. */
  readonly aliases: readonly string[];
  /** Any one of these identifies it. */
  readonly markers: readonly Marker[];
  /** A file that identifies it when no variable names any agent. */
  readonly file: string | null;
  /** The first of these that is not blank holds its session id. */
  readonly sessionVariables: readonly string[];
  /** Its names in the process tree. */
  readonly programs: readonly string[];
}
