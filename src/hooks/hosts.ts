// What each host calls things, where it keeps state and what it accepts. Data only.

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

/** An event, whatever the host calls it. */
export type HookEvent = "session-start" | "prompt" | "subagent-start" | "other";

/** An event on which some hosts take context. */
export type ContextEvent = Exclude<HookEvent, "other">;

/** How context is written. output.ts has one line for each. */
export type Shape = "nested" | "flat" | "nested+flat" | "snake" | "snake+continue" | "text";

/** One host. */
export interface HostEntry {
  readonly name: string;
  /** Holds the folder that this host gives a plugin for its data. */
  readonly dataVariable?: string;
  /** Holds its configuration folder. */
  readonly configVariable?: string;
  /** Its configuration folder's name in the home folder. */
  readonly configFolder: string;
  /** Stands in for the home folder. */
  readonly homeVariable?: string;
  /** Its name for the prompt event, where that is not Claude Code's. */
  readonly promptEvent?: string;
  /** An event that is left out delivers no context. */
  readonly context: Readonly<Partial<Record<ContextEvent, Shape>>>;
  /** Whether it shows `systemMessage` to the person. */
  readonly showsMessage: boolean;
  /** How we know: `run` with the real program, read in the `vendor`'s material, or `reported`. */
  readonly grade: string;
}

/** Every host. signs.ts says how each is recognised. */
export const HOSTS: Readonly<Record<HostId, HostEntry>> = {
  "claude-code": {
    name: "Claude Code",
    dataVariable: "CLAUDE_PLUGIN_DATA",
    configVariable: "CLAUDE_CONFIG_DIR",
    configFolder: ".claude",
    context: { "session-start": "nested", prompt: "nested", "subagent-start": "nested" },
    showsMessage: true,
    grade: "run",
  },
  codex: {
    name: "OpenAI Codex",
    dataVariable: "PLUGIN_DATA",
    configVariable: "CODEX_HOME",
    configFolder: ".codex",
    // It fails a hook for an unknown key, so shapes cannot be mixed to suit all hosts at once.
    context: { "session-start": "nested", prompt: "nested", "subagent-start": "nested" },
    showsMessage: true,
    grade: "run",
  },
  "github-copilot": {
    name: "GitHub Copilot",
    dataVariable: "COPILOT_PLUGIN_DATA",
    configVariable: "COPILOT_HOME",
    configFolder: ".copilot",
    context: { "session-start": "flat", prompt: "flat", "subagent-start": "flat" },
    showsMessage: false,
    grade: "run",
  },
  "vscode-copilot": {
    name: "GitHub Copilot in VS Code",
    dataVariable: "CLAUDE_PLUGIN_DATA",
    configVariable: "CLAUDE_CONFIG_DIR",
    configFolder: ".claude",
    context: {
      "session-start": "nested+flat",
      prompt: "nested+flat",
      "subagent-start": "nested+flat",
    },
    showsMessage: true,
    grade: "vendor",
  },
  "gemini-cli": {
    name: "Gemini CLI",
    homeVariable: "GEMINI_CLI_HOME",
    configFolder: ".gemini",
    promptEvent: "BeforeAgent",
    context: { "session-start": "nested", prompt: "nested" },
    showsMessage: true,
    grade: "run",
  },
  "qwen-code": {
    name: "Qwen Code",
    configFolder: ".qwen",
    context: { "session-start": "nested", prompt: "nested", "subagent-start": "nested" },
    showsMessage: true,
    grade: "run",
  },
  droid: {
    name: "Factory Droid",
    configFolder: ".factory",
    context: { "session-start": "nested", prompt: "nested" },
    showsMessage: true,
    grade: "run (start), vendor",
  },
  qoder: {
    name: "Qoder",
    dataVariable: "QODER_PLUGIN_DATA",
    configVariable: "QODER_CONFIG_DIR",
    configFolder: ".qoder",
    context: { "session-start": "nested", prompt: "nested", "subagent-start": "nested" },
    showsMessage: false,
    grade: "reported",
  },
  codebuddy: {
    name: "CodeBuddy",
    dataVariable: "CODEBUDDY_PLUGIN_DATA",
    configVariable: "CODEBUDDY_CONFIG_DIR",
    configFolder: ".codebuddy",
    context: { "session-start": "nested", prompt: "nested" },
    showsMessage: true,
    grade: "reported",
  },
  cursor: {
    name: "Cursor",
    configFolder: ".cursor",
    context: { "session-start": "snake", prompt: "snake+continue" },
    showsMessage: false,
    grade: "vendor, reported",
  },
  "kimi-code": {
    name: "Kimi Code",
    configVariable: "KIMI_CODE_HOME",
    configFolder: ".kimi-code",
    context: { prompt: "text" },
    showsMessage: false,
    grade: "vendor",
  },
  "grok-build": {
    name: "Grok Build",
    dataVariable: "GROK_PLUGIN_DATA",
    configVariable: "GROK_HOME",
    configFolder: ".grok",
    context: {},
    showsMessage: false,
    grade: "vendor",
  },
};
