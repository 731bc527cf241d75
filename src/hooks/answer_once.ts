// Runs a set of handlers in this process, and answers exactly once however they end.

import { onCrash, onExit, onStall, withinTime } from "../system/crashes.ts";
import { divertStdout } from "../system/divert_stdout.ts";
import { exit, setExitStatus } from "../system/self.ts";
import { warn, write } from "../system/stdio.ts";
import { attempt } from "../util/errors.ts";
import {
  callHandler,
  conclude,
  failsClosed,
  failure,
  problemLine,
  readPayloadAs,
  timeLimit,
  type Verdict,
  type World,
} from "./pipeline.ts";
import { readPayload, salvageOf } from "./read_payload.ts";
import type { HandlersOptions, HookHandlers, Payload } from "./types.ts";

/**
 * Reads the payload, calls its handler and prints the reply. A failure never changes the exit
 * status: Copilot takes any but 0 for a denial, and Claude Code then ignores the reply.
 */
export async function answerOnce(
  options: HandlersOptions,
  handlers: HookHandlers,
  world: World,
): Promise<void> {
  const hasLogged = divertStdout();
  let verdict: Verdict | undefined;
  let payload: Payload;
  try {
    payload = await readPayload();
  } catch (error) {
    payload = salvageOf(error);
    verdict = failure(error);
  }
  const isRead = !verdict;
  const reading = readPayloadAs(options, payload, world);
  const isClosed = failsClosed(options, reading, isRead);

  let answeredStatus: number | undefined;
  /** Prints the reply unless one has been printed, and gives its exit status. */
  function answer(final: Verdict): number {
    if (answeredStatus !== undefined) return answeredStatus;
    const reply = conclude(options, reading, final, { isRead, hasLogged: hasLogged() });
    answeredStatus = reply.status;
    attempt(() => write("stderr", reply.stderr));
    write("stdout", reply.stdout);
    if (reply.status !== 0) setExitStatus(reply.status);
    return reply.status;
  }
  function fail(cause: unknown): number {
    if (answeredStatus !== undefined) warn(problemLine(options, cause).trimEnd());
    return answer(failure(cause));
  }

  onCrash(fail);
  onExit((status) => {
    // A handler that exits with 0 or 2 has answered the host by itself.
    if (status !== 0 && status !== 2 && isClosed && answeredStatus === undefined) {
      setExitStatus(fail(new Error(`the process exited with status ${status}`)));
    } else if (verdict) answer(verdict);
  });

  if (!verdict) {
    const limit = timeLimit(options);
    const timer = limit && setTimeout(() => exit(fail(limit.lateness())), limit.milliseconds);
    const stopWatching = onStall(
      (error) => exit(fail(error)),
      isClosed && options?.timeoutMs === undefined,
    );
    const call = limit &&
      ((handler: () => unknown) => withinTime(handler, limit.milliseconds, limit.lateness));
    verdict = await callHandler(options, handlers, reading, world, call);
    clearTimeout(timer);
    stopWatching();
  }
  // What a guard has started may still fail, as a promise that it did not await does. So a guard that
  // fails closed lets a call pass only as the process ends, which the host waits for anyway.
  const letsCallPass = isClosed && !verdict.result.deny && verdict.failures.length === 0;
  if (!letsCallPass) answer(verdict);
}
