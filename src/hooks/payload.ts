// The fields that every host sends, each in its own way.

import type { HookEvent, HostId } from "./hosts.ts";

/** The JSON object that a host writes to a hook's stdin. */
export type Payload = Readonly<Record<string, unknown>>;

// Keys are lowercase with no underscores, which joins three hosts' spellings.
const EVENTS = new Map<string, HookEvent>([
  ["sessionstart", "session-start"],
  ["userpromptsubmit", "prompt"],
  ["userpromptsubmitted", "prompt"],
  ["beforesubmitprompt", "prompt"],
  ["beforeagent", "prompt"],
  ["subagentstart", "subagent-start"],
]);

function firstText(...values: unknown[]): string | null {
  return values.find((value): value is string => typeof value === "string" && value !== "") ?? null;
}

/** The host's own name for the event. */
export function eventNameOf(input: Payload): string | null {
  return firstText(input.hook_event_name, input.hookEventName);
}

/** The event, by its name or, in Copilot's own format, which has none, by its fields. */
export function eventOf(input: Payload): HookEvent {
  const name = eventNameOf(input);
  if (name) return EVENTS.get(name.toLowerCase().replaceAll("_", "")) ?? "other";
  if (input.source) return "session-start";
  // The end of a subagent has its name too.
  if (input.agentName) return input.stopReason ? "other" : "subagent-start";
  return typeof input.prompt === "string" ? "prompt" : "other";
}

/** The session's id. Cursor calls it a conversation. */
export function sessionIdOf(input: Payload): string | null {
  return firstText(input.conversation_id, input.session_id, input.sessionId);
}

/** The project's folder. The process's own may be the plugin's, so it is never used. */
export function cwdOf(input: Payload): string | null {
  const roots: unknown[] = Array.isArray(input.workspace_roots) ? input.workspace_roots : [];
  return firstText(input.cwd, roots[0], input.workspaceRoot);
}

/** What the person typed. */
export function promptOf(input: Payload, host: HostId): string | null {
  // Qwen Code also fires the event after tool results, which then fill `prompt`.
  const prompt = host === "qwen-code" ? input.submitted_prompt : input.prompt;
  if (host === "gemini-cli" && typeof prompt === "string") {
    // Under -p, Gemini CLI puts the context of the start hooks before the prompt.
    return prompt.replace(/^<hook_context>[^]*?<\/hook_context>\n\n/, "");
  }
  if (!Array.isArray(prompt)) return typeof prompt === "string" ? prompt : null;
  return prompt.flatMap((part: { text?: unknown } | null) => firstText(part, part?.text) ?? [])
    .join("\n");
}
