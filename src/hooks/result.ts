// What a handler returns: its check, and several results as one.

import { displayValue } from "../util/text.ts";
import { isRecord } from "./values.ts";

/** The common result. Each key holds text, and none is empty. */
export interface Result {
  context?: string;
  message?: string;
  deny?: string;
  resume?: string;
}

/** The valid part of what a handler returned, and what is wrong with the rest. */
export function checkResult(
  returned: unknown,
  keys: readonly (keyof Result)[],
  owner: string,
): { result: Result; problem?: TypeError } {
  const result: Result = {};
  if (returned === undefined || returned === null) return { result };
  if (!isRecord(returned)) {
    const form = `{ ${keys.map((key) => `${key}?`).join(", ")} }`;
    return { result, problem: new TypeError(`${owner}'s result must be ${form} or nothing`) };
  }
  let problem: string | undefined;
  for (const [given, value] of Object.entries(returned)) {
    const key = keys.find((key) => key === given);
    if (!key) {
      problem ??= `result takes ${keys.join(" and ") || "no keys"}, not ${displayValue(given)}`;
    } else if (typeof value !== "string") {
      if (value !== undefined && value !== null) problem ??= `${key} must be a string`;
    } else if (key === "deny") {
      // A denial with no reason is still one, and Codex would ignore it.
      result.deny = value.trim() ? value : "A hook denied this call.";
    } else if (value) result[key] = value;
  }
  return problem ? { result, problem: new TypeError(`${owner}'s ${problem}`) } : { result };
}

/** The results for each file of one call, as one. A text that repeats is kept once. */
export function mergeResults(results: readonly Result[]): Result {
  const keys = new Set(results.flatMap((result) => Object.keys(result) as (keyof Result)[]));
  return Object.fromEntries([...keys].map((key) => {
    const texts = new Set(results.flatMap((result) => result[key] ?? []));
    return [key, [...texts].join("\n")];
  }));
}
