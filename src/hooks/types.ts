// What a plugin's author writes.

import type { Host } from "./detect_host.ts";
import type { HandledEvent, HookEvent, HostId } from "./host_entry.ts";
import type { HookResult } from "./output.ts";
import type { HookState } from "./state.ts";
import type { Tool } from "./tool.ts";

/** How {@linkcode runHook} runs. */
export interface HookOptions {
  /** Names the state's files: up to 64 letters, digits, `.`, `_` and `-`. */
  plugin: string;
  /** `shared`, the default, keeps one mode. `session` keeps one for each session. */
  scope?: "shared" | "session" | undefined;
  /** Skips the detection of the host. */
  host?: HostId | undefined;
  /** `config` keeps the state in the host's configuration folder, where `openState` finds it from any script. */
  stateIn?: "data" | "config" | undefined;
  /** Takes the event from here, not from the payload. */
  event?: HookEvent | undefined;
}

/** How {@linkcode runHook} runs a set of handlers. */
export interface HandlersOptions extends Omit<HookOptions, "event"> {
  /** Takes the event from here, not from the payload. */
  event?: HandledEvent | undefined;
  /** What a failure does to a tool call. The default, `allow`, leaves it to the host. */
  onError?: "allow" | "deny" | undefined;
}

/** What a handler is given. */
export interface HookContext {
  /** The program that runs the hook. */
  host: Host;
  /** The event, whatever the host calls it. */
  event: HookEvent;
  /** What the person typed, on a `prompt` event. */
  prompt: string | null;
  /** The host's id for the session. */
  sessionId: string | null;
  /** The project's folder. */
  cwd: string | null;
  /** The payload as it came. */
  input: Readonly<Record<string, unknown>>;
  /** The plugin's mode. */
  state: HookState;
  /** Whether context that is returned now reaches the model. */
  deliversContext: boolean;
}

/** A plugin's own part of a hook. */
export type HookHandler = (
  context: HookContext,
) => HookResult | null | void | Promise<HookResult | null | void>;

/** What each of a set of handlers is given. */
export interface HandlerContext extends Omit<HookContext, "event"> {
  /** The event, whatever the host calls it. */
  event: HandledEvent;
  /** Whether this host obeys a `deny`. */
  canDeny: boolean;
  /** Whether this host obeys a `resume`. */
  canResume: boolean;
}

/** A handler that is also given `Extra`, and may return the keys `Key`, each with text. */
export type Handler<Key extends "context" | "message" | "deny" | "resume", Extra = unknown> = (
  context: HandlerContext & Extra,
) => HandlerResult<Key> | Promise<HandlerResult<Key>>;

/** `context` is for the model, `message` for the person, and `deny` and `resume` hold the reason. */
export type HandlerResult<Key extends string> =
  | {
    [Each in "context" | "message" | "deny" | "resume"]?:
      | (Each extends Key ? string : never)
      | undefined;
  }
  | null
  | void;

/** A handler for each event that a plugin cares about. */
export interface HookHandlers {
  /** A session starts or is resumed. */
  sessionStart?: Handler<"context" | "message"> | undefined;
  /** The person has sent a prompt. */
  prompt?: Handler<"context" | "message"> | undefined;
  /** A subagent starts. */
  subagentStart?: Handler<"context" | "message"> | undefined;
  /** A tool is about to be called. Not denying approves nothing: the host still asks as it would. */
  beforeTool?: Handler<"deny" | "context" | "message", { tool: Tool }> | undefined;
  /** A tool has been called. */
  afterTool?: Handler<"context" | "message", { tool: Tool & { output: string } }> | undefined;
  /** The agent is about to end its turn. `resumed` means that a hook has already kept this one going. */
  stop?: Handler<"resume" | "message", { resumed: boolean }> | undefined;
  /** The session ends. */
  sessionEnd?: Handler<never> | undefined;
}
