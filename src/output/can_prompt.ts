import { detectCaller } from "../ancestors/mod.ts";
import { OTHER_CI_VARIABLES } from "../core/catalogue.ts";
import { isFalse } from "../core/engine.ts";
import { isTerminal } from "../system/stdio.ts";
import { variableReader } from "../system/variables.ts";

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
