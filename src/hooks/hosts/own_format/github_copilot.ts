import type { Adapter, Facts, Fields, Occasion } from "../adapter.ts";
import type { McpTool, Payload } from "../../types.ts";
import { splitMcpName } from "../../read/usual_facts.ts";
import { numberIn, outputText, recordOf } from "../../read/values.ts";
import { BASIC_EVENTS, LATER_EVENTS } from "../claude_like/claude_code.ts";
import {
  blockDecision,
  flatContext,
  flatDenial,
  flatQuestion,
  groupHook,
  hookVariables,
  nestedBlock,
  nestedDenial,
  nestedInput,
  nestedQuestion,
} from "../common.ts";
import { type Setup, TRUST_STEP } from "../setup.ts";
import { foldersFrom } from "../../../system/runtime/paths.ts";

/** A hook that is registered under Copilot's own name for an event is not told which event it is. */
function eventByFields(payload: Payload): string | null {
  const { source, agentName, stopReason, toolName, error } = payload;
  if (source) return "SessionStart";
  if (agentName) return stopReason ? "SubagentStop" : "subagentStart";
  if (toolName) {
    return error ? "PostToolUseFailure" : payload.toolResult ? "PostToolUse" : "PreToolUse";
  }
  if (error) return "errorOccurred";
  if (payload.trigger) return "PreCompact";
  if (payload.transformedPrompt !== undefined) return "userPromptTransformed";
  if (typeof payload.prompt === "string") return "UserPromptSubmit";
  return stopReason ? "Stop" : payload.reason ? "SessionEnd" : null;
}

/** An MCP tool is named `server-tool`, and none of its own tools has a dash. */
function mcpOf(name: string): McpTool | null {
  const dash = name.lastIndexOf("-");
  if (dash < 0) return null;
  // Both parts may hold dashes, but a tool whose name is in snake case holds none.
  const tool = name.slice(dash + 1);
  return tool.includes("_") ? { server: name.slice(0, dash), tool } : splitMcpName(name, "-");
}

function read(payload: Payload, usual: Facts): Partial<Facts> {
  const result = payload.tool_result ?? payload.toolResult;
  const { resultType, result_type = resultType } = recordOf(result);
  const output = result
    ? outputText(result, "textResultForLlm", "text_result_for_llm")
    : usual.output;
  const eventName = usual.eventName ?? eventByFields(payload);
  return {
    eventName,
    // Seen in 1.0.102: a subagent's end fires Stop with the subagent's id, and then SubagentStop.
    endsTurn: /^subagentStop$/i.test(eventName ?? "") || !(payload.agent_id ?? payload.agentId),
    toolInput: usual.toolInput ?? payload.toolArgs,
    mcp: usual.mcp ?? mcpOf(usual.toolName ?? ""),
    output,
    failed: result_type ? result_type !== "success" : null,
    exitStatus: numberIn(output.slice(-100), /<[^<>]*with exit code (\d+)>\s*$/),
  };
}

/**
 * VS Code and Claude Code can inherit Copilot CLI's variables, and read only the nested form. So a
 * payload that may be theirs is answered in both.
 */
function inBothForms<T>(
  flat: (value: T) => Fields,
  nested: (value: T, occasion: Occasion) => Fields,
): (value: T, occasion: Occasion) => Fields {
  return (value, occasion) => ({
    ...flat(value),
    ...(occasion.isHostInDoubt || typeof occasion.payload.timestamp === "string") &&
      nested(value, occasion),
  });
}

export const githubCopilot: Adapter = {
  name: "GitHub Copilot",
  signs: [
    {
      trust: "payload-hint",
      field: "sessionId",
      test: (_, payload) => typeof payload.timestamp === "number",
    },
    ...hookVariables("COPILOT_PLUGIN_DATA", "COPILOT_PLUGIN_ROOT"),
    { trust: "shell-variable", variable: "COPILOT_CLI" },
  ],
  folders: [
    { variable: "COPILOT_PLUGIN_DATA", isData: true },
    { variable: "COPILOT_HOME" },
    { name: ".copilot" },
  ],
  // We register Claude Code's names where Copilot CLI takes them, since only then does the payload name its event.
  events: { ...BASIC_EVENTS, ...LATER_EVENTS, "subagent-start": ["subagentStart"] },
  failureEvent: "PostToolUseFailure",
  otherNames: { userPromptSubmitted: "prompt", agentStop: "stop" },
  read,
  tools: {
    shell: ["bash", "powershell", "Bash", "write_bash", "write_powershell"],
    read: ["view", "Read"],
    edit: ["create", "edit", "apply_patch", "str_replace_editor", "Write", "Edit"],
    keys: { write_bash: ["input"], write_powershell: ["input"] },
  },
  context: {
    "session-start": flatContext,
    prompt: flatContext,
    "subagent-start": flatContext,
    "before-tool": flatContext,
    "after-tool": flatContext,
  },
  deny: inBothForms(flatDenial, nestedDenial),
  ask: inBothForms(flatQuestion, nestedQuestion),
  rewrite: inBothForms((modifiedArgs: Fields) => ({ modifiedArgs }), nestedInput),
  denyPrompt: blockDecision,
  resume: inBothForms(blockDecision, nestedBlock),
};

export const githubCopilotSetup = (): Setup => ({
  hook: groupHook,
  onWindows: { key: "powershell" },
  project: ".github/hooks/NAME.json",
  user: "hooks/NAME.json",
  version: 1,
  program: "copilot",
  signs: [".github/hooks", ".github/copilot-instructions.md"],
  alsoReads: ["claude-code"],
  readsFromSubfolder: true,
  trustStep: TRUST_STEP,
  trusts: (project, { setting, userFolder }) =>
    ["trustedFolders", "trusted_folders"].flatMap((key) =>
      setting(`${userFolder}/config.json`, key)
    )
      .some((folder) => foldersFrom(project).includes(folder)),
  switches: { disableAllHooks: true },
  switchFiles: (usual) => usual.map((file) => file.replace(/(?<=\.github.)hooks/, "copilot")),
  sample: (call) => [call, { COPILOT_CLI: "1" }],
});
