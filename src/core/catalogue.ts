// What detection knows about each agent. The code that reads these tables names no agent. What only
// `detectCaller()` needs is in ancestors/traits.ts, so that nobody else pays to load it.

import type { CatalogueEntry, McpClientEntry, ToolSign } from "./catalogue_entry.ts";
import type { AgentInfo } from "./types.ts";

/**
 * Every known agent. Markers with a rank are tried first, and then the others from the top. That is
 * the order of the Rust crate, which `deno task compare` checks.
 * catalogue_entry.ts explains the fields. After a change, run `deno task generate`.
 */
export const CATALOGUE: readonly CatalogueEntry[] = [
  // Amp, CodeBuddy and oh-my-pi mirror Claude Code's variables, so they come before it.
  {
    id: "amp",
    name: "Amp",
    markers: [{ variable: "AMP_CURRENT_THREAD_ID", evidence: "vendor" }],
    sessionVariables: ["AMP_CURRENT_THREAD_ID", "AGENT_THREAD_ID"],
    programs: ["amp"],
  },
  {
    id: "codebuddy",
    name: "CodeBuddy",
    markers: [
      { variable: "CODEBUDDY", evidence: "reported" },
      { variable: "CODEBUDDY_SESSION_ID", evidence: "captured" },
      { variable: "CODEBUDDY_PROJECT_DIR", evidence: "captured" },
    ],
    sessionVariables: ["CODEBUDDY_SESSION_ID", "CLAUDE_SESSION_ID"],
    programs: ["codebuddy"],
  },
  {
    id: "oh-my-pi",
    name: "oh-my-pi",
    aliases: ["omp"],
    markers: [{ variable: "OMPCODE", equals: "1", evidence: "captured" }],
    programs: ["omp"],
  },
  {
    id: "claude-code",
    name: "Claude Code",
    aliases: ["claude", "claudecode"],
    markers: [
      { variable: "CLAUDE_CODE_IS_COWORK", evidence: "reported" },
      { variable: "CLAUDE_CODE_CHILD_SESSION", equals: "1", evidence: "captured" },
      { variable: "CLAUDECODE", evidence: "captured" },
      { variable: "CLAUDE_CODE_ENTRYPOINT", evidence: "captured" },
      { variable: "CLAUDE_CODE_SESSION_ID", evidence: "captured" },
      { variable: "CLAUDE_CODE_EXECPATH", evidence: "captured" },
    ],
    becomes: { id: "cowork", variable: "CLAUDE_CODE_IS_COWORK" },
    sessionVariables: ["CLAUDE_CODE_SESSION_ID"],
    programs: ["claude"],
  },
  { id: "cowork", name: "Claude Cowork", sessionVariables: ["CLAUDE_CODE_SESSION_ID"] },
  // People in Cursor's terminal get the trace id too; only its agent gets that pager.
  {
    id: "cursor",
    name: "Cursor",
    markers: [
      { variable: "CURSOR_AGENT", evidence: "reported" },
      {
        variable: "CURSOR_TRACE_ID",
        and: [{ variable: "PAGER", equals: "head -n 10000 | cat" }],
        rank: 2,
        evidence: "reported",
      },
    ],
    sessionVariables: ["CURSOR_TRACE_ID", "CURSOR_CONVERSATION_ID"],
  },
  {
    id: "cursor-cli",
    name: "Cursor CLI",
    markers: [
      { variable: "CURSOR_SANDBOX", evidence: "reported" },
      {
        variable: "CURSOR_EXTENSION_HOST_ROLE",
        equals: "agent-exec",
        trimmed: true,
        rank: 1,
        evidence: "reported",
      },
    ],
    sessionVariables: ["CURSOR_TRACE_ID", "CURSOR_CONVERSATION_ID"],
    programs: ["cursor-agent"],
  },
  // Qwen Code and veCLI are forks of Gemini CLI, so they come before it.
  {
    id: "qwen-code",
    name: "Qwen Code",
    aliases: ["qwen", "qwencode"],
    markers: [
      { variable: "QWEN_CODE", evidence: "captured" },
      { variable: "QWEN_CODE_SESSION_ID", notBlank: true, evidence: "captured" },
    ],
    sessionVariables: ["QWEN_CODE_SESSION_ID"],
    programs: ["qwen"],
  },
  {
    id: "vecli",
    name: "veCLI",
    markers: [
      { variable: "VECLI_SANDBOX", evidence: "reported" },
      { variable: "VECLI_DIR", evidence: "reported" },
    ],
    programs: ["vecli"],
  },
  {
    id: "gemini-cli",
    name: "Gemini CLI",
    aliases: ["gemini"],
    markers: [
      { variable: "GEMINI_CLI", evidence: "captured" },
      {
        variable: "GEMINI_SESSION_ID",
        notBlank: true,
        and: [{ variable: "GEMINI_PROJECT_DIR", notBlank: true }],
        evidence: "captured",
      },
    ],
    sessionVariables: ["GEMINI_SESSION_ID"],
    programs: ["gemini"],
  },
  // CODEX_SESSION_ID is the root that all threads share, so it is no session id.
  {
    id: "codex",
    name: "OpenAI Codex",
    markers: [
      { variable: "CODEX_THREAD_ID", evidence: "captured" },
      { variable: "CODEX_SANDBOX", evidence: "reported" },
      { variable: "CODEX_SANDBOX_NETWORK_DISABLED", evidence: "captured" },
      { variable: "CODEX_CI", evidence: "captured" },
      { variable: "CODEX_SESSION_ID", notBlank: true, evidence: "captured" },
    ],
    sessionVariables: ["CODEX_THREAD_ID"],
    programs: ["codex", "codex-linux-sandbox", "codex-acp"],
  },
  {
    id: "antigravity",
    name: "Antigravity",
    markers: [
      { variable: "ANTIGRAVITY_AGENT", evidence: "reported" },
      { variable: "ANTIGRAVITY_PROJECT_ID", evidence: "reported" },
    ],
    programs: ["agy"],
  },
  {
    id: "augment",
    name: "Augment",
    aliases: ["augment-cli", "auggie"],
    markers: [
      { variable: "AUGMENT_AGENT", evidence: "vendor" },
      { variable: "AUGMENT_HOOK_EVENT", notBlank: true, evidence: "vendor" },
    ],
    programs: ["auggie"],
  },
  {
    id: "cline",
    name: "Cline",
    markers: [
      { variable: "CLINE_ACTIVE", evidence: "vendor" },
      { variable: "CLINE_TASK_ID", evidence: "reported" },
    ],
    sessionVariables: ["CLINE_TASK_ID"],
    programs: ["cline"],
  },
  {
    id: "roo-code",
    name: "Roo Code",
    aliases: ["roo", "roocode"],
    markers: [
      { variable: "ROO_CODE_TASK_ID", evidence: "reported" },
      { variable: "ROO_ACTIVE", equals: "true", evidence: "vendor" },
      { variable: "ROO_CLI_RUNTIME", equals: "1", evidence: "vendor" },
    ],
    sessionVariables: ["ROO_CODE_TASK_ID"],
    programs: ["roo"],
  },
  {
    id: "crush",
    name: "Crush",
    markers: [{ variable: "CRUSH", evidence: "vendor" }],
    programs: ["crush"],
    sessionVariables: ["CRUSH_SESSION_ID"],
  },
  {
    id: "iflow-cli",
    name: "iFlow CLI",
    aliases: ["iflow"],
    markers: [{ variable: "IFLOW_CLI", evidence: "reported" }],
    programs: ["iflow"],
  },
  {
    id: "grok-build",
    name: "Grok Build",
    markers: [
      { variable: "GROK_SESSION_ID", notBlank: true, evidence: "captured" },
      { variable: "GROK_PLUGIN_ROOT", notBlank: true, evidence: "vendor" },
    ],
    sessionVariables: ["GROK_SESSION_ID"],
    programs: ["grok"],
  },
  {
    id: "warp",
    name: "Warp",
    aliases: ["oz"],
    markers: [
      { variable: "OZ_RUN_ID", evidence: "vendor" },
      { variable: "WARP_RUN_ID", notBlank: true, evidence: "vendor" },
    ],
    sessionVariables: ["OZ_RUN_ID", "WARP_RUN_ID"],
    programs: ["oz"],
  },
  {
    id: "pi",
    name: "Pi",
    markers: [
      { variable: "PI_CODING_AGENT", evidence: "captured" },
      { variable: "PI_SESSION_ID", notBlank: true, evidence: "captured" },
    ],
    sessionVariables: ["PI_SESSION_ID"],
    programs: ["pi"],
  },
  {
    id: "kiro",
    name: "Kiro",
    aliases: ["kiro-cli"],
    markers: [
      { variable: "KIRO_AGENT_PATH", evidence: "reported" },
      {
        variable: "AGENT_CONTEXT_OUT",
        and: [{ variable: "AGENT_DISPLAY_OUT" }],
        rank: 4,
        evidence: "reported",
      },
      { variable: "KIRO_SESSION_ID", notBlank: true, evidence: "reported" },
    ],
    sessionVariables: ["KIRO_SESSION_ID"],
    programs: ["kiro-cli", "kiro-cli-chat"],
  },
  {
    id: "amazon-q-cli",
    name: "Amazon Q Developer CLI",
    aliases: ["amazonq", "amazon-q"],
    markers: [{
      variable: "AWS_EXECUTION_ENV",
      contains: "AmazonQ-For-CLI",
      rank: 3,
      shared: true,
      evidence: "reported",
    }],
    programs: ["q", "qchat"],
  },
  {
    id: "openhands",
    name: "OpenHands",
    markers: [
      { variable: "PS1", contains: "###PS1JSON###", rank: 5, shared: true, evidence: "captured" },
      {
        variable: "PROMPT_COMMAND",
        contains: "###PS1JSON###",
        rank: 5,
        shared: true,
        evidence: "captured",
      },
    ],
    sessionVariables: ["OPENHANDS_SESSION_ID"],
    programs: ["openhands", "openhands-acp", "openhands_cli"],
  },
  {
    id: "firebender",
    name: "Firebender",
    markers: [{ variable: "FIREBENDER_TERMINAL", evidence: "reported" }],
  },
  // A fork of OpenCode, so it comes before it.
  {
    id: "kilo-code",
    name: "Kilo Code",
    aliases: ["kilo", "kilocode"],
    markers: [{ variable: "KILO", equals: "1", evidence: "captured" }],
    programs: ["kilo", "kilocode"],
  },
  {
    id: "opencode",
    name: "OpenCode",
    aliases: ["open-code"],
    markers: [
      { variable: "OPENCODE", evidence: "captured" },
      { variable: "OPENCODE_PID", evidence: "captured" },
      { variable: "OPENCODE_BIN_PATH", evidence: "reported" },
      { variable: "OPENCODE_SERVER", evidence: "reported" },
      { variable: "OPENCODE_APP_INFO", evidence: "reported" },
      { variable: "OPENCODE_MODES", evidence: "reported" },
      { variable: "OPENCODE_CLIENT", evidence: "reported" },
    ],
    sessionVariables: ["OPENCODE_SESSION_ID"],
    programs: ["opencode", "opencode2"],
  },
  {
    id: "trae",
    name: "TRAE AI",
    markers: [{ variable: "TRAE_AI_SHELL_ID", evidence: "reported" }],
  },
  {
    id: "goose",
    name: "Goose",
    markers: [{ variable: "GOOSE_TERMINAL", evidence: "reported" }],
    programs: ["goose", "goosed"],
    // This is not a marker, since Goose's shell integration gives it to people too.
    sessionVariables: ["AGENT_SESSION_ID"],
  },
  {
    id: "github-copilot",
    name: "GitHub Copilot",
    aliases: ["github-copilot-cli", "copilot", "copilot-cli"],
    markers: [
      { variable: "COPILOT_AGENT_SESSION_ID", evidence: "captured" },
      { variable: "COPILOT_AGENT", evidence: "captured" },
      { variable: "COPILOT_CLI", evidence: "captured" },
      { variable: "COPILOT_AGENT_JOB_ID", evidence: "reported" },
      { variable: "COPILOT_PLUGIN_DATA", notBlank: true, evidence: "captured" },
    ],
    sessionVariables: ["COPILOT_AGENT_SESSION_ID", "COPILOT_AGENT_JOB_ID"],
    programs: ["copilot", "copilot-runtime"],
  },
  {
    id: "deepseek-harness",
    name: "DeepSeek Harness",
    aliases: ["dsh"],
    markers: [{ variable: "DSH_SHELL", equals: "1", evidence: "captured" }],
    sessionVariables: ["DSH_SESSION_ID"],
    programs: ["dsh"],
  },
  {
    id: "hermes-agent",
    name: "Hermes Agent",
    aliases: ["hermes"],
    markers: [
      { variable: "HERMES_AGENT", equals: "true", evidence: "vendor" },
      { variable: "HERMES_SESSION_ID", notBlank: true, evidence: "captured" },
    ],
    sessionVariables: ["HERMES_SESSION_ID"],
    programs: ["hermes", "hermes-agent", "hermes-acp", "hermes_cli"],
  },
  {
    id: "openclaw",
    name: "OpenClaw",
    markers: [{ variable: "OPENCLAW_SHELL", equals: "exec", evidence: "captured" }],
    programs: ["openclaw", "openclaw-agent", "openclaw-gateway", "openclaw-tui"],
  },
  {
    id: "junie",
    name: "Junie",
    markers: [{ variable: "JUNIE_SHIM_PATH", notBlank: true, evidence: "vendor" }],
    programs: ["junie"],
  },
  {
    id: "vtcode",
    name: "VTCode",
    markers: [{ variable: "VTCODE", equals: "1", evidence: "vendor" }],
    programs: ["vtcode"],
  },
  // The rest are not in the Rust crate, or have no marker there.
  {
    id: "qoder",
    name: "Qoder",
    markers: [
      { variable: "QODER_CLI", equals: "1", evidence: "captured" },
      { variable: "QODERCN_CLI", equals: "1", evidence: "vendor" },
      { variable: "QODER_HOOK_SOURCE", notBlank: true, evidence: "vendor" },
      { variable: "QODER_SESSION_ID", notBlank: true, evidence: "reported" },
    ],
    sessionVariables: ["QODER_SESSION_ID"],
    programs: ["qodercli"],
  },
  {
    id: "droid",
    name: "Factory Droid",
    markers: [
      { variable: "DROID_PROJECT_DIR", notBlank: true, evidence: "captured" },
      { variable: "FACTORY_EXEC_TARGET_AUTONOMY", notBlank: true, evidence: "captured" },
    ],
    programs: ["droid"],
  },
  {
    id: "kimi-code",
    name: "Kimi Code",
    aliases: ["kimi"],
    markers: [{ variable: "KIMI_PLUGIN_ROOT", notBlank: true, evidence: "vendor" }],
    programs: ["kimi", "kimi-code"],
  },
  {
    id: "windsurf",
    name: "Windsurf",
    markers: [{ variable: "WINDSURF_CASCADE_TERMINAL", equals: "1", evidence: "reported" }],
  },
  {
    id: "tabnine-cli",
    name: "Tabnine CLI",
    aliases: ["tabnine"],
    markers: [{ variable: "TABNINE_CLI", equals: "1", evidence: "vendor" }],
    programs: ["tabnine"],
  },
  {
    id: "dirac",
    name: "Dirac",
    markers: [{ variable: "DIRAC_ACTIVE", equals: "true", evidence: "vendor" }],
    programs: ["dirac"],
  },
  {
    id: "jules",
    name: "Jules",
    markers: [
      {
        variable: "JULES_SESSION_ID",
        notBlank: true,
        and: [{ variable: "HOME", equals: "/home/jules" }],
        evidence: "reported",
      },
      {
        variable: "USER",
        equals: "swebot",
        and: [{ variable: "HOME", equals: "/home/jules" }],
        shared: true,
        evidence: "reported",
      },
    ],
    sessionVariables: ["JULES_SESSION_ID"],
  },
  {
    id: "aider",
    name: "Aider",
    markers: [{ variable: "OR_APP_NAME", equals: "Aider", shared: true, evidence: "captured" }],
    programs: ["aider"],
  },
  // The id alone is a person's setting.
  {
    id: "letta-code",
    name: "Letta Code",
    markers: [{
      variable: "LETTA_AGENT_ID",
      notBlank: true,
      and: [{ variable: "USER_CWD", notBlank: true }],
      evidence: "captured",
    }],
    sessionVariables: ["LETTA_CONVERSATION_ID"],
    programs: ["letta"],
  },
  {
    id: "rovo-dev",
    name: "Rovo Dev",
    aliases: ["rovodev-cli"],
    markers: [{ variable: "ROVODEV_CLI", equals: "1", evidence: "reported" }],
    programs: ["rovo"],
  },
  // REPL_ID is in every Replit shell, so it is no marker.
  {
    id: "replit",
    name: "Replit",
    markers: [{
      variable: "REPLIT_SESSION",
      startsWith: "agent-",
      shared: true,
      evidence: "reported",
    }],
  },
  { id: "devin", name: "Devin", file: "/opt/.devin", programs: ["devin"] },
  { id: "grok-cli", name: "Grok CLI", aliases: ["grok"] },
  { id: "v0", name: "v0" },
  { id: "fx", name: "fx" },
  { id: "eve", name: "eve" },
  { id: "pulumi-neo", name: "Pulumi Neo", aliases: ["neo"] },
  { id: "gitlab-duo", name: "GitLab Duo", aliases: ["gitlab-lsp"] },
  { id: "continue", name: "Continue", programs: ["cn"] },
  { id: "octofriend", name: "Octofriend", programs: ["octofriend"] },
  {
    id: "mistral-vibe",
    name: "Mistral Vibe",
    programs: ["vibe", "vibe-app-server", "vibe-rs", "vibe-acp"],
  },
  { id: "gptme", name: "gptme", programs: ["gptme", "gptme-acp", "gptme-server", "gptme-tui"] },
  {
    id: "mini-swe-agent",
    name: "mini-swe-agent",
    programs: ["mini", "mini-swe-agent", "mini-extra", "minisweagent"],
  },
  { id: "code-puppy", name: "Code Puppy", programs: ["code-puppy", "code_puppy", "pup"] },
  { id: "muse-code", name: "Muse Code", programs: ["muse-bin"] },
  { id: "mastra-code", name: "Mastra Code", programs: ["mastracode"] },
  {
    id: "nanocoder",
    name: "Nanocoder",
    programs: ["nanocoder"],
  },
  {
    id: "deepagents",
    name: "Deep Agents Code",
    programs: ["dcode", "deepagents-code", "deepagents_code"],
  },
  { id: "open-interpreter", name: "Open Interpreter", programs: ["interpreter"] },
  {
    id: "fast-agent",
    name: "fast-agent",
    programs: ["fast-agent", "fast-agent-acp", "fast-agent-mcp"],
  },
  { id: "smolagents", name: "smolagents", programs: ["smolagent"] },
  { id: "zed", name: "Zed" },
  { id: "bolt", name: "Bolt.new" },
];

