import { attempt } from "../util/errors.ts";
import { stripAnsi } from "../util/text.ts";
import { locate } from "./location.ts";
import { toPlainData } from "./plain_data.ts";

const MAX_DEPTH = 16;

/** An error as plain data. What is not known is null. */
export interface ErrorDescription {
  /** Its name, or `NonError` for a thrown value that has no message. */
  name: string;
  /** Its message, without ANSI codes. */
  message: string;
  /** Its code, such as `ENOENT`. */
  code: string | number | null;
  /** The path, or for remote code the URL, of the file. */
  file: string | null;
  /** The line in that file. */
  line: number | null;
  /** The column, as the runtime or the tool that threw counts it. */
  column: number | null;
  /** Its stack, without ANSI codes. */
  stack: string | null;
  /** Its cause. A chain ends where it repeats. */
  cause: ErrorDescription | null;
  /** The parts of an `AggregateError`. */
  errors?: ErrorDescription[];
}

function textOf(value: unknown): string {
  const data = toPlainData(value, (error) => String(error));
  return typeof data === "string" ? data : JSON.stringify(data) ?? "undefined";
}

function describe(error: unknown, seen: Set<unknown>, depth: number): ErrorDescription {
  if (typeof error === "object") seen.add(error);
  // A getter or a proxy can throw.
  const field = (key: string): unknown => attempt(() => (error as Record<string, unknown>)[key]);
  function text(key: string): string | null {
    const value = field(key);
    return typeof value === "string" ? stripAnsi(value) : null;
  }
  const inner = (part: unknown): ErrorDescription[] =>
    part === undefined || part === null || seen.has(part) || depth >= MAX_DEPTH
      ? []
      : [describe(part, seen, depth + 1)];
  const [message, stack, code, parts] = [
    text("message"),
    text("stack"),
    field("code"),
    field("errors"),
  ];
  const description: ErrorDescription = {
    name: message === null ? "NonError" : text("name") ?? "Error",
    message: message ?? stripAnsi(textOf(error)),
    code: typeof code === "string" || typeof code === "number" ? code : null,
    ...locate(Object(error), stack, message ?? ""),
    stack,
    cause: inner(field("cause"))[0] ?? null,
  };
  const errors = attempt(() => Array.isArray(parts) ? parts.flatMap(inner) : undefined);
  return errors ? { ...description, errors } : description;
}

/**
 * Turns anything thrown into plain data that any logger can write. It never throws.
 *
 * @example
 * ```ts
 * import { describeError } from "@sdairs/is-ai-agent/output";
 * import { assertEquals } from "@std/assert";
 *
 * const { name, cause } = describeError(new TypeError("no config", { cause: "ENOENT" }));
 * assertEquals([name, cause?.message], ["TypeError", "ENOENT"]);
 * ```
 */
export function describeError(error: unknown): ErrorDescription {
  return describe(error, new Set(), 0);
}
