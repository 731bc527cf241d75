// Every host, one entry each. host_entry.ts explains the fields. After a change, run `deno task generate`.

import { requireChoice } from "../util/checks.ts";
import { sessionIdOf } from "./fields.ts";
import type { HandledEvent, HostEntry, HostId, Payload, Sign } from "./host_entry.ts";

const CLAUDE_EVENTS: HostEntry["events"] = {
  "session-start": ["SessionStart"],
  prompt: ["UserPromptSubmit"],
  "subagent-start": ["SubagentStart"],
  "before-tool": ["PreToolUse"],
  "after-tool": ["PostToolUse"],
  stop: ["Stop"],
  "session-end": ["SessionEnd"],
};
const { "subagent-start": _, ...WITHOUT_SUBAGENTS } = CLAUDE_EVENTS;
const { "session-end": __, ...WITHOUT_END } = CLAUDE_EVENTS;
const CLAUDE_TOOLS: HostEntry["tools"] = {
  shell: ["Bash", "PowerShell"],
  read: ["Read"],
  edit: ["Edit", "Write", "MultiEdit", "NotebookEdit"],
  mcp: "mcp__",
};
const CLAUDE_FOLDERS: HostEntry["folders"] = [
  { variable: "CLAUDE_PLUGIN_DATA", isData: true },
  { variable: "CLAUDE_CONFIG_DIR" },
  { name: ".claude" },
];
const NESTED_AT_START = { "session-start": "nested", prompt: "nested" } as const;
const NESTED = {
  ...NESTED_AT_START,
  "subagent-start": "nested",
  "before-tool": "nested",
  "after-tool": "nested",
} as const;
const ALL_SEEN: HostEntry["seen"] = [
  "session-start",
  "prompt",
  "before-tool",
  "deny",
  "after-tool",
  "resume",
  "session-end",
];
const CHINESE_QODER = { variable: "QODER_SITE", equals: "CN" };

function isThisSession(value: string, input: Payload): boolean {
  return value === sessionIdOf(input);
}

function hookVariables(...names: string[]): Sign[] {
  return names.map((variable) => ({ trust: "hook-variable", variable }));
}

function isVsCodePluginPath(path: string): boolean {
  const segments = path.split(/[\\/]/);
  const editor = segments.findIndex((name) => name === ".vscode" || name === ".vscode-insiders");
  return segments.includes("agentPlugins") ||
    (editor >= 0 && segments.includes("agent-plugins", editor));
}