// Every importer shares the list, so it is frozen. This is one function because Bun stops for
// 0.5 ms to compile a helper that is called this often.
function listAgents(): readonly AgentInfo[] {
  const { freeze } = Object;
  const none = freeze([]);
  const agents: AgentInfo[] = [];
  for (const entry of CATALOGUE) {
    const { markers = none } = entry;
    for (const marker of markers) {
      if (marker.and) freeze(marker.and).forEach(freeze);
      freeze(marker);
    }
    agents.push(freeze({
      id: entry.id,
      name: entry.name,
      aliases: freeze(entry.aliases ?? none),
      markers: freeze(markers),
      file: entry.file ?? null,
      sessionVariables: freeze(entry.sessionVariables ?? none),
      programs: freeze(entry.programs ?? none),
    }));
  }
  return freeze(agents);
}

/**
 * Every known agent, in the order that markers are tried after those with a `rank`.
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

// `detect()` never reads the next two tables. They are functions so that an import does not build them.

/** Tools that have an agent, but where a person may be typing. Tried in order, if no agent is detected. */
// deno-fmt-ignore
export const places = (): readonly ToolSign[] => [
  // An agent's terminal turns pagers off, but so can a person's shell profile.
  { id: "github-copilot", type: "hybrid", variable: "TERM_PROGRAM", equals: "vscode",
    and: [{ variable: "GIT_PAGER", equals: "cat" }] },
  { id: "zed", type: "hybrid", variable: "TERM_PROGRAM", equals: "zed",
    and: [{ variable: "PAGER", equals: "cat" }] },
  { id: "zed", type: "hybrid", variable: "TERM_PROGRAM", equals: "zed",
    and: [{ variable: "PAGER", equals: "" }, { variable: "GIT_PAGER", equals: "cat" }] },
  { id: "bolt", type: "hybrid", variable: "SHELL", equals: "/bin/jsh",
    and: [{ variable: "npm_config_yes" }] },
  { id: "replit", type: "hybrid", variable: "REPL_ID",
    and: [{ variable: "REPLIT_MODE", equals: "assistant" }] },
  // Their launchers set these two for everything below them.
  { id: "cline", type: "hybrid", variable: "CLINE_WRAPPER_PATH" },
  { id: "codex", type: "hybrid", variable: "CODEX_MANAGED_PACKAGE_ROOT" },
  { id: "warp", type: "hybrid", variable: "TERM_PROGRAM", equals: "WarpTerminal" },
  { id: "openclaw", type: "interactive", variable: "OPENCLAW_SHELL", equals: "tui-local" },
  { id: "deepseek-harness", type: "interactive", variable: "DSH_SESSION_ID", notBlank: true },
  { id: "cursor", type: "interactive", variable: "CURSOR_TRACE_ID" },
  { id: "windsurf", type: "interactive", variable: "CODEIUM_EDITOR_APP_ROOT" },
  { id: "kiro", type: "interactive", variable: "TERM_PROGRAM", equals: "kiro" },
  { id: "zed", type: "interactive", variable: "TERM_PROGRAM", equals: "zed" },
  { id: "bolt", type: "interactive", variable: "SHELL", equals: "/bin/jsh" },
  { id: "replit", type: "interactive", variable: "REPL_ID" },
];

