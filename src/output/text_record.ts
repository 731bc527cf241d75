// A log record for a person.

import { escapeControls } from "../util/text.ts";
import { RECORD_BYTES } from "./budget.ts";
import { DESCRIPTION_KEYS, type ErrorDescription } from "./describe_error.ts";

const DIM = 2;
const LEVEL_COLOURS = { debug: DIM, info: 36, warn: 33, error: 31 } as const;

/** What is logged. Any other key is a field of the caller's. */
export interface LogRecord extends Record<string, unknown> {
  time: string;
  level: keyof typeof LEVEL_COLOURS;
  label: string | null;
  message: string;
}

function isDescription(value: unknown): value is ErrorDescription {
  const { name, message, stack, cause } = (value ?? {}) as Partial<ErrorDescription>;
  return typeof name === "string" && typeof message === "string" &&
    (stack === null || typeof stack === "string") && (cause === null || isDescription(cause));
}

function causesOf({ cause, errors }: ErrorDescription): ErrorDescription[] {
  return [cause, errors].flat().filter(isDescription);
}

function isExpected(error: ErrorDescription): boolean {
  return error.stack === null && "exitCode" in error;
}

/** An error that the tool expected is advice for the person, and not a report of a bug. */
function adviceLines(error: ErrorDescription): string[] {
  const { hint } = error as { hint?: unknown };
  return [
    ...[hint ?? []].flat().map((line) => `hint: ${line}`),
    ...causesOf(error).flatMap((cause) => [`Caused by: ${cause.message}`, ...adviceLines(cause)]),
  ];
}

function errorText(error: ErrorDescription, shownMessage?: string): string {
  const { name, message, stack } = error;
  if (isExpected(error)) {
    return [...message === shownMessage ? [] : [message], ...adviceLines(error)].join("\n");
  }
  const own = stack?.includes(message) ? stack : `${name}: ${message}\n${stack ?? ""}`.trimEnd();
  const fields = Object.entries(error).filter(([key]) => !DESCRIPTION_KEYS.includes(key)).map((
    [key, value],
  ) => `\n${key}: ${[value].flat().join(", ")}`);
  const causes = causesOf(error).map((cause) => errorText(cause));
  return [own + fields.join(""), ...causes].join("\nCaused by: ");
}

/** Indentation can make text longer than the JSON that the budget was counted for. */
function withinBudget(text: string): string {
  const bytes = new TextEncoder().encode(text);
  if (bytes.length < RECORD_BYTES) return text;
  return `${new TextDecoder().decode(bytes.subarray(0, RECORD_BYTES - 100))}… truncated=true`;
}

function fieldText([key, value]: [string, unknown]): string[] {
  if (value === undefined || isDescription(value)) return [];
  const isBare = typeof value === "string" && /^[^\s"]+$/.test(value);
  return [escapeControls(`${key}=${isBare ? value : JSON.stringify(value)}`)];
}

/** Later lines are indented, so that no message can pass for another record. */
function indented(text: string): string {
  return text.split(/\r?\n/).map(escapeControls).join("\n  ");
}

/** `time level [label] message key=value`, then the stack of each error. An expected error alone is only its advice. */
export function textRecord(record: LogRecord, hasColour: boolean): string {
  const { time, level, label, message, ...fields } = record;
  const { error, ...others } = fields;
  const isOnlyAnError = isDescription(error) && error.message === message &&
    Object.keys(others).length === 0;
  if (isOnlyAnError && isExpected(error)) return withinBudget(indented(errorText(error)));
  const paint = (code: number, text: string): string =>
    hasColour ? `\x1b[${code}m${text}\x1b[0m` : text;
  const line = [
    paint(DIM, time),
    paint(LEVEL_COLOURS[level], level.padEnd(5)),
    ...label ? [`[${escapeControls(label)}]`] : [],
    indented(message),
    ...Object.entries(fields).flatMap(fieldText),
  ].join(" ");
  const stacks = Object.values(fields).filter(isDescription)
    .map((error) => errorText(error, message)).filter(Boolean).map(indented);
  return withinBudget([line, ...stacks].join("\n  "));
}
