// Generated from catalogue.ts by `deno task generate`.

/** The id of an agent in the catalogue, or `"unknown"`. Later releases add ids. */
export type AgentId =
  | "aider"
  | "amazon-q-cli"
  | "amp"
  | "antigravity"
  | "augment"
  | "bolt"
  | "claude-code"
  | "cline"
  | "code-puppy"
  | "codebuddy"
  | "codex"
  | "continue"
  | "cowork"
  | "crush"
  | "cursor"
  | "cursor-cli"
  | "deepagents"
  | "deepseek-harness"
  | "devin"
  | "dirac"
  | "droid"
  | "eve"
  | "fast-agent"
  | "firebender"
  | "fx"
  | "gemini-cli"
  | "github-copilot"
  | "gitlab-duo"
  | "goose"
  | "gptme"
  | "grok-build"
  | "grok-cli"
  | "hermes-agent"
  | "iflow-cli"
  | "jules"
  | "junie"
  | "kilo-code"
  | "kimi-code"
  | "kiro"
  | "letta-code"
  | "mastra-code"
  | "mini-swe-agent"
  | "mistral-vibe"
  | "muse-code"
  | "nanocoder"
  | "octofriend"
  | "oh-my-pi"
  | "open-interpreter"
  | "openclaw"
  | "opencode"
  | "openhands"
  | "pi"
  | "pulumi-neo"
  | "qoder"
  | "qwen-code"
  | "replit"
  | "roo-code"
  | "rovo-dev"
  | "smolagents"
  | "tabnine-cli"
  | "trae"
  | "v0"
  | "vecli"
  | "vtcode"
  | "warp"
  | "windsurf"
  | "zed"
  | "unknown";

/**
 * Every variable that detection, `detectCaller()` and `/output` read, sorted. It has shared
 * ones such as `HOME`, so to hide an agent use `withoutAgentEnv()`.
 *
 * @example
 * ```ts
 * import { AGENT_ENV_VARS } from "@sdairs/is-ai-agent";
 * import { assert } from "@std/assert";
 *
 * assert(AGENT_ENV_VARS.includes("CLAUDECODE"));
 * ```
 */
