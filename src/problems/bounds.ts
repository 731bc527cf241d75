// Keeps a list of problems short enough for an agent to read.

import { jsonLine } from "../util/text.ts";
import type { Problem } from "./problem.ts";

const MOST_PROBLEMS = 20;

/** The size of a value in a line of JSON. */
export function bytesAsJson(value: unknown): number {
  return new TextEncoder().encode(jsonLine(value)).length;
}

/** The first 20 problems, or as many as fit in `bytes`. Long texts are cut before a problem is left out. */
export function withinBounds(problems: readonly Problem[], bytes: number): Problem[] {
  const first = problems.slice(0, MOST_PROBLEMS);
  const kept: Problem[] = [];
  let left = bytes;
  for (let problem of first) {
    const share = Math.min(8000, left / (first.length - kept.length));
    while (bytesAsJson(problem) > share && problem.text.length > 100) {
      problem = { ...problem, text: `${problem.text.slice(0, problem.text.length * 0.8)}…` };
    }
    left -= bytesAsJson(problem);
    if (left < 0) break;
    kept.push(problem);
  }
  return kept;
}
