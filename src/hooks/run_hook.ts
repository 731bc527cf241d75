import { prepareBuiltins } from "../system/runtime/builtins.ts";
import { setTimerBesideStall } from "../system/runtime/crashes.ts";
import { variableReader } from "../system/runtime/globals.ts";
import { setExitStatus, workingFolder } from "../system/runtime/self.ts";
import { warn } from "../system/runtime/stdio.ts";
import { walkProcessTree } from "../system/processes/walk.ts";
import { answerOnce } from "./answer_once.ts";
import type { Installed } from "./read/reading.ts";
import { problemLine } from "./reply/conclude.ts";
import { hostAndState, stateInFolder } from "./state/state.ts";
import type { HandlersOptions, HookHandlers } from "./types.ts";

/**
 * Reads the payload from stdin, calls the handler for its event, and prints the
 * result in the host's form. It never rejects: a failure denies a tool call,
 * and blocks nothing else. It takes the process over: logs go to stderr, and an
 * uncaught error is a failure of the hook.
 *
 * @example
 * ```ts
 * import { runHook } from "@sdairs/is-ai-agent/hooks";
 *
 * await runHook({ plugin: "guard" }, {
 *   beforeTool: ({ tool }) => {
 *     if (tool.kind === "edit" && tool.path.endsWith(".lock")) return { deny: "Ask the user first." };
 *   },
 * });
 * ```
 */
export function runHook(options: HandlersOptions, handlers: HookHandlers): Promise<void> {
  return runAs(undefined, options, handlers);
}

/** `runHook` for an installed guard, which also knows what it was registered for. */
export async function runAs(
  installed: Installed | undefined,
  options: HandlersOptions,
  handlers: HookHandlers,
): Promise<void> {
  try {
    await prepareBuiltins();
    await answerOnce(options, handlers, {
      read: variableReader(),
      folder: workingFolder,
      open: (input) => hostAndState({ ...options, input }, installed?.hosts),
      resumption: ({ stateDir }, sessionId) =>
        stateInFolder(stateDir, `${options.plugin}+resumed`, sessionId),
      installed,
      setTimer: setTimerBesideStall,
      isAttended: (look) => look(walkProcessTree()),
    });
  } catch (error) {
    warn(problemLine(options?.plugin, error).trimEnd());
    // No reply could be written. The line that registers a guard turns this status into a denial.
    setExitStatus(1);
  }
}