export const AGENT_ENV_VARS: readonly string[] = /* @__PURE__ */ Object.freeze([
  "AGENT",
  "AGENT_CONTEXT_OUT",
  "AGENT_DISPLAY_OUT",
  "AGENT_SESSION_ID",
  "AGENT_THREAD_ID",
  "AI_AGENT",
  "AMP_CURRENT_THREAD_ID",
  "ANTIGRAVITY_AGENT",
  "ANTIGRAVITY_PROJECT_ID",
  "AUGMENT_AGENT",
  "AUGMENT_HOOK_EVENT",
  "AWS_EXECUTION_ENV",
  "CI",
  "CLAUDECODE",
  "CLAUDE_CODE_CHILD_SESSION",
  "CLAUDE_CODE_ENTRYPOINT",
  "CLAUDE_CODE_EXECPATH",
  "CLAUDE_CODE_IS_COWORK",
  "CLAUDE_CODE_SESSION_ATTENDED",
  "CLAUDE_CODE_SESSION_ID",
  "CLAUDE_PID",
  "CLAUDE_SESSION_ID",
  "CLINE_ACTIVE",
  "CLINE_TASK_ID",
  "CLINE_WRAPPER_PATH",
  "CODEBUDDY",
  "CODEBUDDY_PROJECT_DIR",
  "CODEBUDDY_SESSION_ID",
  "CODEIUM_EDITOR_APP_ROOT",
  "CODEX_CI",
  "CODEX_INTERNAL_ORIGINATOR_OVERRIDE",
  "CODEX_MANAGED_PACKAGE_ROOT",
  "CODEX_SANDBOX",
  "CODEX_SANDBOX_NETWORK_DISABLED",
  "CODEX_SESSION_ID",
  "CODEX_THREAD_ID",
  "CODEX_VERSION",
  "CONTINUOUS_INTEGRATION",
  "COPILOT_AGENT",
  "COPILOT_AGENT_JOB_ID",
  "COPILOT_AGENT_SESSION_ID",
  "COPILOT_CLI",
  "COPILOT_CLI_BINARY_VERSION",
  "COPILOT_PLUGIN_DATA",
  "CRUSH",
  "CRUSH_SESSION_ID",
  "CURSOR_AGENT",
  "CURSOR_CONVERSATION_ID",
  "CURSOR_EXTENSION_HOST_ROLE",
  "CURSOR_SANDBOX",
  "CURSOR_TRACE_ID",
  "DEEPAGENTS_CODE_INVOKED_AS",
  "DIRAC_ACTIVE",
  "DROID_PROJECT_DIR",
  "DSH_SESSION_ID",
  "DSH_SHELL",
  "EDITOR",
  "FACTORY_DISABLE_SETTINGS_PERSISTENCE",
  "FACTORY_EXEC_TARGET_AUTONOMY",
  "FACTORY_PROJECT_DIR",
  "FIREBENDER_TERMINAL",
  "FORCE_COLOR",
  "GEMINI_CLI",
  "GEMINI_CLI_IN_SHELL",
  "GEMINI_CLI_NO_RELAUNCH",
  "GEMINI_PROJECT_DIR",
  "GEMINI_SESSION_ID",
  "GIT_PAGER",
  "GOOSE_TERMINAL",
  "GROK_PLUGIN_ROOT",
  "GROK_SESSION_ID",
  "HERMES_AGENT",
  "HERMES_SESSION_ID",
  "HOME",
  "IFLOW_CLI",
  "IS_AI_AGENT",
  "JENKINS_URL",
  "JULES_SESSION_ID",
  "JUNIE_SHIM_PATH",
  "KILO",
  "KILOCODE_VERSION",
  "KILO_PID",
  "KILO_TERMINAL",
  "KIMI_PLUGIN_ROOT",
  "KIRO_AGENT_PATH",
  "KIRO_SESSION_ID",
  "LETTA_AGENT_ID",
  "LETTA_CONVERSATION_ID",
  "LITELLM_LOCAL_MODEL_COST_MAP",
  "MSWEA_CONFIGURED",
  "NO_COLOR",
  "NO_TTY",
  "OMPCODE",
  "OPENCLAW_CLI",
  "OPENCLAW_SHELL",
  "OPENCODE",
  "OPENCODE_APP_INFO",
  "OPENCODE_BIN_PATH",
  "OPENCODE_CLIENT",
  "OPENCODE_MODES",
  "OPENCODE_PID",
  "OPENCODE_SERVER",
  "OPENCODE_SESSION_ID",
  "OPENCODE_TERMINAL",
  "OPENHANDS_SESSION_ID",
  "OR_APP_NAME",
  "OR_SITE_URL",
  "OZ_RUN_ID",
  "PAGER",
  "PIP_PROGRESS_BAR",
  "PI_CODING_AGENT",
  "PI_SESSION_ID",
  "PROMPT_COMMAND",
  "PS1",
  "QODERCN_CLI",
  "QODER_CLI",
  "QODER_HOOK_SOURCE",
  "QODER_SESSION_ID",
  "QWEN_CODE",
  "QWEN_CODE_LAUNCHER_PID",
  "QWEN_CODE_SESSION_ID",
  "QWEN_CODE_STARTUP_VERSION",
  "REPLIT_MODE",
  "REPLIT_SESSION",
  "REPL_ID",
  "ROO_ACTIVE",
  "ROO_CLI_RUNTIME",
  "ROO_CODE_TASK_ID",
  "ROVODEV_CLI",
  "SHELL",
  "TABNINE_CLI",
  "TEAMCITY_VERSION",
  "TERM",
  "TERM_PROGRAM",
  "TF_BUILD",
  "TRACEPARENT",
  "TRAE_AI_SHELL_ID",
  "USER",
  "USER_CWD",
  "VECLI_DIR",
  "VECLI_SANDBOX",
  "VIBE_APP_SERVER_BIN",
  "VISUAL",
  "VTCODE",
  "WARP_RUN_ID",
  "WINDSURF_CASCADE_TERMINAL",
  "npm_config_yes",
]);
