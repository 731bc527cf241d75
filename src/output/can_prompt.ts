import { callerAtStartUp } from "../ancestors/detect_caller.ts";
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

function isCi(): boolean {
  const read = variableReader();
  return !isFalse(read("CI")) && CI_VARIABLES.some((name) => read(name));
}

/** Whether a prompt could be shown and answered here, if the caller is a person. */
export function hasPlaceToPrompt(): boolean {
  return isTerminal("stdin") && isTerminal("stdout") && !isCi();
}

/**
 * Whether a person can answer a prompt: stdin and stdout are a terminal, no
 * agent is the caller, and this is not CI. A terminal alone proves nothing, since some
 * agents give their commands one.
 *
 * @example
 * ```ts
 * import { canPrompt } from "@sdairs/is-ai-agent/output";
 *
 * const name = canPrompt() ? prompt("Project name?") : "my-app";
 * ```
 */
export function canPrompt(): boolean {
  return hasPlaceToPrompt() && !callerAtStartUp();
}
