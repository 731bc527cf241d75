import type { Adapter, Facts } from "../adapter.ts";
import type { McpTool, Payload } from "../../types.ts";
import { splitMcpName } from "../../read/usual_facts.ts";
import { firstText, isRecord, numberIn, outputText, recordOf } from "../../read/values.ts";
import { BASIC_CONTEXT, BASIC_EVENTS, claudeCode } from "../claude_like/claude_code.ts";
import { denyDecision, groupHookInMs, hookVariables, nested, sessionVariable } from "../common.ts";
import { seesPerson } from "./gemini_person.ts";

const OWN_EVENTS = {
  prompt: ["BeforeAgent"],
  "before-tool": ["BeforeTool"],
  "after-tool": ["AfterTool"],
  stop: ["AfterAgent"],
  "before-compact": ["PreCompress"],
};

/** What became of a call under Gemini CLI and its forks, which give an exit status as prose. */
export function geminiOutcome({ tool_response, error }: Payload): Partial<Facts> {
  const response = recordOf(tool_response);
  const output = outputText(tool_response ?? error, "llmContent");
  // Only what follows the command's own output is the host's, so a command cannot print a false status.
  const shown = firstText(response.returnDisplay) ?? "";
  const outputAt = output.indexOf(`Output: ${shown}`);
  const after = outputAt < 0 ? output : output.slice(outputAt + "Output: ".length + shown.length);
  return {
    output,
    failed: isRecord(tool_response) ? !!response.error || /^Signal: [^(]/m.test(after) : null,
    exitStatus: numberIn(after.slice(after.lastIndexOf("\nExit Code: ")), /^\nExit Code: (\d+)/),
  };
}

function mcpOf({ mcp_context }: Payload, name: string | null): McpTool | null {
  if (isRecord(mcp_context)) {
    return { server: firstText(mcp_context.server_name), tool: firstText(mcp_context.tool_name) };
  }
  return name?.startsWith("mcp_") ? splitMcpName(name.slice(4), "_") : null;
}

export const geminiCli: Adapter = {
  name: "Gemini CLI",
  signs: [
    {
      trust: "payload",
      field: "hook_event_name",
      test: (name) => Object.values(OWN_EVENTS).flat().includes(name),
    },
    sessionVariable("GEMINI_SESSION_ID"),
    ...hookVariables("GEMINI_PROJECT_DIR"),
  ],
  folders: [{ variable: "GEMINI_CLI_HOME", name: ".gemini" }, { name: ".gemini" }],
  events: { ...BASIC_EVENTS, ...OWN_EVENTS },
  read: (payload, { prompt, toolName, mcp }) => ({
    // Under -p, it puts the context of the start hooks before the prompt.
    prompt: prompt && prompt.replace(/^<hook_context>[^]*?<\/hook_context>\n\n/, ""),
    mcp: mcp ?? mcpOf(payload, toolName),
    ...geminiOutcome(payload),
  }),
  tools: {
    shell: ["run_shell_command"],
    read: ["read_file", "read_many_files"],
    edit: ["replace", "write_file"],
    keys: { read_many_files: ["include"] },
  },
  context: BASIC_CONTEXT,
  deny: denyDecision,
  // It shows the person the system message.
  ask: (reason) => ({ decision: "ask", reason, systemMessage: reason }),
  seesPerson,
  rewrite: (tool_input, occasion) => nested({ tool_input }, occasion),
  denyPrompt: denyDecision,
  resume: denyDecision,
  message: claudeCode.message,
  // With nothing on stdout, it takes stderr for the answer.
  needsEmptyObject: "after-logging",
  onWindows: "powershell",
  hook: groupHookInMs,
};
