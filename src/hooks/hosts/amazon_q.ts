import type { Adapter, Facts } from "../adapter.ts";
import type { Payload } from "../types.ts";
import { splitMcpName } from "../usual_facts.ts";
import { recordOf } from "../values.ts";

const EVENTS = {
  "session-start": ["agentSpawn"],
  prompt: ["userPromptSubmit"],
  "before-tool": ["preToolUse"],
  "after-tool": ["postToolUse"],
  stop: ["stop"],
};

/** Whether this is one of its names for an event. Cursor has some of them too, and a conversation. */
export function isAmazonEvent(name: string, payload: Payload): boolean {
  return !payload.conversation_id && Object.values(EVENTS).flat().includes(name);
}

function read({ tool_response }: Payload, { toolName }: Facts): Partial<Facts> {
  const { success } = recordOf(tool_response);
  return {
    mcp: toolName?.startsWith("@") ? splitMcpName(toolName.slice(1), "/") : null,
    failed: typeof success === "boolean" ? !success : null,
  };
}

export const amazonQ: Adapter = {
  name: "Amazon Q Developer CLI",
  signs: [{ trust: "inherited", field: "hook_event_name", test: isAmazonEvent }],
  folders: [{ name: ".aws/amazonq" }],
  events: EVENTS,
  read,
  tools: { shell: ["execute_bash"], read: ["fs_read"], edit: ["fs_write"] },
  context: { "session-start": "stdout", prompt: "stdout" },
  deny: "status",
  hook: ({ command, timeoutMs, matcher }) => ({
    ...matcher && { matcher },
    command,
    ...timeoutMs && { timeout_ms: Math.ceil(timeoutMs) },
  }),
};