/** Among signs of equal trust, the earlier host wins. */
export const HOSTS: Readonly<Record<HostId, HostEntry>> = {
  "claude-code": {
    name: "Claude Code",
    signs: [
      { trust: "mirrored-session", variable: "CLAUDE_CODE_SESSION_ID", test: isThisSession },
      // It is the answer when nothing else is, so these only give it a signal.
      { trust: "mirrored", variable: "CLAUDE_PLUGIN_ROOT" },
      { trust: "mirrored", variable: "CLAUDECODE" },
    ],
    folders: CLAUDE_FOLDERS,
    events: CLAUDE_EVENTS,
    // It reports a background task's end as a prompt.
    typedText: (prompt) => prompt?.startsWith("<task-notification>") ? null : prompt,
    tools: CLAUDE_TOOLS,
    context: NESTED,
    deny: "nested",
    resume: "block",
    showsMessage: true,
    manifest: "groups",
    seen: ALL_SEEN,
    source: "vendor",
  },
  "grok-build": {
    name: "Grok Build",
    signs: [
      { trust: "payload", field: "workspaceRoot", test: (_, input) => !!input.hookEventName },
      ...hookVariables("GROK_HOOK_EVENT"),
    ],
    folders: [{ variable: "GROK_PLUGIN_DATA", isData: true }, { variable: "GROK_HOME" }, {
      name: ".grok",
    }],
    events: CLAUDE_EVENTS,
    // It fires Stop once more as it shuts down.
    isFalseStop: (input) => !!input.reason && input.reason !== "end_turn",
    typedText: (prompt) => prompt?.replace(/^<user_query>\n?([^]*?)\n?<\/user_query>\s*$/, "$1"),
    tools: {
      shell: ["run_terminal_command"],
      read: ["read_file"],
      edit: ["search_replace", "write"],
    },
    context: { "before-tool": "nested", "after-tool": "nested" },
    deny: "decision",
    resume: "block",
    showsMessage: false,
    manifest: "groups",
    seen: ["before-tool", "deny", "after-tool", "resume", "session-end"],
    source: "vendor",
  },
  "github-copilot": {
    name: "GitHub Copilot",
    signs: [
      {
        trust: "payload-hint",
        field: "sessionId",
        test: (_, input) => typeof input.timestamp === "number",
      },
      ...hookVariables("COPILOT_PLUGIN_DATA", "COPILOT_PLUGIN_ROOT"),
      { trust: "shell-variable", variable: "COPILOT_CLI" },
    ],
    folders: [{ variable: "COPILOT_PLUGIN_DATA", isData: true }, { variable: "COPILOT_HOME" }, {
      name: ".copilot",
    }],
    // A manifest gets Claude Code's names, since under its own a payload does not say which event it is.
    events: {
      ...CLAUDE_EVENTS,
      prompt: ["UserPromptSubmit", "userPromptSubmitted"],
      stop: ["Stop", "agentStop"],
    },
    eventByFields(input): HandledEvent | undefined {
      if (input.source) return "session-start";
      // The end of a subagent has its name too.
      if (input.agentName) return input.stopReason ? undefined : "subagent-start";
      if (input.transformedPrompt !== undefined || input.error) return undefined;
      if (input.toolName) return input.toolResult ? "after-tool" : "before-tool";
      if (typeof input.prompt === "string") return "prompt";
      return input.stopReason ? "stop" : input.reason ? "session-end" : undefined;
    },
    tools: {
      shell: ["bash", "powershell", "Bash"],
      read: ["view", "Read"],
      edit: ["create", "edit", "apply_patch", "str_replace_editor", "Write", "Edit"],
    },
    context: {
      "session-start": "flat",
      prompt: "flat",
      "subagent-start": "flat",
      "before-tool": "flat",
      "after-tool": "flat",
    },
    deny: "flat",
    resume: "block",
    showsMessage: false,
    manifest: "groups",
    seen: ALL_SEEN,
    source: "vendor",
  },
  "vscode-copilot": {
    name: "GitHub Copilot in VS Code",
    signs: [
      { trust: "plugin-path", variable: "CLAUDE_PLUGIN_ROOT", test: isVsCodePluginPath },
      { trust: "plugin-path", variable: "PLUGIN_ROOT", test: isVsCodePluginPath },
      // Gemini CLI, Qwen Code and Copilot send one too.
      {
        trust: "common-field",
        field: "timestamp",
        test: (_, input) => typeof input.timestamp === "string",
      },
    ],
    folders: CLAUDE_FOLDERS,
    events: WITHOUT_END,
    tools: {
      shell: ["run_in_terminal"],
      read: ["read_file"],
      edit: [
        "create_file",
        "replace_string_in_file",
        "multi_replace_string_in_file",
        "insert_edit_into_file",
        "edit_notebook_file",
        "apply_patch",
      ],
      mcp: "mcp_",
    },
    context: {
      ...NESTED,
      "session-start": "nested+flat",
      prompt: "nested+flat",
      "subagent-start": "nested+flat",
    },
    deny: "nested",
    resume: "nested",
    showsMessage: true,
    manifest: "groups",
    seen: [],
    source: "vendor",
  },
  codebuddy: {
    name: "CodeBuddy",
    signs: [
      { trust: "session", variable: "CODEBUDDY_SESSION_ID", test: isThisSession },
      ...hookVariables("CODEBUDDY_PLUGIN_ROOT"),
      // Its shell commands get this one too.
      { trust: "inherited", variable: "CODEBUDDY_PROJECT_DIR" },
    ],
    folders: [{ variable: "CODEBUDDY_PLUGIN_DATA", isData: true }, {
      variable: "CODEBUDDY_CONFIG_DIR",
    }, { name: ".codebuddy" }],
    events: CLAUDE_EVENTS,
    tools: CLAUDE_TOOLS,
    context: { ...NESTED_AT_START, "after-tool": "nested" },
    deny: "nested",
    // Run headless, it ends whatever a stop hook answers.
    showsMessage: true,
    manifest: "groups",
    seen: ["session-start", "prompt", "deny", "after-tool"],
    source: "reported",
  },
  codex: {
    name: "OpenAI Codex",
    signs: [
      { trust: "payload-hint", field: "turn_id", test: (_, input) => !!input.model },
      {
        trust: "payload-hint",
        field: "transcript_path",
        test: (path) => !!path.split("\\").pop()?.split("/").pop()?.startsWith("rollout-"),
      },
      { trust: "inherited", variable: "PLUGIN_DATA" },
    ],
    folders: [{ variable: "PLUGIN_DATA", isData: true }, { variable: "CODEX_HOME" }, {
      name: ".codex",
    }],
    events: CLAUDE_EVENTS,
    tools: { shell: ["Bash"], read: ["view_image"], edit: ["apply_patch"], mcp: "mcp__" },
    // It fails a hook for an unknown key, so shapes cannot be mixed to suit all hosts at once.
    context: NESTED,
    deny: "nested",
    resume: "block",
    showsMessage: true,
    manifest: "groups",
    seen: ALL_SEEN,
    source: "vendor",
  },
  qoder: {
    name: "Qoder",
    signs: [
      ...hookVariables("QODER_HOOK_SOURCE", "QODER_PLUGIN_ROOT", "QODER_PROJECT_DIR"),
      { trust: "inherited", variable: "QODER_SESSION_ID" },
    ],
    folders: [
      { variable: "QODER_PLUGIN_DATA", isData: true },
      { variable: "QODERCN_CONFIG_DIR", when: CHINESE_QODER, isSuccessor: true },
      { name: ".qoder-cn", when: CHINESE_QODER, isSuccessor: true },
      { variable: "QODER_CONFIG_DIR" },
      { name: ".qoder" },
    ],
    events: CLAUDE_EVENTS,
    tools: CLAUDE_TOOLS,
    context: { ...NESTED_AT_START, "subagent-start": "nested" },
    showsMessage: true,
    manifest: "groups",
    seen: [],
    source: "reported",
  },
  droid: {
    name: "Factory Droid",
    signs: hookVariables("DROID_PROJECT_DIR", "FACTORY_PROJECT_DIR"),
    folders: [{ variable: "FACTORY_HOME_OVERRIDE", name: ".factory", isSuccessor: true }, {
      name: ".factory",
    }],
    events: WITHOUT_SUBAGENTS,
    tools: {
      shell: ["Execute"],
      read: ["Read"],
      edit: ["Create", "Edit", "MultiEdit", "ApplyPatch"],
      mcp: "___",
    },
    context: { ...NESTED_AT_START, "after-tool": "nested" },
    deny: "nested",
    resume: "block",
    showsMessage: true,
    manifest: "groups",
    seen: ["session-start", "deny", "after-tool", "resume", "session-end"],
    source: "vendor",
  },
  "kimi-code": {
    name: "Kimi Code",
    signs: [
      { trust: "payload", field: "client_type", test: (type) => type.startsWith("kimi") },
      ...hookVariables("KIMI_PLUGIN_ROOT"),
    ],
    folders: [{ variable: "KIMI_CODE_HOME" }, { name: ".kimi-code" }],
    events: CLAUDE_EVENTS,
    tools: { shell: ["Bash"], read: ["Read"], edit: ["Edit", "Write"], mcp: "mcp__" },
    context: { prompt: "text" },
    deny: "nested",
    resume: "permission",
    showsMessage: false,
    manifest: "list",
    seen: ["prompt", "deny", "resume"],
    source: "vendor",
  },
  // Before Gemini CLI, whose variables it sets too.
  "qwen-code": {
    name: "Qwen Code",
    signs: [
      { trust: "session", variable: "QWEN_CODE_SESSION_ID", test: isThisSession },
      ...hookVariables("QWEN_PROJECT_DIR"),
    ],
    folders: [{ variable: "QWEN_HOME", isSuccessor: true }, { name: ".qwen" }],
    events: CLAUDE_EVENTS,
    // It also fires the event after tool results, which then fill `prompt`.
    typedText: (_, input) => input.submitted_prompt,
    tools: {
      shell: ["run_shell_command"],
      read: ["read_file"],
      edit: ["edit", "write_file", "notebook_edit"],
      mcp: "mcp__",
    },
    context: { ...NESTED_AT_START, "subagent-start": "nested", "after-tool": "nested" },
    deny: "nested",
    resume: "block",
    showsMessage: true,
    readsStderr: true,
    manifest: "groups",
    timeoutUnit: "ms",
    seen: ["session-start", "prompt", "deny", "after-tool", "resume"],
    source: "vendor",
  },
  "gemini-cli": {
    name: "Gemini CLI",
    signs: [
      {
        trust: "payload",
        field: "hook_event_name",
        test: (name) => ["BeforeAgent", "AfterAgent", "BeforeTool", "AfterTool"].includes(name),
      },
      { trust: "session", variable: "GEMINI_SESSION_ID", test: isThisSession },
      ...hookVariables("GEMINI_PROJECT_DIR"),
    ],
    folders: [{ variable: "GEMINI_CLI_HOME", name: ".gemini" }, { name: ".gemini" }],
    events: {
      ...WITHOUT_SUBAGENTS,
      prompt: ["BeforeAgent"],
      "before-tool": ["BeforeTool"],
      "after-tool": ["AfterTool"],
      stop: ["AfterAgent"],
    },
    // Under -p, it puts the context of the start hooks before the prompt.
    typedText: (prompt) => prompt?.replace(/^<hook_context>[^]*?<\/hook_context>\n\n/, ""),
    tools: {
      shell: ["run_shell_command"],
      read: ["read_file", "read_many_files"],
      edit: ["replace", "write_file"],
      mcp: "mcp_",
    },
    context: { ...NESTED_AT_START, "after-tool": "nested" },
    deny: "decision",
    resume: "deny",
    showsMessage: true,
    readsStderr: true,
    manifest: "groups",
    timeoutUnit: "ms",
    seen: ["session-start", "prompt", "deny", "after-tool", "resume", "session-end"],
    source: "vendor",
  },
  cursor: {
    name: "Cursor",
    signs: [
      { trust: "payload", field: "cursor_version" },
      ...hookVariables("CURSOR_VERSION", "CURSOR_PLUGIN_ROOT"),
    ],
    folders: [{ name: ".cursor" }],
    events: {
      "session-start": ["sessionStart"],
      prompt: ["beforeSubmitPrompt"],
      "subagent-start": ["subagentStart"],
      "before-tool": ["preToolUse", "beforeShellExecution"],
      "after-tool": ["postToolUse", "afterShellExecution"],
      stop: ["stop"],
      "session-end": ["sessionEnd"],
    },
    tools: { shell: ["Shell"], read: ["Read"], edit: ["Write", "Delete"], mcp: "MCP:" },
    context: { "session-start": "snake", prompt: "snake+continue", "after-tool": "snake" },
    deny: "permission",
    resume: "followup",
    showsMessage: false,
    manifest: "commands",
    seen: [],
    source: "vendor",
  },
};

/** The entry for a host. Throws on an unknown id, since a typo would otherwise fail without a word. */
export function hostEntry(host: HostId | { id: HostId }): HostEntry {
  const id = typeof host === "string" ? host : host?.id;
  requireChoice("host", id, Object.keys(HOSTS));
  return HOSTS[id];
}
