import { detectCaller } from "../ancestors/mod.ts";
import { isFalse } from "../core/values.ts";
import { isTerminal } from "../system/stdio.ts";
import { variableReader } from "../system/variables.ts";

/** Build servers that do not set `CI`. */
const OTHER_CI_VARIABLES = [
  "CONTINUOUS_INTEGRATION",
  "JENKINS_URL",
  "TEAMCITY_VERSION",
  "TF_BUILD",
];

function isCi(): boolean {
  const read = variableReader();
  return !isFalse(read("CI")) && ["CI", ...OTHER_CI_VARIABLES].some((name) => read(name));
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
  return isTerminal("stdin") && isTerminal("stdout") && !isCi() &&
    !detectCaller({ terminal: true });
}
