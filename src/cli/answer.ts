// The command's answer, and its formats.

import type { Caller } from "../ancestors/mod.ts";
import { detect } from "../core/detect.ts";
import { AGENT_ENV_VARS } from "../core/generated_ids.ts";
import type { Answer } from "../core/types.ts";
import { isFalse, OVERRIDE } from "../core/engine.ts";
import { isPermitted, variableReader, variablesDenied } from "../system/runtime/globals.ts";
import { displayValue, jsonLine } from "../util/text.ts";
import type { Args } from "./args.ts";

/** Whether `IS_AI_AGENT` switches detection off. */
export function isSwitchedOff({ flags }: Args): boolean {
  return !flags.has("ignore-override") && isFalse(variableReader()(OVERRIDE));
}

/** The variables that Deno does not let us read. */
export function deniedVariables(): string[] {
  return AGENT_ENV_VARS.filter((variable) => !isPermitted({ name: "env", variable }));
}

/** The command's answer: from `detect()`, or with `--caller` the caller. */
export async function findAnswer({ flags }: Args): Promise<Answer | Caller | null> {
  const options = { ignoreOverride: flags.has("ignore-override") };
  if (!flags.has("caller")) return detect(options);
  return (await import("../ancestors/mod.ts")).detectCaller(options);
}

/** Throws when "no agent" would only mean that we were not allowed to look. */
export function requireCertainty(answer: Answer | null, args: Args): void {
  const denied = answer || isSwitchedOff(args) ? [] : deniedVariables();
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

/** The keys that `--caller` adds. */
export function callerJson(caller: Partial<Caller> | null): Record<string, unknown> {
  const { pid = null, version = null, attended = null, outer = [], surface = null } = caller ?? {};
  return { pid, version, attended, outer, surface };
}

/** What `-o FORMAT` prints. */
export function formatAnswer(answer: Answer | null, format: string, isCaller = false): string {
  if (format === "json") {
    return jsonLine({ ...answerJson(answer), ...isCaller && callerJson(answer) });
  }
  if (format !== "text") return answer ? `${format === "name" ? answer.name : answer.id}\n` : "";
  return answer
    ? `${answer.name} (${answer.id}) detected via ${signalText(answer.signal)}\n`
    : "no AI agent detected\n";
}
