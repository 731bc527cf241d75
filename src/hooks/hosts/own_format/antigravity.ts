import { firstText, recordOf } from "../../read/values.ts";
import type { Payload } from "../../types.ts";
import type { Adapter, Facts } from "../adapter.ts";
import { denyDecision, groupHook, plainHook } from "../common.ts";
import type { Setup } from "../setup.ts";

/** Some versions do not name the event in the payload. */
function eventByFields(payload: Payload): string {
  if ("terminationReason" in payload) return "Stop";
  if ("invocationNum" in payload) return "PreInvocation";
  if ("error" in payload) return "PostToolUse";
  return "toolCall" in payload || "stepIdx" in payload ? "PreToolUse" : "SessionStart";
}

function read(payload: Payload, usual: Facts): Partial<Facts> {
  const { toolCall, conversationId, workspacePaths, executionNum, error } = payload;
  const { name, args } = recordOf(toolCall);
  const { Cwd, ServerName, ToolName, Arguments } = recordOf(args);
  const isMcp = name === "call_mcp_tool";
  return {
    eventName: conversationId || toolCall ? usual.eventName ?? eventByFields(payload) : null,
    sessionId: firstText(conversationId),
    cwd: firstText(workspacePaths, Cwd),
    resumed: typeof executionNum === "number" && executionNum > 0,
    toolName: firstText(name),
    toolInput: isMcp ? Arguments : args,
    mcp: isMcp ? { server: firstText(ServerName), tool: firstText(ToolName) } : null,
    failed: typeof error === "string" ? !!error : null,
  };
}

// Reported for 1.0.3 to 1.2.7: it takes `{}` for a denial, and an empty answer for no opinion.
export const antigravity: Adapter = {
  name: "Antigravity",
  signs: [{
    trust: "payload",
    field: "conversationId",
    test: (_, payload) => "toolCall" in payload || "workspacePaths" in payload,
  }],
  folders: [{ name: ".gemini/antigravity" }],
  events: {
    "session-start": ["SessionStart"],
    "before-tool": ["PreToolUse"],
    "after-tool": ["PostToolUse"],
    stop: ["Stop"],
  },
  read,
  tools: {
    shell: ["run_command", "send_command_input"],
    read: ["view_file"],
    edit: ["write_to_file"],
    keys: { send_command_input: ["Input"] },
  },
  context: {
    "session-start": (systemMessage) => ({ injectSteps: [{ systemMessage: { systemMessage } }] }),
  },
  deny: denyDecision,
  // A plain `ask` leaves the call to its own rules, so it is no question and no approval.
  ask: (reason) => ({ decision: "force_ask", reason }),
  rewrite: (overwrite) => ({ decision: "ask", overwrite }),
  resume: (reason) => ({ decision: "continue", reason }),
};

export const antigravitySetup = (): Setup => ({
  closesByItself: true,
  // Antigravity starts a hook in the folder of hooks.json. On Windows it breaks a line that has double quotes.
  pathToTop: { project: "../", user: "../../" },
  hook: (settings) =>
    settings.event?.endsWith("-tool")
      ? { matcher: "*", ...groupHook(settings) }
      : { type: "command", ...plainHook({ ...settings, matcher: undefined }) },
  project: ".agents/hooks.json",
  user: "~/.gemini/config/hooks.json",
  place: ({ keys }, { plugin }) => ({ keys: [plugin, ...keys.slice(1)] }),
  remark: "The hooks are under `NAME`.",
  program: "agy",
  signs: [".agents/hooks.json"],
  sample: ({ session_id, cwd, tool_input }) => [{
    conversationId: session_id,
    workspacePaths: [cwd],
    toolCall: { name: "run_command", args: { CommandLine: tool_input.command } },
  }],
});
