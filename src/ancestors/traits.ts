// What `detectCaller()` knows about an agent, besides its entry in the catalogue.

import type { AgentId } from "../core/generated_ids.ts";
import type { Condition, Surface } from "../core/types.ts";

/** How to know an agent's process, and what its variables are worth. */
export interface Traits {
  /** Any script in one of these npm packages is this agent. */
  readonly packages?: readonly string[];
  /** A program in one of these folders is this agent, whatever it is called. A `*` is any one folder. */
  readonly programFolders?: readonly string[];
  /** A program of this name is the agent only when it runs a script in one of `programFolders`. */
  readonly launcher?: string;
  /** A program in this folder is the maker's desktop app, although it has the agent's name. */
  readonly desktopAppFolder?: string;
  /** Its package on PyPI. uv and pipx install it in a folder of that name. */
  readonly pythonPackage?: string;
  /**
   * Other software has this program's name too, so the caller needs a second sign. That is a marker,
   * one of the agent's packages, one of `folders` anywhere in its path, one of `subcommands` as its
   * first argument, or one of `variables`.
   */
  readonly sharedName?: {
    readonly name: string;
    readonly folders?: readonly string[];
    readonly subcommands?: readonly string[];
    readonly variables?: readonly string[];
    /** The subcommands are common words, so they count only for a Python script. */
    readonly isPython?: true;
  };
  /**
   * It runs as a process of its own, so its variables are stale once that process has gone. An agent
   * that can also run inside an editor lists the variables that only its own process sets.
   */
  readonly hasOwnProcess?: true | readonly string[];
  /** It sets these beside its markers. They show no agent, but that nobody typed the marker. */
  readonly alsoSets?: readonly string[];
  /** People set these markers too, so alone they show no caller. */
  readonly weakMarkers?: readonly string[];
  /** It sets `AGENT` to its name itself. For other agents, `AGENT` is a person's setting. */
  readonly setsAgentName?: true;
  /** It sets this other agent's markers too, so they are set aside with its own. */
  readonly setsMarkersOf?: AgentId;
  /** It gives its terminal to the commands that a person types, and never to the model's. */
  readonly keepsTerminalFromModel?: true;
  /** It starts other agents and leaves its markers with them, so theirs come first. */
  readonly hostsAgents?: true;
  /**
   * It sets this for the commands that a person types. With `isInherited`, the model's commands can
   * have it too, and then they also have a session id, or a marker and no terminal.
   */
  readonly personSign?: Condition & { readonly isInherited?: true };
  readonly pidVariable?: string;
  readonly versionVariable?: string;
  /** Its value is true when a person is watching, and false when none is. */
  readonly attendedVariable?: string;
  /** Its value is one of those in `SURFACES`. */
  readonly surfaceVariable?: string;
  readonly surfaceWhenUnset?: Surface;
}

