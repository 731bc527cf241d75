import type { DetectOptions } from "../core/types.ts";
import { isTerminal } from "../system/stdio.ts";
import { type Tree, walkProcessTree } from "../system/walk.ts";
import { attempt } from "../util/errors.ts";
import type { Caller } from "./describe_caller.ts";
import type { AncestorOptions } from "./detect_ancestors.ts";
import { givenTree } from "./identify.ts";
import { judgeCaller, type Verdict } from "./judge_caller.ts";

/** Where {@linkcode detectCaller} looks. With `env` given, nothing live is read. */
export interface CallerOptions extends DetectOptions, AncestorOptions {
  /** Whether stdin is a terminal. With `env` given, the default is false. */
  terminal?: boolean | undefined;
}

/** The caller and what was set aside. A tree that has been read already can be passed as `liveTree`. */
export function findCaller(options: CallerOptions | undefined, liveTree?: Tree): Verdict {
  const { env, ancestors, terminal } = options ?? {};
  return judgeCaller(options, {
    hasTerminal: () => terminal ?? (!env && isTerminal("stdin")),
    readTree: () => env || ancestors ? givenTree(ancestors) : liveTree ?? walkProcessTree(),
  });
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
  return attempt(() => findCaller(options).caller) ?? null;
}
