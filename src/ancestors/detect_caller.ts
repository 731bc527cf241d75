import { type Caller, judgeCaller } from "../core/caller.ts";
import { givenTree } from "../core/identify.ts";
import type { DetectOptions } from "../core/types.ts";
import { isTerminal } from "../system/stdio.ts";
import { walkProcessTree } from "../system/walk.ts";
import { attempt } from "../util/errors.ts";
import type { AncestorOptions } from "./detect_ancestors.ts";

/** Where {@linkcode detectCaller} looks. With `env` given, nothing live is read. */
export interface CallerOptions extends DetectOptions, AncestorOptions {
  /** Whether stdin is a terminal. With `env` given, the default is false. */
  terminal?: boolean | undefined;
}

/**
 * The agent that is really running this command, or null. Unlike `detect()`,
 * it checks variables against the process tree and the terminal: use it for
 * whatever hurts a person when wrong, such as skipping a prompt. It never
 * throws or prompts, and never returns a process's arguments.
 *
 * @example
 * ```ts
 * import { detectCaller } from "@sdairs/is-ai-agent/ancestors";
 * import { assertEquals } from "@std/assert";
 *
 * const env = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s" };
 * assertEquals(detectCaller({ env, ancestors: [["claude"]] })?.id, "claude-code");
 * // A person, in a tmux server that the agent once started.
 * assertEquals(detectCaller({ env, ancestors: [["-bash"], ["tmux"]], terminal: true }), null);
 * ```
 */
export function detectCaller(options?: CallerOptions): Caller | null {
  return attempt(() => {
    const { env, ancestors, terminal } = options ?? {};
    return judgeCaller(options, {
      hasTerminal: () => terminal ?? (!env && isTerminal("stdin")),
      readTree: () => env || ancestors ? givenTree(ancestors) : walkProcessTree(),
    }).caller;
  }) ?? null;
}
