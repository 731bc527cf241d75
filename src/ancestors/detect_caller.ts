import type { DetectOptions } from "../core/types.ts";
import { isTerminal } from "../system/runtime/stdio.ts";
import { isWalkSlow, type Tree, walkProcessTree } from "../system/processes/walk.ts";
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

const UNREAD: Tree = { processes: [], isWhole: false };

/** A terminal on any stream suggests a person, who must not wait for ps or PowerShell. */
function liveTree(isMarked: boolean): Tree {
  const isSpared = !isMarked && isWalkSlow() &&
    (["stdin", "stdout", "stderr"] as const).some(isTerminal);
  return isSpared ? UNREAD : walkProcessTree();
}

/** The caller and what was set aside. Whoever has read the tree already passes it in `readTree`. */
export function findCaller(
  options: CallerOptions | undefined,
  readTree: (isMarked: boolean) => Tree = liveTree,
): Verdict {
  const { env, ancestors, terminal } = options ?? {};
  return judgeCaller(options, {
    hasTerminal: () => terminal ?? (!env && isTerminal("stdin")),
    readTree: env || ancestors ? () => givenTree(ancestors) : readTree,
  });
}

/**
 * The caller, for code that runs at every start of a tool. With no marker it never starts ps or
 * PowerShell, since a person's command may have no terminal either.
 */
export function callerAtStartUp(options?: CallerOptions): Caller | null {
  const readTree = (isMarked: boolean): Tree =>
    !isMarked && isWalkSlow() ? UNREAD : walkProcessTree();
  return attempt(() => findCaller(options, readTree).caller) ?? null;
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
