// What a hook prints.

import { requireChoice } from "../util/checks.ts";
import { displayValue } from "../util/text.ts";
import {
  type HandledEvent,
  HOOK_EVENTS,
  type HookEvent,
  type HostEntry,
  type HostId,
} from "./host_entry.ts";
import { hostEntry } from "./hosts.ts";
import { CONTEXT_SHAPES, DENY_SHAPES, RESUME_SHAPES } from "./shapes.ts";

/** What a hook has to say. Whatever this host cannot deliver is left out. */
export interface HookResult {
  /** Text for the model. */
  context?: string | undefined;
  /** Text for the person. */
  message?: string | undefined;
}

/** Anything that a handler can return. */
export interface AnyResult extends HookResult {
  deny?: string | undefined;
  resume?: string | undefined;
}

/** Throws unless `result` is nothing, or an object whose keys are among these and hold text. */
export function requireResult(result: unknown, keys: readonly string[], owner = "a hook"): void {
  if (result === undefined || result === null) return;
  if (typeof result !== "object" || Array.isArray(result)) {
    throw new TypeError(
      `${owner}'s result must be { ${keys.map((key) => `${key}?`).join(", ")} } or nothing`,
    );
  }
  for (const [key, value] of Object.entries(result)) {
    if (!keys.includes(key)) {
      throw new TypeError(
        `${owner}'s result takes ${keys.join(" and ") || "no keys"}, not ${displayValue(key)}`,
      );
    }
    if (typeof (value ?? "") !== "string") {
      throw new TypeError(`${owner}'s ${key} must be a string`);
    }
  }
}

/** The text for a host's stdout, without what it cannot deliver. */
export function formatResult(
  entry: HostEntry,
  event: HandledEvent | undefined,
  { context, message, deny, resume }: AnyResult,
): string {
  const name = (event && entry.events[event]?.[0]) ?? "";
  const shape = event && entry.context[event];
  if (context && shape === "text") return context;
  const parts = [
    context && shape && CONTEXT_SHAPES[shape](context, name),
    deny && entry.deny && DENY_SHAPES[entry.deny](deny, name),
    resume && entry.resume && RESUME_SHAPES[entry.resume](resume, name),
    message && entry.showsMessage && { systemMessage: message },
  ].flatMap((part): Record<string, unknown>[] => part ? [part] : []);
  const nested = Object.assign({}, ...parts.map((part) => part.hookSpecificOutput));
  const fields = Object.assign(
    {},
    ...parts,
    nested.hookEventName && { hookSpecificOutput: nested },
  );
  // Not even `{}`: Kimi Code would give that to the model as text.
  return parts.length > 0 ? JSON.stringify(fields) : "";
}

/** The event that the one-function form's name stands for. Throws on an unknown one. */
function handledAs(event: HookEvent): HandledEvent | undefined {
  requireChoice("event", event, HOOK_EVENTS);
  return event === "other" ? undefined : event;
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
  return (handledAs(event) ?? "") in hostEntry(host).context;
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
  const handled = handledAs(event);
  requireResult(result, ["context", "message"]);
  return formatResult(hostEntry(host), handled, result ?? {});
}
