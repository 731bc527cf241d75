import { attempt } from "../util/errors.ts";
import { stripAnsi } from "../util/text.ts";
import { Budget, withinBudget } from "./budget.ts";
import { locate } from "./location.ts";
import { toPlainData } from "./plain_data.ts";

const MAX_DEPTH = 16;
/** Its keys, nulls and numbers. */
const DESCRIPTION_BYTES = 160;
/** The limit for a name, a code or a path, so that a huge one leaves room for the message. */
const LABEL_BYTES = 2000;
const LONGEST_LIST = 100;
/** An error with one of these is about a child process, and its `exitCode` is the child's. */
const CHILD_PROCESS_KEYS = ["stdout", "stderr", "stdio", "signal", "escapedCommand"];

/** The keys that a description has of its own. An error's field of such a name is left out. */
// deno-fmt-ignore
export const DESCRIPTION_KEYS: readonly string[] = [
  "name", "message", "code", "file", "line", "column", "stack", "cause", "errors", "truncated",
];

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
  /** Its stack, without ANSI codes. Null for an error that the tool expected. */
  stack: string | null;
  /** Its cause. A chain ends where it repeats. */
  cause: ErrorDescription | null;
  /** The parts of an `AggregateError`, or the error from clean-up in a `SuppressedError`. */
  errors?: ErrorDescription[];
  /** On the outermost description, when it was cut to 256 kB. */
  truncated?: true;
}

/** The message of anything thrown, as data if it has none. */
export function messageWithin(error: unknown, budget: Budget): string {
  const message = attempt(() => (error as Error).message);
  if (typeof message === "string") return stripAnsi(budget.take(message));
  // The data ends up as a string inside the record, so only that string is counted against the real
  // budget.
  const inner = new Budget();
  inner.left = budget.left;
  const data = toPlainData(error, inner, (part) => inner.take(String(part)));
  budget.isCut ||= inner.isCut;
  return stripAnsi(
    budget.take(typeof data === "string" ? data : JSON.stringify(data) ?? "undefined"),
  );
}

/** A stack begins with the message. The two parts are cut apart, so that a long message leaves the frames. */
function stackWithin(
  stack: unknown,
  message: unknown,
  budget: Budget,
): { stack: string | null; frames: string } {
  if (typeof stack !== "string") return { stack: null, frames: "" };
  if (!budget.canRead(stack)) return { stack: budget.take(stack), frames: "" };
  // The message may quote another process's stack.
  const messageAt = typeof message === "string" && budget.canRead(message)
    ? stack.indexOf(message)
    : -1;
  const messageEnd = messageAt < 0 ? 0 : messageAt + (message as string).length;
  const framesAt = Math.max(messageEnd, stack.indexOf("\n    at ", messageEnd));
  const head = stripAnsi(budget.take(stack.slice(0, framesAt)));
  const frames = stripAnsi(budget.take(stack.slice(framesAt)));
  return { stack: head + frames, frames };
}

/** Whether the tool threw this on purpose, to end with a status of its choice. */
function isExpected(error: unknown): boolean {
  return !!attempt(() =>
    Object.hasOwn(error as object, "exitCode") &&
    Number.isInteger((error as { exitCode: unknown }).exitCode) &&
    !CHILD_PROCESS_KEYS.some((key) => key in (error as object))
  );
}

function isSimple(value: unknown): boolean {
  if (!Array.isArray(value)) return ["string", "number", "boolean"].includes(typeof value);
  return value.length <= LONGEST_LIST &&
    Array.from(value).every((item) => typeof item === "string" || typeof item === "number");
}

function withoutAnsi(data: unknown): unknown {
  if (Array.isArray(data)) return data.map(withoutAnsi);
  return typeof data === "string" ? stripAnsi(data) : data;
}

/**
 * The error's own simple fields. Objects are left out, because HTTP clients attach whole requests
 * to their errors, credentials included.
 */
function ownFields(error: object, budget: Budget): [string, unknown][] {
  const fields: [string, unknown][] = [];
  const keys = attempt(() => Object.keys(error)) ?? [];
  for (const [index, key] of keys.entries()) {
    if (!budget.spend(2)) break;
    const value = DESCRIPTION_KEYS.includes(key)
      ? undefined
      : attempt(() => (error as Record<string, unknown>)[key]);
    if (!attempt(() => isSimple(value))) continue;
    const name = budget.take(key);
    const data = budget.share(keys.length - index, () => toPlainData(value, budget, String));
    fields.push([name, withoutAnsi(data)]);
  }
  return fields;
}

/** A description that takes its bytes from `budget`. */
export function describeWithin(
  error: unknown,
  budget: Budget,
  seen = new Set<unknown>(),
  depth = 0,
  isInExpected = false,
): ErrorDescription {
  if (typeof error === "object") seen.add(error);
  budget.spend(DESCRIPTION_BYTES);
  const hidesStack = isInExpected || isExpected(error);
  // A getter or a proxy can throw.
  const field = (key: string): unknown => attempt(() => (error as Record<string, unknown>)[key]);
  const text = (value: unknown, most?: number): string | null =>
    typeof value === "string" ? stripAnsi(budget.take(value, most)) : null;
  const inner = (part: unknown): ErrorDescription | null =>
    part === undefined || part === null || seen.has(part) || depth >= MAX_DEPTH || !budget.spend(1)
      ? null
      : describeWithin(part, budget, seen, depth + 1, hidesStack);
  const hasMessage = typeof field("message") === "string";
  const code = field("code");
  const name = hasMessage ? text(field("name"), LABEL_BYTES) ?? "Error" : "NonError";
  const codeText = typeof code === "number" ? code : text(code, LABEL_BYTES);
  const message = messageWithin(error, budget);
  const { stack, frames } = stackWithin(!hidesStack && field("stack"), field("message"), budget);
  const { file, line, column } = locate(Object(error), frames);
  const own = { name, message, code: codeText, file: text(file, LABEL_BYTES), line, column, stack };
  const fields = hasMessage ? ownFields(error as object, budget) : [];
  // Under `using`, `suppressed` is the failure that came first, and `error` is that of the clean-up.
  const isSuppressing = name === "SuppressedError";
  const cause = inner(field(isSuppressing ? "suppressed" : "cause"));
  const errors = attempt(() => {
    const parts = isSuppressing ? [field("error")] : field("errors");
    const described: ErrorDescription[] = [];
    if (!Array.isArray(parts)) return undefined;
    for (let index = 0; index < parts.length && budget.spend(1); index++) {
      described.push(...[inner(parts[index]) ?? []].flat());
    }
    return described;
  });
  return { ...own, cause, ...errors && { errors }, ...Object.fromEntries(fields) };
}

/**
 * Turns anything thrown into plain data that any logger can write. It keeps the
 * error's own text, numbers, booleans and short lists, never throws, and is at most 256 kB.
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
export function describeError(error: unknown): ErrorDescription & Record<string, unknown> {
  return withinBudget((budget) => ({
    ...describeWithin(error, budget),
    ...budget.isCut && { truncated: true },
  }));
}
