// What a hook prints.

import { hostEntry, requireEvent } from "./choices.ts";
import type { ContextEvent, HookEvent, HostEntry, HostId, Shape } from "./hosts.ts";

/** What a hook has to say. Whatever this host cannot deliver is left out. */
export interface HookResult {
  /** Text for the model. */
  context?: string | undefined;
  /** Text for the person. */
  message?: string | undefined;
}

const EVENT_NAMES: Record<ContextEvent, string> = {
  "session-start": "SessionStart",
  prompt: "UserPromptSubmit",
  "subagent-start": "SubagentStart",
};

function contextFields(shape: Shape, hookEventName: string, additionalContext: string): object {
  const nested = { hookSpecificOutput: { hookEventName, additionalContext } };
  return {
    nested,
    flat: { additionalContext },
    "nested+flat": { ...nested, additionalContext },
    snake: { additional_context: additionalContext },
    "snake+continue": { continue: true, additional_context: additionalContext },
    text: {},
  }[shape];
}

function entryOf(host: HostId | { id: HostId }): HostEntry {
  return hostEntry(typeof host === "string" ? host : host?.id);
}

function requireResult(result: unknown): void {
  if (typeof result !== "object" || Array.isArray(result)) {
    throw new TypeError("a hook's result must be { context?, message? } or nothing");
  }
  for (const [key, value] of Object.entries(result ?? {})) {
    if (key !== "context" && key !== "message") {
      throw new TypeError(`a hook's result takes context and message, not ${key}`);
    }
    if (typeof (value ?? "") !== "string") throw new TypeError(`a hook's ${key} must be a string`);
  }
}

/**
 * Whether this host gives the model a hook's context on this event.
 *
 * @example
 * ```ts
 * import { deliversContext } from "@sdairs/is-ai-agent/hooks";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(deliversContext("kimi-code", "prompt"), true);
 * assertEquals(deliversContext("kimi-code", "session-start"), false);
 * ```
 */
export function deliversContext(host: HostId | { id: HostId }, event: HookEvent): boolean {
  requireEvent(event);
  return event in entryOf(host).context;
}

/**
 * The text to write to stdout, which is empty when there is nothing to deliver.
 *
 * @example
 * ```ts
 * import { formatHookOutput } from "@sdairs/is-ai-agent/hooks";
 * import { assertEquals } from "@std/assert";
 *
 * const output = formatHookOutput("github-copilot", "prompt", { context: "Be brief." });
 * assertEquals(output, '{"additionalContext":"Be brief."}');
 * ```
 */
export function formatHookOutput(
  host: HostId | { id: HostId },
  event: HookEvent,
  result: HookResult | null | undefined,
): string {
  requireEvent(event);
  requireResult(result ?? null);
  const entry = entryOf(host);
  const { context, message } = result ?? {};
  const fields: Record<string, unknown> = {};
  if (context && event !== "other") {
    const shape = entry.context[event];
    if (shape === "text") return context;
    const eventName = (event === "prompt" && entry.promptEvent) || EVENT_NAMES[event];
    if (shape) Object.assign(fields, contextFields(shape, eventName, context));
  }
  if (message && entry.showsMessage) fields.systemMessage = message;
  // Not even `{}`: Kimi Code would give that to the model as text.
  return Object.keys(fields).length > 0 ? JSON.stringify(fields) : "";
}
