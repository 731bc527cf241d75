// The last step of the pipeline: from the common result to what one host understands.

import type { Adapter, Fields, Shape } from "./adapter.ts";
import type { CommonEvent } from "./event.ts";
import type { Result } from "./result.ts";

/** What the hook's process prints, and its exit status. */
export interface Reply {
  stdout: string;
  stderr: string;
  status: number;
}

/** How this host takes each key of a result on this event. Undefined means that it cannot. */
export function shapesFor(
  { context, deny, resume, message }: Adapter,
  type: CommonEvent["type"],
): Record<keyof Result, Shape | undefined> {
  return { context: type ? context[type] : undefined, deny, resume, message };
}

/** The reply for a result, without what the host cannot deliver. */
export function replyFor(adapter: Adapter, event: CommonEvent, result: Result): Reply {
  const parts: Fields[] = [];
  let plainText: string | undefined;
  for (const [key, shape] of Object.entries(shapesFor(adapter, event.type))) {
    const text = result[key as keyof Result];
    if (!text || !shape) continue;
    if (shape === "status") return { stdout: "", stderr: `${text}\n`, status: 2 };
    if (shape === "stdout") plainText = text;
    else parts.push(shape(text, event));
  }
  // Several parts can each have fields under this one key.
  const nested = Object.assign({}, ...parts.map((part) => part.hookSpecificOutput));
  const fields = Object.assign(
    {},
    ...parts,
    nested.hookEventName && { hookSpecificOutput: nested },
  );
  return {
    stdout: parts.length > 0 ? JSON.stringify(fields) : plainText ?? "",
    stderr: "",
    status: 0,
  };
}
