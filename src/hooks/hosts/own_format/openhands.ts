import type { Adapter, Facts } from "../adapter.ts";
import type { Payload } from "../../types.ts";
import { firstText, recordOf, wholeNumber } from "../../read/values.ts";
import { BASIC_EVENTS } from "../claude_like/claude_code.ts";
import { denyDecision, flatContext, groupHook } from "../common.ts";

const EVENT_NAMES: readonly string[] = Object.values(BASIC_EVENTS).flat();

function read(payload: Payload, { toolInput, output }: Facts): Partial<Facts> {
  const { is_error, exit_code, content } = recordOf(payload.tool_response);
  const isMcp = recordOf(toolInput).kind === "MCPToolAction";
  return {
    eventName: firstText(payload.event_type),
    cwd: firstText(payload.working_dir),
    prompt: firstText(payload.message),
    mcp: isMcp ? { server: null, tool: firstText(payload.tool_name) } : null,
    output: Array.isArray(content)
      ? content.flatMap((part) => firstText(part?.text) ?? []).join("\n")
      : output,
    failed: typeof is_error === "boolean" ? is_error : null,
    // It gives -1 for a command that is still running.
    exitStatus: exit_code === -1 ? null : wholeNumber(exit_code),
  };
}

export const openhands: Adapter = {
  name: "OpenHands",
  signs: [{
    trust: "payload-hint",
    field: "event_type",
    test: (name) => EVENT_NAMES.includes(name),
  }],
  folders: [{ name: ".openhands" }],
  events: BASIC_EVENTS,
  read,
  tools: { shell: ["terminal"], edit: ["file_editor"] },
  context: { prompt: flatContext },
  deny: denyDecision,
  denyPrompt: denyDecision,
  resume: (reason) => ({ ...denyDecision(reason), ...flatContext(reason) }),
  hook: groupHook,
};
