// The shape of an entry in the table of hosts.

import type { Condition } from "../core/types.ts";
import type { CONTEXT_SHAPES, DENY_SHAPES, MANIFEST_SHAPES, RESUME_SHAPES } from "./shapes.ts";

/** A program that runs plugin hooks. Later releases add ids. */
export type HostId =
  | "claude-code"
  | "codebuddy"
  | "codex"
  | "cursor"
  | "droid"
  | "gemini-cli"
  | "github-copilot"
  | "grok-build"
  | "kimi-code"
  | "qoder"
  | "qwen-code"
  | "vscode-copilot";

/** The JSON object that a host writes to a hook's stdin. */
export type Payload = Readonly<Record<string, unknown>>;

/** Each handler's name, and the event that it handles. */
export const EVENTS = {
  sessionStart: "session-start",
  prompt: "prompt",
  subagentStart: "subagent-start",
  beforeTool: "before-tool",
  afterTool: "after-tool",
  stop: "stop",
  sessionEnd: "session-end",
} as const;

/** An event that can have a handler of its own, whatever the host calls it. */
export type HandledEvent =
  | "session-start"
  | "prompt"
  | "subagent-start"
  | "before-tool"
  | "after-tool"
  | "stop"
  | "session-end";

/** An event as the one-function form sees it. */
export type HookEvent = "session-start" | "prompt" | "subagent-start" | "other";

/** Every such event. */
export const HOOK_EVENTS: readonly HookEvent[] = [
  "session-start",
  "prompt",
  "subagent-start",
  "other",
];

/**
 * How far a sign is trusted, most first. Hosts mirror Claude Code's variables, and variables are
 * inherited when one agent starts another, so the payload comes first and mirrored names last.
 */
// deno-fmt-ignore
export const TRUST = [
  "payload", "payload-hint", "session", "hook-variable", "mirrored-session", "plugin-path",
  "inherited", "shell-variable", "common-field", "mirrored",
] as const;

/** A payload's field or a variable that is not empty, and passes `test` if there is one. */
export type Sign =
  & {
    readonly trust: typeof TRUST[number];
    readonly test?: (value: string, input: Payload) => boolean;
  }
  & ({ readonly field: string } | { readonly variable: string });

/** A place for state: a variable's value or else the home folder, and below that `name`. */
export interface Folder {
  readonly variable?: string;
  readonly name?: string;
  /** It is the plugin's own, and only hooks are told of it. */
  readonly isData?: true;
  readonly when?: Condition;
  /** State may still be in the next place that is not marked like this. */
  readonly isSuccessor?: true;
}

/** One host. shapes.ts has what each shape's name stands for. */
export interface HostEntry {
  readonly name: string;
  readonly signs: readonly Sign[];
  /** The first that applies. */
  readonly folders: readonly Folder[];
  /** Its names for each event that it has. A manifest gets the first. */
  readonly events: Readonly<Partial<Record<HandledEvent, readonly string[]>>>;
  /** For a payload that names no event. */
  readonly eventByFields?: (input: Payload) => HandledEvent | undefined;
  /** Whether a stop event is not the end of a turn. */
  readonly isFalseStop?: (input: Payload) => boolean;
  /** What the person typed, where that is not just `prompt`. */
  readonly typedText?: (prompt: string | null, input: Payload) => unknown;
  /** Its tools' names. An MCP tool's name holds `mcp`. */
  readonly tools: {
    readonly shell: readonly string[];
    readonly read: readonly string[];
    readonly edit: readonly string[];
    readonly mcp?: string;
  };
  /** An event that is left out delivers no context. */
  readonly context: Readonly<Partial<Record<HandledEvent, keyof typeof CONTEXT_SHAPES>>>;
  readonly deny?: keyof typeof DENY_SHAPES;
  readonly resume?: keyof typeof RESUME_SHAPES;
  /** Whether it shows `systemMessage` to the person. */
  readonly showsMessage: boolean;
  /** With nothing on stdout, it takes stderr for the answer. */
  readonly readsStderr?: true;
  readonly manifest: keyof typeof MANIFEST_SHAPES;
  /** The default is seconds. */
  readonly timeoutUnit?: "ms";
  /** What `deno task agents` sees work: context on an event, a denial, a resumption, or the end event. */
  readonly seen: readonly (HandledEvent | "deny" | "resume")[];
  /** Where the rest is from: the `vendor`'s source or docs, or what users `reported`. */
  readonly source: "vendor" | "reported";
}