const TRAITS: { readonly [Id in AgentId]?: Traits } = {
  "deepseek-harness": {
    packages: ["@deepseek-ai/dsh"],
    sharedName: { name: "dsh" },
    hasOwnProcess: true,
  },
  "hermes-agent": {
    pythonPackage: "hermes-agent",
    sharedName: {
      name: "hermes",
      folders: [".hermes"],
      subcommands: ["chat", "gateway", "acp"],
    },
    hasOwnProcess: true,
  },
  openclaw: {
    packages: ["openclaw"],
    hasOwnProcess: true,
    alsoSets: ["OPENCLAW_CLI"],
    personSign: { variable: "OPENCLAW_SHELL", equals: "tui-local" },
  },
  "grok-build": {
    packages: ["@xai-official/grok"],
    sharedName: { name: "grok", folders: [".grok"] },
    hasOwnProcess: true,
  },
  "kilo-code": {
    packages: ["@kilocode/cli"],
    sharedName: { name: "kilo", subcommands: ["run", "serve", "acp"] },
    hasOwnProcess: true,
    setsMarkersOf: "opencode",
    personSign: { variable: "KILO_TERMINAL", equals: "1", isInherited: true },
    pidVariable: "KILO_PID",
    versionVariable: "KILOCODE_VERSION",
  },
  junie: { packages: ["@jetbrains/junie"] },
  vtcode: { packages: ["@vinhnx/vtcode"], hasOwnProcess: true },
  amp: {
    packages: ["@sourcegraph/amp", "@ampcode/cli"],
    sharedName: { name: "amp", folders: [".amp"] },
    hasOwnProcess: true,
    setsAgentName: true,
    setsMarkersOf: "claude-code",
  },
  codebuddy: {
    packages: ["@tencent-ai/codebuddy-code", "@tencent-ai/agent-sdk"],
    hasOwnProcess: ["CODEBUDDY_SESSION_ID", "CODEBUDDY_PROJECT_DIR", "CLAUDE_SESSION_ID"],
  },
  "oh-my-pi": {
    packages: ["@oh-my-pi/pi-coding-agent"],
    sharedName: { name: "omp" },
    hasOwnProcess: true,
    alsoSets: ["CLAUDECODE"],
    setsMarkersOf: "claude-code",
  },
  "claude-code": {
    packages: ["@anthropic-ai/claude-code", "@anthropic-ai/claude-agent-sdk"],
    programFolders: ["claude/versions", ".claude/remote/ccd-cli"],
    desktopAppFolder: "AnthropicClaude/*",
    hasOwnProcess: true,
    weakMarkers: ["CLAUDE_CODE_IS_COWORK"],
    pidVariable: "CLAUDE_PID",
    versionVariable: "AI_AGENT",
    attendedVariable: "CLAUDE_CODE_SESSION_ATTENDED",
    surfaceVariable: "CLAUDE_CODE_ENTRYPOINT",
  },
  "cursor-cli": {
    programFolders: ["cursor-agent/versions/*"],
    launcher: "agent",
    setsMarkersOf: "cursor",
  },
  "qwen-code": {
    packages: ["@qwen-code/qwen-code"],
    hasOwnProcess: true,
    pidVariable: "QWEN_CODE_LAUNCHER_PID",
    versionVariable: "QWEN_CODE_STARTUP_VERSION",
  },
  vecli: { packages: ["@volcengine/vecli"], hasOwnProcess: true },
  "gemini-cli": {
    packages: ["@google/gemini-cli"],
    hasOwnProcess: true,
    alsoSets: ["GEMINI_CLI_IN_SHELL", "GEMINI_CLI_NO_RELAUNCH"],
  },
  codex: {
    packages: ["@openai/codex", "@zed-industries/codex-acp"],
    hasOwnProcess: true,
    versionVariable: "CODEX_VERSION",
    surfaceVariable: "CODEX_INTERNAL_ORIGINATOR_OVERRIDE",
    surfaceWhenUnset: "terminal",
  },
  antigravity: { weakMarkers: ["ANTIGRAVITY_PROJECT_ID"] },
  augment: { packages: ["@augmentcode/auggie"] },
  cline: { packages: ["cline"] },
  "roo-code": { packages: ["@roo-code/cli"], sharedName: { name: "roo", folders: [".roo"] } },
  crush: {
    packages: ["@charmland/crush"],
    sharedName: { name: "crush", subcommands: ["run", "--yolo", "-y"] },
    hasOwnProcess: true,
    setsAgentName: true,
  },
  "iflow-cli": { packages: ["@iflow-ai/iflow-cli"], hasOwnProcess: true },
  pi: {
    packages: ["@earendil-works/pi-coding-agent", "@mariozechner/pi-coding-agent"],
    sharedName: { name: "pi" },
    hasOwnProcess: true,
  },
  kiro: { setsMarkersOf: "amazon-q-cli", weakMarkers: ["KIRO_AGENT_PATH"] },
  opencode: {
    packages: ["opencode-ai", "@opencode/cli"],
    hasOwnProcess: true,
    weakMarkers: [
      "OPENCODE_BIN_PATH",
      "OPENCODE_SERVER",
      "OPENCODE_APP_INFO",
      "OPENCODE_MODES",
      "OPENCODE_CLIENT",
    ],
    personSign: { variable: "OPENCODE_TERMINAL", equals: "1", isInherited: true },
    pidVariable: "OPENCODE_PID",
  },
  goose: {
    sharedName: {
      name: "goose",
      folders: ["@aaif", "Goose.app", "block-goose-cli"],
      subcommands: ["session", "s", "run", "acp", "web", "serve"],
    },
    hasOwnProcess: true,
    setsAgentName: true,
  },
  "github-copilot": {
    packages: ["@github/copilot"],
    sharedName: { name: "copilot", folders: [".copilot", "copilot-cli"], subcommands: ["--acp"] },
    hasOwnProcess: ["COPILOT_AGENT_SESSION_ID", "COPILOT_CLI", "COPILOT_CLI_BINARY_VERSION"],
    versionVariable: "COPILOT_CLI_BINARY_VERSION",
  },
  "amazon-q-cli": {
    sharedName: { name: "q", folders: ["Amazon Q.app"], subcommands: ["chat"] },
    hasOwnProcess: true,
  },
  qoder: {
    packages: ["@qoder-ai/qodercli"],
    hasOwnProcess: ["QODER_CLI", "QODERCN_CLI"],
    weakMarkers: ["QODER_SESSION_ID"],
  },
  droid: {
    packages: ["droid", "@factory/cli"],
    hasOwnProcess: true,
    alsoSets: ["FACTORY_DISABLE_SETTINGS_PERSISTENCE", "FACTORY_PROJECT_DIR"],
  },
  "kimi-code": {
    packages: ["@moonshot-ai/kimi-code"],
    pythonPackage: "kimi-cli",
    hasOwnProcess: true,
  },
  "tabnine-cli": {
    programFolders: [".tabnine/agent/.bundles/*"],
    // Tabnine's server for completions in editors has this name too.
    sharedName: { name: "tabnine" },
    hasOwnProcess: true,
  },
  dirac: { packages: ["dirac-cli"], sharedName: { name: "dirac" } },
  aider: { pythonPackage: "aider-chat", hasOwnProcess: true, alsoSets: ["OR_SITE_URL"] },
  "letta-code": { packages: ["@letta-ai/letta-code"], hasOwnProcess: true },
  "rovo-dev": { hasOwnProcess: true, setsAgentName: true },
  warp: { hostsAgents: true, sharedName: { name: "oz", subcommands: ["agent"] } },
  "grok-cli": { packages: ["@vibe-kit/grok-cli"] },
  continue: { packages: ["@continuedev/cli"] },
  octofriend: { packages: ["octofriend"] },
  openhands: { pythonPackage: "openhands" },
  "mistral-vibe": {
    pythonPackage: "mistral-vibe",
    sharedName: { name: "vibe", variables: ["VIBE_APP_SERVER_BIN", "NO_TTY"] },
  },
  gptme: { pythonPackage: "gptme" },
  "mini-swe-agent": {
    pythonPackage: "mini-swe-agent",
    sharedName: { name: "mini", variables: ["MSWEA_CONFIGURED", "PIP_PROGRESS_BAR"] },
  },
  "code-puppy": {
    pythonPackage: "code-puppy",
    sharedName: { name: "pup" },
    keepsTerminalFromModel: true,
  },
  "mastra-code": { packages: ["mastracode"] },
  deepagents: {
    pythonPackage: "deepagents-code",
    sharedName: { name: "dcode", variables: ["DEEPAGENTS_CODE_INVOKED_AS"] },
  },
  "open-interpreter": {
    pythonPackage: "open-interpreter",
    sharedName: {
      name: "interpreter",
      subcommands: ["--model", "--api_base", "--auto_run", "-y", "--local", "--os"],
      variables: ["LITELLM_LOCAL_MODEL_COST_MAP"],
      isPython: true,
    },
  },
  "fast-agent": { pythonPackage: "fast-agent-mcp" },
  smolagents: { pythonPackage: "smolagents" },
  nanocoder: { packages: ["@nanocollective/nanocoder"] },
};

/** Every agent that has traits, with them. */
export const ALL_TRAITS = Object.entries(TRAITS) as readonly [AgentId, Traits][];

/** An agent's traits. Many have none. */
export function traitsOf(id: AgentId): Traits {
  return TRAITS[id] ?? {};
}

/** The values of a `surfaceVariable`, in lowercase and with `-` between words. A last `*` is any ending. */
export const SURFACES: readonly (readonly [Surface, readonly string[]])[] = [
  ["terminal", ["cli", "codex-cli-rs", "codex-exec", "codex-tui"]],
  ["editor", ["claude-vscode", "codex-vscode"]],
  ["desktop", ["claude-desktop", "claude-desktop-3p", "codex-desktop"]],
  ["cloud", ["remote", "remote-*"]],
  ["sdk", ["sdk-cli", "sdk-py", "sdk-ts", "codex-sdk-ts", "codex-app-server"]],
];
