import { callerAtStartUp, type CallerOptions } from "../ancestors/detect_caller.ts";
import { isFalse } from "../core/engine.ts";
import { isTerminal } from "../system/runtime/stdio.ts";
import { variableReader } from "../system/runtime/globals.ts";

/** Build servers set one of these. */
export const CI_VARIABLES: readonly string[] = [
  "CI",
  "CONTINUOUS_INTEGRATION",
  "JENKINS_URL",
  "TEAMCITY_VERSION",
  "TF_BUILD",
];

/** Whether a stream is a terminal. With `env` given nothing live is read, so only `terminal` says. */
export function isOnTerminal(
  stream: "stdin" | "stdout" | "stderr",
  options: CallerOptions | undefined,
): boolean {
  return options?.terminal ?? (!options?.env && isTerminal(stream));
}

/** Whether a prompt could be shown and answered here, if the caller is a person. */
export function hasPlaceToPrompt(options?: CallerOptions): boolean {
  const read = variableReader(options?.env);
  const isCi = !isFalse(read("CI")) && CI_VARIABLES.some((name) => read(name));
  return isOnTerminal("stdin", options) && isOnTerminal("stdout", options) && !isCi;
}

/**
 * Whether a person can answer a prompt: stdin and stdout are a terminal, no
 * agent is the caller, and this is not CI. A terminal alone proves nothing, since some
 * agents give their commands one. It takes the options of `detectCaller()`.
 *
 * @example
 * ```ts
 * import { canPrompt } from "@sdairs/is-ai-agent/output";
 *
 * const name = canPrompt() ? prompt("Project name?") : "my-app";
 * ```
 */
export function canPrompt(options?: CallerOptions): boolean {
  return hasPlaceToPrompt(options) && !callerAtStartUp(options);
}
