// The command's answer, and its formats.

import { detect } from "../core/detect.ts";
import { OVERRIDE } from "../core/engine.ts";
import { AGENT_ENV_VARS } from "../core/lists.ts";
import type { Answer } from "../core/types.ts";
import { isFalse } from "../core/values.ts";
import { isPermitted, variablesDenied } from "../system/runtime.ts";
import { variableReader } from "../system/variables.ts";
import { displayValue, jsonLine } from "../util/text.ts";
import type { Args } from "./args.ts";

/** Whether `IS_AI_AGENT` switches detection off. */
export function isSwitchedOff(): boolean {
  return isFalse(variableReader()(OVERRIDE));
}

/** The variables that Deno does not let us read. */
export function deniedVariables(): string[] {
  return AGENT_ENV_VARS.filter((variable) => !isPermitted({ name: "env", variable }));
}

/** Detection, falling back to the process tree under `-p`. */
export async function findAnswer({ flags }: Args): Promise<Answer | null> {
  const agent = detect();
  if (agent || !flags.has("processes") || isSwitchedOff()) return agent;
  return (await import("./nearest_ancestor.ts")).nearestAncestor();
}

/** Throws when "no agent" would only mean that we were not allowed to look. */
export function requireCertainty(answer: Answer | null): void {
  const denied = answer || isSwitchedOff() ? [] : deniedVariables();
  if (denied.length === 0) return;
  const others = denied.length > 1 ? ` and ${denied.length - 1} more` : "";
  throw new Error(variablesDenied(denied[0] + others));
}

/** `env CLAUDECODE=1`, `file /opt/.devin` or `process cn`. */
export function signalText(signal: Answer["signal"]): string {
  if (signal.type === "env") return `env ${signal.name}=${displayValue(signal.value)}`;
  return signal.type === "file" ? `file ${signal.path}` : `process ${signal.name}`;
}

/** The keys of `-o json`, in their promised order. */
function answerJson(answer: Answer | null): Record<string, unknown> {
  return {
    detected: answer !== null,
    id: answer?.id ?? null,
    name: answer?.name ?? null,
    signal: answer?.signal ?? null,
    session_id: answer?.sessionId ?? null,
    trace_id: answer?.traceId ?? null,
    traceparent: answer?.traceparent ?? null,
  };
}

/** What `-o FORMAT` prints. */
export function formatAnswer(answer: Answer | null, format: string): string {
  if (format === "json") return jsonLine(answerJson(answer));
  if (format !== "text") return answer ? `${format === "name" ? answer.name : answer.id}\n` : "";
  return answer
    ? `${answer.name} (${answer.id}) detected via ${signalText(answer.signal)}\n`
    : "no AI agent detected\n";
}
