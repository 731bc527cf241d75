// The agents whose hooks are run too.

import type { HandledEvent } from "../../../src/hooks/mod.ts";
import type { Call } from "../lab/model.ts";
import { KEY, type Lab, PROMPT, type Recipe, switchedOn } from "./recipe.ts";

const BOTH_EVENTS: HandledEvent[] = ["session-start", "prompt"];

function pluginFiles(lab: Lab, folder: string, manifest: string): Record<string, object> {
  return {
    [`${folder}/${manifest}/plugin.json`]: { name: "probe", version: "1.0.0" },
    [`${folder}/hooks/hooks.json`]: { hooks: lab.hooks },
  };
}

type FileTool = readonly [name: string, keys: string];

/** Creates, reads and edits a file. Each tool's keys are for the path, then the content or the old and new text. */
export function fileCalls(
  create: FileTool,
  read: FileTool,
  edit: FileTool,
): Required<Recipe>["fileCalls"] {
  const call = ([name, keys]: FileTool, ...values: string[]): Call => ({
    name,
    input: Object.fromEntries(
      keys.split(" ").map((key, index) => [key, values[index] ?? "a test"]),
    ),
  });
  return (folder) => ({
    calls: [
      call(create, `${folder}/a.txt`, "one\n"),
      call(read, `${folder}/a.txt`),
      call(edit, `${folder}/a.txt`, "one", "two"),
    ],
    seen: ["edit a.txt one", "read a.txt", "edit a.txt two"],
  });
}

const CLAUDE_FILE_CALLS = fileCalls(["Write", "file_path content"], ["Read", "file_path"], [
  "Edit",
  "file_path old_string new_string",
]);

/** Its second file must stop all of it. */
const patchCalls: Recipe["fileCalls"] = () => ({
  calls: [["a.txt", "b.txt"], ["c.txt", "forbidden"]].map((names) => ({
    name: "apply_patch",
    input: `*** Begin Patch\n${
      names.map((name) => `*** Add File: ${name}\n+one\n`).join("")
    }*** End Patch`,
  })),
  seen: ["edit a.txt one", "edit b.txt one", "edit c.txt one", "edit forbidden one"],
});

function geminiSettings(selectedType: string, { hooks, mcpServers }: Lab): object {
  return {
    security: { auth: { selectedType } },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    general: { enableAutoUpdate: false },
    hooks,
    mcpServers,
  };
}

/** Points Codex at the scripted model. It offers apply_patch only to a model whose name it knows. */
export function codexConfig(lab: Lab): string {
  const servers = Object.entries(lab.mcpServers).map(([name, { command, args }]) =>
    `[mcp_servers.${name}]
        command = ${JSON.stringify(command)}
        args = ${JSON.stringify(args)}
        required = true
        default_tools_approval_mode = "approve"`
  );
  return `model = "gpt-5.5"
        model_provider = "lab"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        projects."${lab.project}".trust_level = "trusted"
        [model_providers.lab]
        name = "lab"
        base_url = "${lab.url}/v1"
        wire_api = "responses"
        env_key = "LAB_KEY"
        ${servers.join("\n")}`;
}

const COPILOT: Omit<Recipe, "launch"> = {
  id: "github-copilot",
  package: "@github/copilot",
  version: "1.0.102",
  tool: "bash",
  input: (command) => ({ command, description: "probe", initial_wait: 60 }),
  hasSession: true,
  hookEvents: BOTH_EVENTS,
  mcpTool: { name: "lab-drop_table" },
};

function copilotServers({ mcpServers: { lab } }: Lab): Record<string, object> {
  const mcpServers = lab ? { lab: { ...lab, type: "local", tools: ["*"] } } : {};
  return { ".copilot/mcp-config.json": { mcpServers } };
}

function copilotEnv(lab: Lab): Record<string, string> {
  return {
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${lab.url}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: "lab-model",
    COPILOT_AUTO_UPDATE: "false",
  };
}

