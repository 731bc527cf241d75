// Reads values out of JSON that may have any form.

import { isRecord } from "../../util/checks.ts";
import { attempt } from "../../util/errors.ts";

/** A value as an object, also if it is an object's JSON text. Any other value gives an empty object. */
export function recordOf(value: unknown): Record<string, unknown> {
  const parsed = typeof value === "string" ? attempt(() => JSON.parse(value)) : value;
  return isRecord(parsed) ? parsed : {};
}

/** The first value that is text and not empty. The items of a list count too. */
export function firstText(...values: unknown[]): string | null {
  return values.flat().find((value): value is string => typeof value === "string" && !!value) ??
    null;
}

/** The value if it is a whole number. */
export function wholeNumber(value: unknown): number | null {
  return Number.isInteger(value) ? value as number : null;
}

/** The number that the pattern's first group finds in the text. */
export function numberIn(text: unknown, pattern: RegExp): number | null {
  const digits = typeof text === "string" ? pattern.exec(text)?.[1] : undefined;
  return digits === undefined ? null : Number(digits);
}

/** A tool's result as text: itself, its text under these keys, or else its JSON. */
export function outputText(result: unknown, ...keys: string[]): string {
  if (typeof result === "string") return result;
  const texts = keys.map((key) => recordOf(result)[key]).filter((text) => typeof text === "string");
  if (texts.length > 0) return texts.filter(Boolean).join("\n");
  if (result === undefined || result === null) return "";
  return attempt(() => JSON.stringify(result)) ?? "[A result that is nested too deeply to show]";
}
