import type { Adapter, Facts } from "../adapter.ts";
import type { Payload } from "../../types.ts";
import { splitMcpName } from "../../read/usual_facts.ts";
import { numberIn, outputText, recordOf, wholeNumber } from "../../read/values.ts";
import type { Setup } from "../setup.ts";

const EVENTS = {
  "session-start": ["agentSpawn"],
  prompt: ["userPromptSubmit"],
  "before-tool": ["preToolUse"],
  "after-tool": ["postToolUse"],
  stop: ["stop"],
};

/**
 * Whether a name is one of Amazon Q's for an event. Cursor shares some of the names, but its payload has
 * a conversation.
 */
export function isAmazonEvent(name: string, payload: Payload): boolean {
  return !payload.conversation_id && Object.values(EVENTS).flat().includes(name);
}

function read({ tool_response }: Payload, usual: Facts): Partial<Facts> {
  const { success, result } = recordOf(tool_response);
  const [first] = [result].flat();
  const { exit_status } = recordOf(first);
  return {
    mcp: usual.toolName?.startsWith("@") ? splitMcpName(usual.toolName.slice(1), "/") : null,
    output: exit_status === undefined
      ? usual.output
      : outputText(recordOf(first), "stdout", "stderr"),
    failed: typeof success === "boolean" ? !success : null,
    // Kiro writes it as `exit status: 1`.
    exitStatus: wholeNumber(exit_status) ?? numberIn(exit_status, /^(?:exit \w+: )?(-?\d+)$/),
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
};

export const amazonQSetup = (): Setup => ({
  hook: ({ command, timeoutMs, matcher }) => ({
    ...matcher && { matcher },
    command,
    ...timeoutMs && { timeout_ms: Math.ceil(timeoutMs) },
  }),
  user: "cli-agents/NAME.json",
  pastedInto: "cli-agents/NAME.json",
  program: "qchat",
  signs: [".amazonq"],
});
