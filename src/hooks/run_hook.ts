import { prepareBuiltins } from "../system/builtins.ts";
import { setExitStatus, workingFolder } from "../system/self.ts";
import { warn, write } from "../system/stdio.ts";
import { variableReader } from "../system/runtime.ts";
import { answerOnce } from "./answer_once.ts";
import { callFunction } from "./one_function.ts";
import { problemLine, type World } from "./pipeline.ts";
import { readPayload } from "./read_payload.ts";
import { hostAndState } from "./state.ts";
import type { HandlersOptions, HookHandler, HookHandlers, HookOptions } from "./types.ts";

/**
 * Reads the payload from stdin, calls `handler`, and prints its result in the
 * host's form. It never rejects: a failure is one line on stderr, nothing on
 * stdout and exit status 1.
 *
 * @example
 * ```ts
 * import { runHook } from "@sdairs/is-ai-agent/hooks";
 *
 * await runHook({ plugin: "terse" }, ({ prompt, state }) => {
 *   if (prompt === "/terse off") state.setMode("off");
 *   if (state.readMode() !== "off") return { context: "Answer briefly." };
 * });
 * ```
 */
export function runHook(options: HookOptions, handler: HookHandler): Promise<void>;
/**
 * Calls the handler for the payload's event, which can deny a tool call or keep
 * the agent going. It never rejects: a failure is one line on stderr, and
 * blocks nothing unless `onError` is `deny`. It takes the process over: logs go
 * to stderr, and an uncaught error is a failure of the hook.
 *
 * @example
 * ```ts
 * import { runHook } from "@sdairs/is-ai-agent/hooks";
 *
 * await runHook({ plugin: "guard" }, {
 *   beforeTool: ({ tool }) => {
 *     if (tool.kind === "shell" && tool.command.includes("rm -rf")) return { deny: "Ask the user first." };
 *   },
 * });
 * ```
 */
export function runHook(options: HandlersOptions, handlers: HookHandlers): Promise<void>;
export async function runHook(
  options: HookOptions | HandlersOptions,
  given: HookHandler | HookHandlers,
): Promise<void> {
  const world: World = {
    read: variableReader(),
    folder: workingFolder,
    open: (input) => hostAndState({ ...options, input }),
  };
  try {
    await prepareBuiltins();
    if (typeof given !== "function") {
      return await answerOnce(options as HandlersOptions, given, world);
    }
    // First, since Codex reports an error for a hook that leaves its stdin unread.
    const payload = await readPayload();
    write("stdout", await callFunction(options as HookOptions, given, payload, world));
  } catch (error) {
    warn(problemLine(options, error).trimEnd());
    // Not 2, which tells a host to block the prompt.
    if (typeof given === "function") setExitStatus(1);
  }
}
