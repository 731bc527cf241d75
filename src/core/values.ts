// What a variable's value means.

import type { ReadVariable } from "../system/variables.ts";
import { nameRows } from "./generated.ts";
import type { AgentId } from "./generated_ids.ts";
import type { Condition } from "./types.ts";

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

/** Switches detection off, or on as a last resort. */
export const OVERRIDE = "IS_AI_AGENT";

/** The variables in which an agent names itself, strongest first. */
export const NAME_VARIABLES: readonly string[] = ["AI_AGENT", "AGENT"];

/** Whether a variable says that there is an agent, whichever one it is. */
export function claimsAgent(name: string, read: ReadVariable): boolean {
  const value = read(name);
  // Build servers use AGENT for their own names, so only AI_AGENT may hold any name.
  return name === "AI_AGENT" ? !!value?.trim() && !isFalse(value) : isTrue(value);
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
export function agentNamed(value: string | undefined): AgentId | undefined {
  // No name is near 64 characters, and the cut bounds the work on a huge value.
  let name = value && normalise(value).slice(0, 64).split(/[@/]/)[0];
  while (name) {
    const id = name.replaceAll("_", "-");
    const names = nameRows().find((names) => names.includes(id));
    if (names) return names[0];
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

/** Whether the text looks like a version, such as `2.1.358` or `0.1.0-rc.8`. */
export function isVersion(text: string): boolean {
  return /^v?\d{1,6}(\.\d{1,10}){1,3}(-(alpha|beta|rc|preview|nightly|next|dev|canary)?[\d.-]{0,20})?$/
    .test(text);
}
