// The same pipeline as a real hook, for a test: it has no stdin, no exit and no files.

import { type Env, type ReadVariable, variableReader } from "../system/runtime/globals.ts";
import { detectHost } from "./hosts/detect_host.ts";
import { callHandler } from "./decide/call_handler.ts";
import { failsClosed } from "./decide/options.ts";
import type { Result } from "./decide/result.ts";
import { payloadOf } from "./read/read_payload.ts";
import { readCall, type World } from "./read/reading.ts";
import { conclude } from "./reply/conclude.ts";
import { checkStateOptions, stateInMemory } from "./state/state.ts";
import type { HandlersOptions, HookHandlers } from "./types.ts";

/** The home folder when `env` names none. */
const HOME = "/home/user";

/** What a host would give a hook. */
export interface HookCall {
  /** The payload, as an object or as JSON. */
  input: Readonly<Record<string, unknown>> | string;
  /** The hook's variables. The default is none. */
  env?: Env | undefined;
  /** Whether a person is seen at a host that asks only then, as Gemini CLI does. The default is false. */
  attended?: boolean | undefined;
}

/** What the hook would answer. */
export interface HookAnswer {
  /** What the handlers decided, in the same form for every host. */
  result: Result;
  /** The `result` in the host's own form. */
  stdout: string;
  /** The hook's exit status. */
  status: number;
  /** What the hook would print on stderr, such as the cause of a failure. Left out if there is nothing. */
  stderr?: string;
}

/**
 * Gives the answer that {@linkcode runHook} would give to this payload. It reads
 * nothing of this process, and the plugin's state is empty and kept in memory.
 *
 * @example
 * ```ts
 * import { answerHook } from "@sdairs/is-ai-agent/hooks";
 * import { assertEquals } from "@std/assert";
 *
 * const input = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };
 * const { result } = await answerHook({ plugin: "guard" }, { beforeTool: () => ({ ask: "Sure?" }) }, { input });
 * assertEquals(result, { ask: "Sure?" });
 * ```
 */
export async function answerHook(
  options: HandlersOptions,
  handlers: HookHandlers,
  call: HookCall,
): Promise<HookAnswer> {
  if (call?.input === undefined) {
    throw new TypeError("answerHook needs { input }, the hook's payload");
  }
  const readGiven = variableReader(call.env ?? {});
  const read: ReadVariable = (name) =>
    readGiven(name) || (["HOME", "USERPROFILE"].includes(name) ? HOME : readGiven(name));
  const world: World = {
    read,
    folder: () => "/",
    setTimer(listener, milliseconds): () => void {
      const timer = setTimeout(listener, milliseconds);
      return () => clearTimeout(timer);
    },
    isAttended: () => !!call.attended,
    resumption: stateInMemory,
    open(input): ReturnType<World["open"]> {
      checkStateOptions(options);
      return { host: detectHost({ ...options, env: read, input }), state: stateInMemory() };
    },
  };
  const reading = await readCall(options, () => payloadOf(call.input), world);
  const { result, stdout, status, stderr } = conclude(
    reading,
    await callHandler(options, handlers, reading, world),
    { plugin: options?.plugin, isClosed: failsClosed(options, handlers, reading) },
  );
  return { result, stdout, status, ...stderr && { stderr } };
}
