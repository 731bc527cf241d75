import type { Adapter, Facts, Fields } from "../adapter.ts";
import type { Payload } from "../../types.ts";
import { firstText, outputText, recordOf, wholeNumber } from "../../read/values.ts";
import { ownFormatVariables, plainHook } from "../common.ts";
import { inFolder, sampleWith, type Setup } from "../setup.ts";

function context(additional_context: string): Fields {
  return { additional_context };
}

/** Its events for one kind of tool name no tool, and have the arguments beside the other fields. */
function callOf(payload: Payload, { eventName, toolName }: Facts): Partial<Facts> {
  const { command, file_path, edits } = payload;
  if (eventName?.endsWith("MCPExecution")) {
    return { mcp: { server: firstText(payload.mcp_server_name), tool: toolName } };
  }
  if (toolName?.startsWith("MCP:")) return { mcp: { server: null, tool: toolName.slice(4) } };
  if (toolName) return {};
  if (command !== undefined) return { toolName: "Shell", toolInput: { command } };
  if (eventName === "beforeReadFile") return { toolName: "Read", toolInput: { file_path } };
  return file_path === undefined ? {} : { toolName: "Write", toolInput: { file_path, edits } };
}

function read(payload: Payload, usual: Facts): Partial<Facts> {
  const { tool_output, output, result_json, error_message, status } = payload;
  return {
    cwd: firstText(payload.cwd, payload.workspace_roots),
    endsTurn: status !== "aborted" && status !== "error",
    resumed: (wholeNumber(payload.loop_count) ?? 0) > 0,
    output: outputText(tool_output ?? output ?? result_json ?? error_message, "output"),
    exitStatus: wholeNumber(recordOf(tool_output).exitCode),
    ...callOf(payload, usual),
  };
}

export const cursor: Adapter = {
  name: "Cursor",
  signs: [
    { trust: "payload", field: "cursor_version" },
    ...ownFormatVariables("CURSOR_VERSION", "CURSOR_PLUGIN_ROOT"),
  ],
  folders: [{ name: ".cursor" }],
  events: {
    "session-start": ["sessionStart"],
    prompt: ["beforeSubmitPrompt"],
    "subagent-start": ["subagentStart"],
    "before-tool": ["preToolUse"],
    "after-tool": ["postToolUse"],
    stop: ["stop"],
    "subagent-stop": ["subagentStop"],
    "before-compact": ["preCompact"],
    "session-end": ["sessionEnd"],
  },
  failureEvent: "postToolUseFailure",
  otherNames: {
    beforeShellExecution: "before-tool",
    beforeReadFile: "before-tool",
    beforeMCPExecution: "before-tool",
    afterShellExecution: "after-tool",
    afterFileEdit: "after-tool",
    afterMCPExecution: "after-tool",
  },
  read,
  // WriteShellStdin gives only the length of what it types, so a guard cannot judge it, and fails.
  tools: { shell: ["Shell", "WriteShellStdin"], read: ["Read"], edit: ["Write", "Delete"] },
  context: {
    "session-start": context,
    prompt: (text) => ({ continue: true, ...context(text) }),
    "subagent-start": context,
    "before-tool": context,
    "after-tool": context,
  },
  mostContext: 10_000,
  deny: (reason) => ({ permission: "deny", agent_message: reason, user_message: reason }),
  ask: (reason) => ({ permission: "ask", agent_message: reason, user_message: reason }),
  asksOn: "beforeShellExecution",
  rewrite: (updated_input) => ({ updated_input }),
  denyPrompt: (user_message) => ({ continue: false, user_message }),
  resume: (followup_message) => ({ followup_message }),
  // When it is told to fail closed, an empty answer blocks the call.
  needsEmptyObject: "always",
};

export const cursorSetup = (): Setup => ({
  closesByItself: true,
  pathToTop: { project: "" },
  // Seen in its SDK 1.5.3. Only a single command fits these, since the payload goes to just one.
  wrap: (line, payload, isPowerShell) =>
    isPowerShell
      ? `@'\n${payload}\n'@ | & ${line}; exit $LASTEXITCODE`
      : `${line} <<'END'\n${payload}\nEND`,
  hook: (settings) => ({ ...plainHook(settings), ...settings.denial && { failClosed: true } }),
  ...inFolder(".cursor", "hooks.json", "cursor-agent"),
  version: 1,
  alsoReads: ["claude-code"],
  sample: sampleWith("Shell", { cursor_version: "doctor" }),
});
