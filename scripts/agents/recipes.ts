// How to make each real agent run one shell command against a local model, with no account.

import type { AgentId } from "../../mod.ts";
import type { HookEvent } from "../../src/hooks/mod.ts";

/** What a recipe may use. */
export interface Lab {
  /** The scripted model's address. */
  url: string;
  home: string;
  project: string;
  /** The `hooks` object of a manifest, with the agent's name for the prompt event. */
  hooks(promptEvent?: string): object;
}

/** How to start an agent. */
export interface Launch {
  env?: Record<string, string>;
  /** By their path in the home folder. An object is written as JSON. */
  files?: Record<string, string | object>;
  /** Commands to run first. */
  setup?: string[][];
  argv: string[];
}

/** One agent. */
export interface Recipe {
  id: AgentId;
  package: string;
  version: string;
  /** A script in the package that has to run after an install without scripts. */
  installScript?: string;
  /** The agent's shell tool, and its input for a command. */
  tool: string;
  input(command: string): object;
  /** It sets no marker, so only the process tree shows it. */
  isUnmarked?: true;
  /** It marks its shell commands, but not its hooks. */
  hasUnmarkedHooks?: true;
  /** It gives its commands a session id, and names a file in the home folder after it. */
  hasSession?: true;
  /** The events on which a hook's context must reach the model. */
  hookEvents?: HookEvent[];
  launch(lab: Lab): Launch;
}

/** What every agent is asked. */
export const PROMPT = "run the probe";
const KEY = "dummy-key";
const BOTH_EVENTS: HookEvent[] = ["session-start", "prompt"];

function switchedOn(prefix: string, names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [prefix + name, "1"]));
}

function pluginFiles(lab: Lab, folder: string, manifest: string): Record<string, object> {
  return {
    [`${folder}/${manifest}/plugin.json`]: { name: "probe", version: "1.0.0" },
    [`${folder}/hooks/hooks.json`]: { hooks: lab.hooks() },
  };
}

function geminiSettings(selectedType: string, hooks: object): object {
  return {
    security: { auth: { selectedType } },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    general: { enableAutoUpdate: false },
    hooks,
  };
}

