// Checks of options, with errors that name the valid values.

import { displayValue } from "./text.ts";

/** Throws unless `value` is one of `choices`. */
export function requireChoice(kind: string, value: unknown, choices: readonly string[]): void {
  if (choices.includes(value as string)) return;
  const shown = displayValue(String(value));
  throw new TypeError(`unknown ${kind} "${shown}". Valid ${kind}s: ${choices.join(", ")}`);
}

/** Throws unless `name` is safe as part of a file name on every system. */
export function requirePlainName(kind: string, name: unknown): void {
  if (typeof name === "string" && /^[a-z\d][\w.-]{0,63}$/i.test(name)) return;
  throw new TypeError(
    `the ${kind} name "${displayValue(String(name))}" is not a plain name: ` +
      'use up to 64 letters, digits, ".", "_" and "-", starting with a letter or digit',
  );
}

/** Whether this is an object with keys, and no array. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
