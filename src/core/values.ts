// What a variable's value means.

import type { ReadVariable } from "../system/variables.ts";
import { CATALOGUE } from "./catalogue.ts";
import type { CatalogueEntry, Condition } from "./types.ts";

function normalise(value: string | undefined): string {
  return value?.trim().toLowerCase() ?? "";
}

/** Whether the value switches something on. */
export function isTrue(value: string | undefined): boolean {
  return ["1", "true", "yes", "on"].includes(normalise(value));
}

/** Whether the value switches something off. */
export function isFalse(value: string | undefined): boolean {
  return ["0", "false", "no", "off"].includes(normalise(value));
}

/** Whether the condition, and all that it is joined to, holds. */
export function holds(condition: Condition, read: ReadVariable): boolean {
  const value = read(condition.variable);
  if (value === undefined) return false;
  const { equals, contains = "", startsWith = "", notBlank, and = [] } = condition;
  return (equals === undefined ? !!(notBlank ? value.trim() : value) : value === equals) &&
    value.includes(contains) &&
    value.startsWith(startsWith) &&
    and.every((other) => holds(other, read));
}

/** The agent that a value such as `claude-code_2-1-201_agent` or `goose@1.2` names. */
export function agentNamed(value: string | undefined): CatalogueEntry | undefined {
  // No name is near 64 characters, and the cut bounds the work on a huge value.
  let name = value && normalise(value).slice(0, 64).split(/[@/]/)[0];
  while (name) {
    const id = name.replaceAll("_", "-");
    const entry = CATALOGUE.find((entry) => entry.id === id || entry.aliases?.includes(id));
    if (entry) return entry;
    name = name.slice(0, Math.max(0, name.lastIndexOf("_")));
  }
  return undefined;
}

/** The trace id, if the value is valid W3C Trace Context. */
export function traceIdOf(traceparent: string): string | null {
  const [, version, traceId = null, extra] =
    /^(?!ff)([\da-f]{2})-(?!0{32})([\da-f]{32})-(?!0{16})[\da-f]{16}-[\da-f]{2}(-|$)/
      .exec(traceparent) ?? [];
  return version === "00" && extra ? null : traceId;
}