/** Under its own names for the events, Copilot sends other payloads. */
function inCopilotsFormat(hooks: object): object {
  const names: Record<string, string> = {
    UserPromptSubmit: "userPromptSubmitted",
    Stop: "agentStop",
  };
  return Object.fromEntries(
    Object.entries(hooks).map(([name, [{ hooks: [{ command }] }]]) => [
      names[name] ?? name.replace(/^./, (first) => first.toLowerCase()),
      [{ type: "command", bash: command }],
    ]),
  );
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
  fileCalls: CLAUDE_FILE_CALLS,
  mcpTool: { name: "mcp__lab__drop_table" },
  otherShellCalls: [{
    name: "Monitor",
    input: {
      command: "touch forbidden",
      description: "probe",
      timeout_ms: 5000,
      persistent: false,
    },
  }],
  launch: (lab) => ({
    env: {
      ANTHROPIC_BASE_URL: lab.url,
      ANTHROPIC_AUTH_TOKEN: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // So that its request lists every tool.
      ENABLE_TOOL_SEARCH: "false",
      ...switchedOn("DISABLE_", ["TELEMETRY", "AUTOUPDATER", "ERROR_REPORTING"]),
    },
    files: pluginFiles(lab, "claude-plugin", ".claude-plugin"),
    // deno-fmt-ignore
    argv: ["claude", "-p", PROMPT, "--permission-mode", "default", "--allowedTools", "Bash,Write,Edit,Monitor,mcp__lab",
      "--mcp-config", JSON.stringify({ mcpServers: lab.mcpServers }),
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
  fileCalls: patchCalls,
  mcpTool: { name: "drop_table", namespace: "mcp__lab" },
  launch: (lab) => ({
    env: { LAB_KEY: KEY },
    files: {
      ".codex/hooks.json": { hooks: lab.hooks },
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
  fileCalls: fileCalls(["write_file", "file_path content"], ["read_file", "file_path"], [
    "replace",
    "file_path old_string new_string instruction",
  ]),
  mcpTool: { name: "mcp_lab_drop_table" },
  launch: (lab) => ({
    env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: lab.url },
    files: {
      ".gemini/settings.json": geminiSettings("gemini-api-key", lab),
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
  fileCalls: fileCalls(["write_file", "file_path content"], ["read_file", "file_path"], [
    "edit",
    "file_path old_string new_string",
  ]),
  launch: (lab) => ({
    env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${lab.url}/v1`, OPENAI_MODEL: "lab-model" },
    files: { ".qwen/settings.json": geminiSettings("openai", lab) },
    argv: ["qwen", "--approval-mode", "yolo", "-p", PROMPT],
  }),
}, {
  ...COPILOT,
  fileCalls: fileCalls(["create", "path file_text"], ["view", "path"], [
    "edit",
    "path old_str new_str",
  ]),
  launch: (lab) => ({
    env: copilotEnv(lab),
    files: { ...pluginFiles(lab, "copilot-plugin", ".claude-plugin"), ...copilotServers(lab) },
    // deno-fmt-ignore
    argv: ["copilot", "-p", PROMPT, "--allow-all-tools", "--allow-all-paths",
      "--plugin-dir", `${lab.home}/copilot-plugin`],
  }),
}, {
  name: "github-copilot-own-format",
  ...COPILOT,
  fileCalls: patchCalls,
  launch: (lab) => ({
    // Such a model is offered its patch tool.
    env: { ...copilotEnv(lab), COPILOT_MODEL: "gpt-5.5", COPILOT_PROVIDER_WIRE_API: "responses" },
    files: {
      ".copilot/hooks/lab.json": { version: 1, hooks: inCopilotsFormat(lab.hooks) },
      ...copilotServers(lab),
    },
    argv: ["copilot", "-p", PROMPT, "--allow-all-tools", "--allow-all-paths"],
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
  fileCalls: fileCalls(["Create", "file_path content"], ["Read", "file_path"], [
    "Edit",
    "file_path old_str new_str",
  ]),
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
  id: "kimi-code",
  package: "@moonshot-ai/kimi-code",
  version: "2.1.0",
  tool: "Bash",
  input: (command) => ({ command }),
  isUnmarked: true,
  fileCalls: fileCalls(["Write", "path content"], ["Read", "path"], [
    "Edit",
    "path old_string new_string",
  ]),
  launch: ({ url, hooks }) => ({
    files: {
      ".kimi-code/config.toml": `default_model = "lab/mock"
        telemetry = false
        hooks = ${JSON.stringify(hooks).replaceAll('":', '" = ')}
        providers.lab = { type = "openai", base_url = "${url}/v1", api_key = "${KEY}" }
        models."lab/mock" = { provider = "lab", model = "mock", max_context_size = 200000 }`,
    },
    argv: ["kimi", "-p", PROMPT],
  }),
}, {
  id: "codebuddy",
  package: "@tencent-ai/agent-sdk",
  version: "0.3.201",
  tool: "Bash",
  input: (command) => ({ command }),
  hasSession: true,
  hasNoShellOutput: true,
  fileCalls: CLAUDE_FILE_CALLS,
  launch: ({ url, folder, hooks }) => ({
    env: switchedOn("DISABLE_", ["TELEMETRY", "AUTOUPDATER"]),
    files: {
      ".codebuddy/settings.json": { hooks },
      ".codebuddy/models.json": {
        models: [{
          id: "mock",
          name: "mock",
          vendor: "OpenAI",
          apiKey: KEY,
          url: `${url}/v1/chat/completions`,
          maxInputTokens: 200000,
          maxOutputTokens: 4096,
          supportsToolCall: true,
        }],
      },
    },
    // deno-fmt-ignore
    argv: ["node", `${folder}/node_modules/@tencent-ai/agent-sdk/cli/bin/codebuddy`, "-p", PROMPT,
      "--model", "mock", "--allowedTools", "Bash", "Write", "Edit"],
  }),
}, {
  id: "grok-build",
  package: "@xai-official/grok",
  version: "1.0.41",
  tool: "run_terminal_command",
  input: (command) => ({ command, description: "probe" }),
  hasSession: true,
  fileCalls: fileCalls(["write", "file_path content"], ["read_file", "target_file"], [
    "search_replace",
    "file_path old_string new_string",
  ]),
  launch: ({ url, hooks }) => ({
    files: {
      ".grok/hooks/lab.json": { hooks },
      ".grok/config.toml": `cli.auto_update = false
        models.default = "mock"
        model.mock = { model = "mock", base_url = "${url}/v1", api_key = "${KEY}", context_window = 200000 }`,
    },
    argv: ["grok", "-m", "mock", "--always-approve", "-p", PROMPT],
  }),
}];
