// The agents whose hooks are run too.

import type { HookEvent } from "../../src/hooks/mod.ts";
import { KEY, type Lab, PROMPT, type Recipe, switchedOn } from "./recipe.ts";

const BOTH_EVENTS: HookEvent[] = ["session-start", "prompt"];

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

/** Points Codex at the scripted model. */
export function codexConfig(lab: Lab): string {
  return `model = "lab-model"
        model_provider = "lab"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        projects."${lab.project}".trust_level = "trusted"
        [model_providers.lab]
        name = "lab"
        base_url = "${lab.url}/v1"
        wire_api = "responses"
        env_key = "LAB_KEY"`;
}

export const HOST_RECIPES: readonly Recipe[] = [{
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
      ".codex/config.toml": codexConfig(lab),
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
}];