/** OpenCode, and its fork Kilo. */
function openCodeLaunch(name: string, { url }: Lab): Launch {
  const off = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
  const lab = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${url}/v1`, apiKey: KEY },
    models: { m: { tool_call: true } },
  };
  return {
    env: {
      ...switchedOn(`${name.toUpperCase()}_DISABLE_`, off),
      KILO_TELEMETRY_LEVEL: "off",
      npm_config_offline: "true",
    },
    files: {
      [`.config/${name}/${name}.json`]: {
        autoupdate: false,
        share: "disabled",
        model: "lab/m",
        small_model: "lab/m",
        enabled_providers: ["lab"],
        permission: { bash: "allow" },
        provider: { lab },
      },
    },
    argv: [name, "run", PROMPT],
  };
}

export const RECIPES: readonly Recipe[] = [{
  id: "claude-code",
  package: "@anthropic-ai/claude-code",
  version: "2.1.358",
  installScript: "install.cjs",
  tool: "Bash",
  input: (command) => ({ command }),
  hasSession: true,
  hookEvents: BOTH_EVENTS,
  launch: (lab) => ({
    env: {
      ANTHROPIC_BASE_URL: lab.url,
      ANTHROPIC_AUTH_TOKEN: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      ...switchedOn("DISABLE_", ["TELEMETRY", "AUTOUPDATER", "ERROR_REPORTING"]),
    },
    files: pluginFiles(lab, "claude-plugin", ".claude-plugin"),
    // deno-fmt-ignore
    argv: ["claude", "-p", PROMPT, "--permission-mode", "default", "--allowedTools", "Bash",
      "--plugin-dir", `${lab.home}/claude-plugin`],
  }),
}, {
  id: "codex",
  package: "@openai/codex",
  version: "0.177.3",
  tool: "exec_command",
  input: (cmd) => ({ cmd }),
  hasUnmarkedHooks: true,
  hasSession: true,
  hookEvents: BOTH_EVENTS,
  launch: (lab) => ({
    env: { LAB_KEY: KEY },
    files: {
      ".codex/hooks.json": { hooks: lab.hooks() },
      ".codex/config.toml": `model = "lab-model"
        model_provider = "lab"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        projects."${lab.project}".trust_level = "trusted"
        [model_providers.lab]
        name = "lab"
        base_url = "${lab.url}/v1"
        wire_api = "responses"
        env_key = "LAB_KEY"`,
    },
    // Under `exec` it skips hooks that nobody has reviewed. The only one here is ours.
    argv: ["codex", "exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust", PROMPT],
  }),
}, {
  id: "gemini-cli",
  package: "@google/gemini-cli",
  version: "0.72.0",
  tool: "run_shell_command",
  input: (command) => ({ command }),
  hookEvents: BOTH_EVENTS,
  launch: (lab) => ({
    env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: lab.url },
    files: {
      ".gemini/settings.json": geminiSettings("gemini-api-key", lab.hooks("BeforeAgent")),
      ".gemini/trustedFolders.json": { [lab.project]: "TRUST_FOLDER" },
    },
    argv: ["gemini", "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", PROMPT],
  }),
}, {
  id: "qwen-code",
  package: "@qwen-code/qwen-code",
  version: "0.24.4",
  tool: "run_shell_command",
  input: (command) => ({ command, is_background: false }),
  hasSession: true,
  hookEvents: BOTH_EVENTS,
  launch: (lab) => ({
    env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${lab.url}/v1`, OPENAI_MODEL: "lab-model" },
    files: { ".qwen/settings.json": geminiSettings("openai", lab.hooks()) },
    argv: ["qwen", "--approval-mode", "yolo", "-p", PROMPT],
  }),
}, {
  id: "github-copilot",
  package: "@github/copilot",
  version: "1.0.102",
  tool: "bash",
  input: (command) => ({ command, description: "probe", initial_wait: 60 }),
  hasSession: true,
  hookEvents: BOTH_EVENTS,
  launch: (lab) => ({
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${lab.url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: "lab-model",
      COPILOT_AUTO_UPDATE: "false",
    },
    files: pluginFiles(lab, "copilot-plugin", ".claude-plugin"),
    // deno-fmt-ignore
    argv: ["copilot", "-p", PROMPT, "--allow-all-tools", "--allow-all-paths",
      "--plugin-dir", `${lab.home}/copilot-plugin`],
  }),
}, {
  id: "opencode",
  package: "opencode-ai",
  version: "1.19.5",
  installScript: "postinstall.mjs",
  tool: "bash",
  input: (command) => ({ command, description: "probe" }),
  launch: (lab) => openCodeLaunch("opencode", lab),
}, {
  id: "kilo-code",
  package: "@kilocode/cli",
  version: "7.7.7",
  tool: "bash",
  input: (command) => ({ command, description: "probe" }),
  launch: (lab) => openCodeLaunch("kilo", lab),
}, {
  id: "pi",
  package: "@earendil-works/pi-coding-agent",
  version: "1.10.0",
  tool: "bash",
  input: (command) => ({ command }),
  hasSession: true,
  launch: ({ url }) => ({
    env: switchedOn("PI_", ["OFFLINE", "SKIP_VERSION_CHECK"]),
    files: {
      ".pi/agent/models.json": {
        providers: {
          mock: {
            baseUrl: `${url}/v1`,
            api: "openai-completions",
            apiKey: KEY,
            models: [{ id: "mock" }],
          },
        },
      },
    },
    argv: ["pi", "-p", PROMPT, "--provider", "mock", "--model", "mock"],
  }),
}, {
  id: "continue",
  package: "@continuedev/cli",
  version: "1.5.47",
  tool: "Bash",
  input: (command) => ({ command }),
  isUnmarked: true,
  launch: ({ url, home }) => ({
    env: {
      CONTINUE_METRICS_ENABLED: "0",
      CONTINUE_CLI_ENABLE_TELEMETRY: "0",
      CONTINUE_CLI_AUTO_UPDATED: "true",
    },
    files: {
      // JSON is YAML too.
      ".continue/config.yaml": {
        name: "lab",
        version: "1.0.0",
        schema: "v1",
        models: [{
          name: "mock",
          provider: "openai",
          model: "mock",
          apiBase: `${url}/v1`,
          apiKey: KEY,
          roles: ["chat"],
          capabilities: ["tool_use"],
        }],
      },
    },
    argv: ["cn", "--config", `${home}/.continue/config.yaml`, "--auto", "-p", PROMPT],
  }),
}, {
  id: "cline",
  package: "cline",
  version: "3.0.76",
  installScript: "postinstall.mjs",
  tool: "run_commands",
  input: (command) => ({ commands: [command] }),
  isUnmarked: true,
  launch: ({ url }) => ({
    env: switchedOn("CLINE_", ["NO_AUTO_UPDATE", "TELEMETRY_DISABLED"]),
    setup: [[
      "cline",
      "auth",
      "-p",
      "openai-compatible",
      "-k",
      KEY,
      "-m",
      "mock",
      "-b",
      `${url}/v1`,
    ]],
    argv: ["cline", PROMPT],
  }),
}, {
  id: "droid",
  package: "droid",
  version: "0.215.0",
  installScript: "install.js",
  tool: "Execute",
  input: (command) => ({ command, summary: "probe", riskLevel: "low", riskLevelReason: "a test" }),
  // Under `exec` it fires no prompt event.
  hookEvents: ["session-start"],
  launch: (lab) => ({
    env: { FACTORY_DROID_AUTO_UPDATE_ENABLED: "false", FACTORY_OTEL_ENABLED: "false" },
    files: {
      ".factory/settings.json": {
        cloudSessionSync: false,
        customModels: [{
          model: "mock",
          displayName: "mock",
          baseUrl: `${lab.url}/v1`,
          apiKey: KEY,
          provider: "generic-chat-completion-api",
        }],
      },
      "lab/.factory-plugin/marketplace.json": {
        name: "lab",
        owner: { name: "lab" },
        plugins: [{ name: "probe", source: "./probe" }],
      },
      ...pluginFiles(lab, "lab/probe", ".factory-plugin"),
    },
    setup: [
      ["droid", "plugin", "marketplace", "add", `${lab.home}/lab`],
      ["droid", "plugin", "install", "probe@lab", "--scope", "user"],
    ],
    argv: ["droid", "exec", "--auto", "high", "-m", "custom:mock-0", PROMPT],
  }),
}, {
  id: "openclaw",
  package: "openclaw",
  version: "2026.9.6",
  installScript: "scripts/postinstall-bundled-plugins.mjs",
  tool: "exec",
  input: (command) => ({ command }),
  launch: ({ url, project }) => ({
    files: {
      ".openclaw/openclaw.json": {
        update: { checkOnStart: false },
        telemetry: { enabled: false },
        agents: { defaults: { model: { primary: "lab/m" }, workspace: project } },
        models: {
          providers: {
            lab: {
              baseUrl: `${url}/v1`,
              apiKey: KEY,
              api: "openai-completions",
              models: [{ id: "m", name: "m", contextWindow: 200000, maxTokens: 4096 }],
            },
          },
        },
      },
    },
    argv: ["openclaw", "agent", "exec", "--code-mode", "direct", PROMPT],
  }),
}];

/** Agents to run one inside the other, outer first. */
export const NESTED_PAIRS: readonly AgentId[][] = [
  ["claude-code", "github-copilot"],
  ["pi", "claude-code"],
];