/** The names that agents give in an MCP handshake. A last `*` is any ending. */
// deno-fmt-ignore
export const mcpClients = (): readonly McpClientEntry[] => [
  { name: "claude-code", id: "claude-code", evidence: "captured" },
  { name: "codex-mcp-client", id: "codex", evidence: "captured" },
  { name: "gemini-cli-mcp-client", id: "gemini-cli", evidence: "captured" },
  { name: "copilot-cli", id: "github-copilot", evidence: "captured" },
  { name: "opencode", id: "opencode", evidence: "captured" },
  // The ending is the name of the server.
  { name: "qwen-cli-mcp-client-*", id: "qwen-code", evidence: "captured", hasOtherVersion: true },
  // VS Code sends the name and version of its edition.
  { name: "code-server", id: "github-copilot", evidence: "captured", hasOtherVersion: true },
  { name: "Visual Studio Code", id: "github-copilot", evidence: "reported", hasOtherVersion: true },
  { name: "Visual Studio Code - *", id: "github-copilot", evidence: "reported", hasOtherVersion: true },
  { name: "amp-mcp-client", id: "amp", evidence: "reported" },
  { name: "antigravity-client", id: "antigravity", evidence: "reported" },
  { name: "Cline", id: "cline", evidence: "reported" },
  { name: "Codex", id: "codex", evidence: "reported" },
  { name: "continue-cli-client", id: "continue", evidence: "reported" },
  { name: "crush", id: "crush", evidence: "reported" },
  { name: "Cursor", id: "cursor", evidence: "reported" },
  { name: "cursor-vscode", id: "cursor", evidence: "reported" },
  { name: "factory-cli", id: "droid", evidence: "reported" },
  { name: "github-copilot-developer", id: "github-copilot", evidence: "reported" },
  { name: "goose", id: "goose", evidence: "reported" },
  { name: "goose-cli", id: "goose", evidence: "reported" },
  { name: "goose-desktop", id: "goose", evidence: "reported" },
  { name: "Kilo-Code", id: "kilo-code", evidence: "reported" },
  { name: "Q-DEV-CLI", id: "amazon-q-cli", evidence: "reported" },
  { name: "Roo-Code", id: "roo-code", evidence: "reported" },
  { name: "Windsurf", id: "windsurf", evidence: "reported" },
  { name: "windsurf-client", id: "windsurf", evidence: "reported" },
  { name: "Zed", id: "zed", evidence: "reported" },
];
