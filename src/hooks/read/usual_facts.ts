// Claude Code's payload, which most hosts follow. An adapter corrects what its host says otherwise.

import type { Facts } from "../hosts/adapter.ts";
import type { McpTool, Payload } from "../types.ts";
import { firstText, numberIn, outputText } from "./values.ts";

/** The session's id, under the three spellings that name a plugin's stored state. */
export function sessionIdOf(payload: Payload): string | null {
  const ids = [payload.conversation_id, payload.session_id, payload.sessionId];
  return firstText(ids.map((id) => typeof id === "number" ? String(id) : id));
}

/** The parts of an MCP tool's name. With more than one separator, the name does not say which is which. */
export function splitMcpName(name: string, separator: string): McpTool {
  const [server, tool, ...more] = name.split(separator);
  return server && tool && more.length === 0 ? { server, tool } : { server: null, tool: null };
}

function mcpOf(name: string | null): McpTool | null {
  if (!name?.startsWith("mcp__")) return null;
  const [, server, ...rest] = name.split("__");
  return { server: server || null, tool: rest.join("__") || null };
}

/** A prompt is text, or a list of parts of which some are text. */
function promptText(prompt: unknown): string | null {
  if (!Array.isArray(prompt)) return typeof prompt === "string" ? prompt : null;
  return prompt.flatMap((part) => firstText(part, part?.text) ?? []).join("\n");
}

/** What the payload says if it has Claude Code's fields, in snake case or camel case. */
export function usualFacts(payload: Payload): Facts {
  const toolName = firstText(payload.tool_name, payload.toolName);
  const result = payload.tool_response ?? payload.tool_result ?? payload.toolResult ??
    payload.tool_output ?? payload.error;
  return {
    eventName: firstText(payload.hook_event_name, payload.hookEventName),
    sessionId: sessionIdOf(payload),
    cwd: firstText(payload.cwd),
    prompt: promptText(payload.prompt),
    endsTurn: true,
    resumed: payload.stop_hook_active === true || payload.stopHookActive === true,
    compacted: payload.source === "compact" || payload.source === "compress",
    toolName,
    toolInput: payload.tool_input ?? payload.toolInput,
    mcp: mcpOf(toolName),
    output: outputText(result, "output", "stdout", "stderr", "message"),
    failed: null,
    exitStatus: numberIn(payload.error, /^Exit code (\d+)/),
  };
}
