// What a plugin's author writes and is given. The types that matter most come first.

/** A handler for each event that a plugin cares about. */
export interface HookHandlers {
  /** A session starts or is resumed. `compacted` means that its context has just been compacted. */
  sessionStart?: Handler<"context" | "message", { compacted: boolean }> | undefined;
  /** The person has sent a prompt. A `deny` keeps it from the model. */
  prompt?: Handler<"deny" | "context" | "message"> | undefined;
  /** A subagent starts. */
  subagentStart?: Handler<"context" | "message"> | undefined;
  /**
   * A tool is about to be called. No result approves it: the host still asks as it would. Where
   * `canAsk` or `canRewrite` is false, an `ask` or a `rewrite` denies the call and tells the model what to do.
   */
  beforeTool?:
    | Handler<
      "deny" | "ask" | "rewrite" | "context" | "message",
      { tool: Tool; canAsk: boolean; canRewrite: boolean }
    >
    | undefined;
  /** A tool has been called, whether or not it failed. */
  afterTool?: Handler<"context" | "message", { tool: Tool & ToolOutcome }> | undefined;
  /** The agent is about to end its turn. `resumed` means that a hook has already kept the turn going. */
  stop?: Handler<"resume" | "message", { resumed: boolean }> | undefined;
  /** A subagent is about to end. This never reaches `stop`. */
  subagentStop?: Handler<"resume" | "message", { resumed: boolean }> | undefined;
  /** The host is about to compact the session's context. */
  beforeCompact?: Handler<"message"> | undefined;
  /** The session ends. */
  sessionEnd?: Handler<never> | undefined;
}

/**
 * A call of a tool. One that touches several files comes once for each. `path` is
 * absolute, `paths` has all of the call's files, and `content` is the text that it adds to `path`.
 */
export type Tool =
  & {
    /** The host's own name for the tool. */
    name: string;
    /** The host's own arguments for it. */
    input: Readonly<Record<string, unknown>>;
    /** The folder in which the call runs, as an absolute path. */
    cwd: string;
    /** The top of the project that the agent works in, as an absolute path. */
    project: string;
  }
  // deno-fmt-ignore
  & (
    | { kind: "shell"; command: string; path?: undefined; paths?: undefined; content?: undefined; mcp?: undefined }
    | { kind: "read"; path: string; paths: readonly string[]; command?: undefined; content?: undefined; mcp?: undefined }
    | { kind: "edit"; path: string; paths: readonly string[]; content: string; command?: undefined; mcp?: undefined }
    | { kind: "mcp"; mcp: McpTool; command?: undefined; path?: undefined; paths?: undefined; content?: undefined }
    | { kind: "other"; command?: undefined; path?: undefined; paths?: undefined; content?: undefined; mcp?: undefined }
  );

/** Which tool of which MCP server. Null is what the host does not say. */
export interface McpTool {
  /** The server's name in the host's settings. */
  server: string | null;
  /** The tool's name on that server. */
  tool: string | null;
}

/** What became of a call. Null is what the host does not say. */
export interface ToolOutcome {
  /** What it gave, or its error, as text. */
  output: string;
  /** Whether it failed. A command fails when its exit status is not 0. */
  failed: boolean | null;
  /** A command's exit status. */
  exitStatus: number | null;
}

/** How {@linkcode runHook} runs a set of handlers. */
export interface HandlersOptions {
  /** Names the state's files: up to 64 letters, digits, `.`, `_` and `-`. */
  plugin: string;
  /** What a failure does to a tool call. The default is `deny`. `allow` is for a hook that only watches. */
  onError?: "allow" | "deny" | undefined;
  /** A handler that takes longer has failed. Keep it below the host's own limit. A guard's default is 20 s. */
  timeoutMs?: number | undefined;
  /** `shared`, the default, keeps one mode. `session` keeps one for each session. */
  scope?: "shared" | "session" | undefined;
  /** `config` keeps the state in the host's configuration folder, where `openState` finds it from any script. */
  stateIn?: "data" | "config" | undefined;
  /** Skips the detection of the host. */
  host?: HostId | undefined;
  /** Takes the event from here, not from the payload. */
  event?: HandledEvent | undefined;
}

/** What every handler is given. */
export interface HandlerContext {
  /** The program that runs the hook. */
  host: Host;
  /** The event, whatever the host calls it. */
  event: HandledEvent;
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
  /** Whether this host obeys a `deny`. Every host does for a tool call, but not every host for a prompt. */
  canDeny: boolean;
  /** Whether this host obeys a `resume`. */
  canResume: boolean;
}

/** A handler that is also given `Extra`, and may return the keys `Key`, each with text. */
export type Handler<
  Key extends "context" | "message" | "deny" | "ask" | "rewrite" | "resume",
  Extra = unknown,
> =
  // The condition always holds. It makes TypeScript compare two handlers by their shapes, so that one
  // with fewer keys fits where more are allowed.
  [Key] extends [string]
    ? (context: HandlerContext & Extra) => HandlerResult<Key> | Promise<HandlerResult<Key>>
    : never;

/** `context` is for the model, `message` for the person, and `rewrite` is a command. The others hold a reason. */
export type HandlerResult<Key extends string> =
  | {
    [Each in "context" | "message" | "deny" | "ask" | "rewrite" | "resume"]?:
      | (Each extends Key ? Each extends "deny" ? string | boolean | Error | null : string : never)
      | undefined;
  }
  | null
  | void;

/** An event that can have a handler of its own, whatever the host calls it. Later releases add events. */
export type HandledEvent =
  | "session-start"
  | "prompt"
  | "subagent-start"
  | "before-tool"
  | "after-tool"
  | "stop"
  | "subagent-stop"
  | "before-compact"
  | "session-end";

/** One line of text that a plugin keeps between hooks. */
export interface HookState {
  /** The mode, or null when none is set. */
  readMode(): string | null;
  /** Sets the mode atomically, and creates the folder. */
  setMode(mode: string): void;
  /** Unsets the mode. */
  clearMode(): void;
}

/** What showed the host: the caller's option, a field of the payload, or a variable. */
export type HostSignal =
  | { type: "option" }
  | { type: "input"; name: string }
  | { type: "env"; name: string; value: string };

/** The program that runs this hook. */
export interface Host {
  /** A stable id, such as `codex`. */
  id: HostId;
  /** The name to show. */
  name: string;
  /** Where a plugin's state belongs. It may not exist yet. */
  stateDir: string;
  /** Null when nothing showed a host, and Claude Code is assumed. */
  signal: HostSignal | null;
}

/** A program that runs plugin hooks. Later releases add ids. */
export type HostId =
  | "amazon-q-cli"
  | "antigravity"
  | "augment"
  | "claude-code"
  | "cline"
  | "codebuddy"
  | "codex"
  | "crush"
  | "cursor"
  | "devin"
  | "droid"
  | "gemini-cli"
  | "github-copilot"
  | "goose"
  | "grok-build"
  | "kilo-code"
  | "kimi-code"
  | "kiro"
  | "opencode"
  | "openhands"
  | "pi"
  | "qoder"
  | "qwen-code"
  | "vscode-copilot"
  | "windsurf";

/** The JSON object that a host writes to a hook's stdin. */
export type Payload = Readonly<Record<string, unknown>>;
