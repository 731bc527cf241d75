// The agents that only run a command.

import { codexConfig, fileCalls } from "./hosts.ts";
import { KEY, type Lab, type Launch, PROMPT, type Recipe, switchedOn } from "./recipe.ts";

/** OpenCode, and its fork Kilo. */
function openCodeLaunch(name: string, { url, mcpServers: { lab: server } }: Lab): Launch {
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
        mcp: server && { lab: { type: "local", command: [server.command, ...server.args] } },
      },
    },
    argv: [name, "run", PROMPT],
    interactive: [name],
  };
}

/** A program that uses an agent's SDK. */
function sdkScript({ home, folder }: Lab, code: string, files: Launch["files"] = {}): Launch {
  return {
    files: { ...files, "app/main.mjs": code },
    setup: [["ln", "-s", `${folder}/node_modules`, `${home}/app`]],
    argv: ["node", `${home}/app/main.mjs`],
  };
}

export const SHELL_RECIPES: readonly Recipe[] = [{
  id: "opencode",
  package: "opencode-ai",
  version: "1.19.5",
  installScript: "postinstall.mjs",
  tool: "bash",
  input: (command) => ({ command, description: "probe" }),
  typedPrefix: "!",
  launch: (lab) => openCodeLaunch("opencode", lab),
}, {
  name: "opencode-2",
  id: "opencode",
  package: "@opencode/cli",
  version: "2.2.5",
  installScript: "postinstall.mjs",
  tool: "shell",
  input: (command) => ({ command }),
  hasSession: true,
  typedPrefix: "!",
  marksTyped: true,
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
  fileCalls: (folder) => ({
    calls: [
      { name: "editor", input: { path: `${folder}/a.txt`, new_text: "one\n" } },
      { name: "read_files", input: { files: [{ path: `${folder}/a.txt` }] } },
      { name: "editor", input: { path: `${folder}/a.txt`, old_text: "one", new_text: "two" } },
    ],
    seen: ["edit a.txt one", "read a.txt", "edit a.txt two"],
  }),
  launch: ({ url, hooks }) => ({
    env: switchedOn("CLINE_", ["NO_AUTO_UPDATE", "TELEMETRY_DISABLED"]),
    files: Object.fromEntries(
      Object.entries(hooks).map(([name, text]) => [`project/.clinerules/hooks/${name}`, text]),
    ),
    setup: [["sh", "-c", "chmod -R +x .clinerules || true"], [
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
}, {
  id: "goose",
  package: "@aaif/goose-acp",
  version: "1.50.0",
  tool: "shell",
  input: (command) => ({ command }),
  isUnmarked: true,
  hasSession: true,
  hasNoShellOutput: true,
  fileCalls: fileCalls(["write", "path content"], ["tree", "path"], ["edit", "path before after"]),
  launch: ({ url, folder, hooks }) => ({
    env: { OPENAI_API_KEY: KEY, OPENAI_HOST: url },
    files: {
      ".agents/plugins/lab/plugin.json": { name: "lab", version: "1.0.0" },
      ".agents/plugins/lab/hooks/hooks.json": { hooks },
      // As a variable, GOOSE_PROVIDER would reach the detectors that we compare with.
      ".config/goose/config.yaml": {
        GOOSE_PROVIDER: "openai",
        GOOSE_MODEL: "mock",
        GOOSE_MODE: "auto",
        GOOSE_TELEMETRY_ENABLED: false,
      },
    },
    argv: [
      `${folder}/node_modules/@aaif/goose-binary-linux-x64/bin/goose`,
      "run",
      "--with-builtin",
      "developer",
      "-t",
      PROMPT,
    ],
  }),
}, {
  id: "crush",
  package: "crush",
  version: "0.46.1",
  installer: "conda-forge",
  tool: "bash",
  input: (command) => ({ command, description: "probe" }),
  isUnmarked: true,
  launch: ({ url }) => ({
    files: {
      ".config/crush/crush.json": {
        options: { disable_provider_auto_update: true, disable_metrics: true },
        providers: {
          lab: {
            type: "openai-compat",
            base_url: `${url}/v1`,
            api_key: KEY,
            models: [{
              id: "mock",
              name: "mock",
              context_window: 200000,
              default_max_tokens: 4096,
            }],
          },
        },
        models: {
          large: { provider: "lab", model: "mock" },
          small: { provider: "lab", model: "mock" },
        },
      },
    },
    argv: ["crush", "run", PROMPT],
  }),
}, {
  id: "deepseek-harness",
  package: "@deepseek-ai/dsh",
  version: "0.1.0-rc.8",
  installer: "bun",
  overrides: {
    "@deepseek-ai/cordis": "4.0.1",
    "@deepseek-ai/cordis-plugin-hmr": "1.0.16",
    "@deepseek-ai/cordis-plugin-loader": "1.0.2",
    "@deepseek-ai/cordis-plugin-include": "1.0.6",
    "@deepseek-ai/cordis-plugin-timer": "1.1.3",
  },
  tool: "bash",
  input: (command) => ({ command, description: "probe" }),
  hasSession: true,
  launch: ({ url, home }) => ({
    // Where it finds bubblewrap, its sandbox hides /tmp, and our probe with it. This puts one on PATH that fails.
    setup: [["ln", "-s", "/bin/false", `${home}/../bin/bwrap`]],
    env: { DEEPSEEK_API_KEY: KEY, DEEPSEEK_BASE_URL: `${url}/v1` },
    argv: ["dsh", "--profile", "headless", PROMPT],
  }),
}, {
  id: "grok-cli",
  package: "@vibe-kit/grok-cli",
  version: "0.0.34",
  tool: "bash",
  input: (command) => ({ command }),
  isUnmarked: true,
  launch: ({ url }) => ({
    files: {
      ".grok/user-settings.json": { apiKey: KEY, baseURL: `${url}/v1`, defaultModel: "mock" },
    },
    argv: ["grok", "-m", "mock", "-p", PROMPT],
  }),
}, {
  id: "oh-my-pi",
  package: "@oh-my-pi/pi-coding-agent",
  version: "18.2.3",
  tool: "bash",
  input: (command) => ({ command, i: "probe" }),
  launch: ({ url }) => ({
    files: {
      ".omp/agent/models.yml": {
        providers: {
          lab: {
            baseUrl: `${url}/v1`,
            api: "openai-completions",
            apiKey: KEY,
            models: [{ id: "mock", name: "mock", contextWindow: 200000, maxTokens: 4096 }],
          },
        },
      },
    },
    argv: ["omp", "-p", PROMPT, "--model", "lab/mock"],
  }),
}, {
  id: "letta-code",
  package: "@letta-ai/letta-code",
  version: "0.25.9",
  tool: "Bash",
  input: (command) => ({ command }),
  hasSession: true,
  launch: ({ url }) => ({
    setup: [["letta", "--backend", "local", "connect", "lmstudio", "--base-url", `${url}/v1`]],
    argv: [
      "letta",
      "--backend",
      "local",
      "--new-agent",
      "-m",
      "lmstudio/mock",
      "--yolo",
      "-p",
      PROMPT,
    ],
  }),
}, {
  id: "mastra-code",
  package: "mastracode",
  version: "0.32.1",
  tool: "execute_command",
  input: (command) => ({ command }),
  isUnmarked: true,
  launch: ({ url }) => ({
    env: { MASTRA_TELEMETRY_DISABLED: "1" },
    files: {
      ".local/share/mastracode/settings.json": {
        customProviders: [{ name: "lab", url: `${url}/v1`, apiKey: KEY, models: ["mock"] }],
        models: { modeDefaults: { build: "lab/mock", plan: "lab/mock", fast: "lab/mock" } },
      },
    },
    argv: ["mastracode", "--prompt", PROMPT],
  }),
}, {
  id: "nanocoder",
  package: "@nanocollective/nanocoder",
  version: "1.30.0",
  tool: "execute_bash",
  input: (command) => ({ command }),
  isUnmarked: true,
  launch: ({ url }) => ({
    files: {
      "project/agents.config.json": {
        nanocoder: {
          providers: [{ name: "lab", baseUrl: `${url}/v1`, apiKey: KEY, models: ["mock"] }],
        },
      },
    },
    // deno-fmt-ignore
    argv: ["nanocoder", "--provider", "lab", "--model", "mock", "--mode", "yolo",
      "--trust-directory", "run", PROMPT],
  }),
}, {
  name: "claude-agent-sdk",
  id: "claude-code",
  package: "@anthropic-ai/claude-agent-sdk",
  version: "0.3.358",
  tool: "Bash",
  input: (command) => ({ command }),
  hasSession: true,
  launch: (lab) => ({
    env: {
      ANTHROPIC_BASE_URL: lab.url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
    ...sdkScript(
      lab,
      `import { query } from "@anthropic-ai/claude-agent-sdk";
      const options = { allowedTools: ["Bash"], permissionMode: "default" };
      for await (const _ of query({ prompt: "${PROMPT}", options }));`,
    ),
  }),
}, {
  name: "codex-sdk",
  id: "codex",
  package: "@openai/codex-sdk",
  version: "0.169.0",
  tool: "exec_command",
  input: (cmd) => ({ cmd }),
  hasSession: true,
  launch: (lab) => ({
    env: { LAB_KEY: KEY },
    ...sdkScript(
      lab,
      `import { Codex } from "@openai/codex-sdk";
      await new Codex().startThread({ sandboxMode: "workspace-write" }).run("${PROMPT}");`,
      { ".codex/config.toml": codexConfig(lab) },
    ),
  }),
}];
