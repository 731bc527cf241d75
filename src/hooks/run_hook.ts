import { prepareBuiltins } from "../system/builtins.ts";
import { setExitStatus } from "../system/self.ts";
import { write } from "../system/stdio.ts";
import { requireChoice } from "../util/checks.ts";
import { contextOf, report } from "./context.ts";
import { answerWithHandlers } from "./handlers.ts";
import { HOOK_EVENTS } from "./host_entry.ts";
import { formatHookOutput } from "./output.ts";
import { eventOf } from "./payload.ts";
import { readPayload } from "./read_payload.ts";
import type { HandlersOptions, HookHandler, HookHandlers, HookOptions } from "./types.ts";

async function answerWithFunction(options: HookOptions, handler: HookHandler): Promise<string> {
  // Before anything can fail: Codex reports an error for a hook that leaves its stdin unread.
  const input = await readPayload();
  const found = eventOf(input);
  const event = options.event ?? HOOK_EVENTS.find((event) => event === found) ?? "other";
  requireChoice("event", event, HOOK_EVENTS);
  const context = { ...contextOf(options, input, event), event };
  return formatHookOutput(context.host, event, await handler(context) ?? null);
}

/**
 * Reads the payload from stdin, calls `handler`, and prints its result in the
 * host's shape. It never rejects: a failure is one line on stderr, nothing on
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
 * blocks nothing unless `onError` is `deny`. `console.log` goes to stderr.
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
  try {
    await prepareBuiltins();
    const answer = typeof given === "function"
      ? answerWithFunction(options as HookOptions, given)
      : answerWithHandlers(options as HandlersOptions, given);
    write("stdout", await answer);
  } catch (error) {
    report(options, error);
    // Not 2, which tells a host to block the prompt.
    if (typeof given === "function") setExitStatus(1);
  }
}
