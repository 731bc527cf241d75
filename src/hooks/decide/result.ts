// What a handler returns: its check, and several results as one.

import { messageOf } from "../../util/errors.ts";
import { displayValue } from "../../util/text.ts";
import { isRecord } from "../../util/checks.ts";

/** What the handlers decided, in the same form for every host. No text is empty. */
export interface Result {
  /** Text for the model. */
  context?: string;
  /** Text for the person. */
  message?: string;
  /** Why the call or the prompt is refused. */
  deny?: string;
  /** Why the person must approve the call. */
  ask?: string;
  /** The command to run in place of the call's own. */
  rewrite?: string;
  /** Why the agent is to go on. */
  resume?: string;
}

/** A denial or a question with no reason is still one, and Codex would ignore it. */
const DEFAULT_REASONS = {
  deny: "A hook denied this call.",
  ask: "A hook wants this call to be approved.",
};

/** The valid part of what a handler returned, and what is wrong with the rest. */
export function checkResult(
  returned: unknown,
  keys: readonly (keyof Result)[],
  owner: string,
): { result: Result; problem?: TypeError } {
  const result: Result = {};
  if (returned === undefined || returned === null) return { result };
  if (!isRecord(returned) || returned instanceof Error) {
    const form = `{ ${keys.map((key) => `${key}?`).join(", ")} }`;
    return { result, problem: new TypeError(`${owner}'s result must be ${form} or nothing`) };
  }
  let problem: string | undefined;
  for (const [given, value] of Object.entries(returned)) {
    const key = keys.find((key) => key === given);
    if (!key) {
      problem ??= `result takes ${keys.join(" and ") || "no keys"}, not ${displayValue(given)}`;
    } else if (value === undefined || value === null || value === false) continue;
    else if (key === "deny" && typeof value !== "string") {
      const hasMessage = isRecord(value) && typeof value.message === "string" &&
        value.message.trim();
      result.deny = hasMessage ? messageOf(value) : DEFAULT_REASONS.deny;
    } else if (typeof value !== "string" || (key === "rewrite" && !value.trim())) {
      const fault = `${key} must be ${key === "rewrite" ? "a command" : "a string"}`;
      problem ??= fault;
      // Whatever was meant, it was not that the call should run as it is.
      if (key === "ask" || key === "rewrite") {
        result.deny ??= `A hook failed: its ${fault}.`;
      }
    } else if (key === "deny" || key === "ask") {
      result[key] = value.trim() ? value : DEFAULT_REASONS[key];
    } else if (value) result[key] = value;
  }
  return problem ? { result, problem: new TypeError(`${owner}'s ${problem}`) } : { result };
}

/** The results for each file of one call, as one. A text that repeats is kept once, and a denial beats the rest. */
export function mergeResults(results: readonly Result[]): Result {
  const keys = new Set(results.flatMap((result) => Object.keys(result) as (keyof Result)[]));
  if (keys.has("deny")) {
    keys.delete("ask");
    keys.delete("rewrite");
  }
  return Object.fromEntries([...keys].map((key) => {
    const texts = new Set(results.flatMap((result) => result[key] ?? []));
    return [key, [...texts].join("\n")];
  }));
}
