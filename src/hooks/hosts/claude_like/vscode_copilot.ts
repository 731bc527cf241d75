import type { Adapter, Shape } from "../adapter.ts";
import type { Payload } from "../../types.ts";
import { splitMcpName } from "../../read/usual_facts.ts";
import { claudeCode } from "./claude_code.ts";
import { blockDecision, flatContext, groupHook, nestedBlock, nestedContext } from "../common.ts";
import type { Setup } from "../setup.ts";

const SHELL_TOOLS = ["run_in_terminal", "send_to_terminal", "create_and_run_task"];
const { "session-end": _, ...events } = claudeCode.events;

function isPluginPath(path: string): boolean {
  const segments = path.split(/[\\/]/);
  const editor = segments.findIndex((name) => name === ".vscode" || name === ".vscode-insiders");
  return segments.includes("agentPlugins") ||
    (editor >= 0 && segments.includes("agent-plugins", editor));
}

function hasTextTime({ timestamp }: Payload): boolean {
  return typeof timestamp === "string";
}

const contextInBothForms: Shape = (text, occasion) => ({
  ...nestedContext(text, occasion),
  ...flatContext(text),
});

export const vscodeCopilot: Adapter = {
  ...claudeCode,
  name: "GitHub Copilot in VS Code",
  signs: [
    {
      trust: "payload-hint",
      field: "transcript_path",
      test: (path) => path.toLowerCase().includes("github.copilot-chat"),
    },
    { trust: "plugin-path", variable: "CLAUDE_PLUGIN_ROOT", test: isPluginPath },
    { trust: "plugin-path", variable: "PLUGIN_ROOT", test: isPluginPath },
    {
      trust: "inherited",
      field: "tool_name",
      test: (name, payload) => SHELL_TOOLS.includes(name) && hasTextTime(payload),
    },
    // Gemini CLI, Qwen Code and Copilot CLI send one too.
    { trust: "common-field", field: "timestamp", test: (_, payload) => hasTextTime(payload) },
  ],
  events,
  failureEvent: undefined,
  read: (_, { toolName, mcp }) => ({
    mcp: mcp ?? (toolName?.startsWith("mcp_") ? splitMcpName(toolName.slice(4), "_") : null),
  }),
  tools: {
    // One of the editor's own commands types into a terminal.
    shell: [...SHELL_TOOLS, "run_vscode_command"],
    keys: { run_vscode_command: ["commandId"] },
    read: ["read_file"],
    edit: [
      "create_file",
      "replace_string_in_file",
      "multi_replace_string_in_file",
      "insert_edit_into_file",
      "edit_notebook_file",
      "apply_patch",
    ],
  },
  context: {
    ...claudeCode.context,
    "session-start": contextInBothForms,
    prompt: contextInBothForms,
    "subagent-start": contextInBothForms,
  },
  resume: (reason, occasion) => ({
    ...nestedBlock(reason, occasion),
    ...occasion.hookEventName === "SubagentStop" && blockDecision(reason),
  }),
  projectVariable: undefined,
};

export const vscodeCopilotSetup = (): Setup => ({
  hook: groupHook,
  onWindows: { key: "windows" },
  // It would run a second entry too.
  registeredAs: "github-copilot",
  user: "hooks/NAME.json",
  alsoReads: ["claude-code", "github-copilot"],
});
