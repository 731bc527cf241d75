// Runs a set of handlers in this process, and answers exactly once however they end.

import { onCrash, onExit, onStall } from "../system/runtime/crashes.ts";
import { divertStdout } from "../system/runtime/divert_stdout.ts";
import { exit, setExitStatus } from "../system/runtime/self.ts";
import { warn, write } from "../system/runtime/stdio.ts";
import { attempt, messageOf } from "../util/errors.ts";
import { TRIAL_PREFIX, TRIAL_VARIABLE, type TrialReport } from "../util/trial.ts";
import { callHandler, failure, type Verdict } from "./decide/call_handler.ts";
import { failsClosed, HANDLER_NAMES } from "./decide/options.ts";
import { readPayload } from "./read/read_payload.ts";
import { readCall, type World } from "./read/reading.ts";
import { conclude, problemLine } from "./reply/conclude.ts";
import type { HandlersOptions, HookHandlers } from "./types.ts";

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
  const plugin = options?.plugin;
  const reading = await readCall(options, readPayload, world);
  const isSecondRun = !reading.unread && world.installed?.isSecondRun(reading);
  if (isSecondRun) handlers = {};
  const isClosed = failsClosed(options, handlers, reading);
  const notice = isSecondRun ? undefined : world.installed?.notice;

  let answeredStatus: number | undefined;
  /** Prints the reply unless one has been printed, and gives its exit status. */
  function answer(final: Verdict): number {
    if (answeredStatus !== undefined) return answeredStatus;
    const reply = conclude(reading, final, { plugin, isClosed, notice, hasLogged: hasLogged() });
    answeredStatus = reply.status;
    attempt(() => write("stderr", reply.stderr));
    if (world.read(TRIAL_VARIABLE)) {
      const report: TrialReport = {
        plugin,
        onError: options?.onError,
        timeoutMs: options?.timeoutMs,
        handlers: HANDLER_NAMES.filter((name) => handlers?.[name]),
        isDenied: !!reply.result.deny || reply.status !== 0,
        result: reply.result,
        notice,
        failure: final.failures.map(messageOf)[0],
      };
      warn(`\n${TRIAL_PREFIX}${JSON.stringify(report)}`);
    }
    write("stdout", reply.stdout);
    if (reply.status !== 0) setExitStatus(reply.status);
    return reply.status;
  }
  function fail(cause: unknown): number {
    if (answeredStatus !== undefined) warn(problemLine(plugin, cause).trimEnd());
    return answer(failure(cause));
  }

  let passing: Verdict | undefined = undefined;
  onCrash(fail);
  onExit((status) => {
    // A handler that exits with 0 or 2 has answered the host by itself.
    if (status !== 0 && status !== 2 && isClosed && answeredStatus === undefined) {
      setExitStatus(fail(new Error(`the process exited with status ${status}`)));
    } else if (passing) setExitStatus(answer(passing) || status);
  });
  const stopWatching = onStall((error) => exit(fail(error)));
  const verdict = await callHandler(options, handlers, reading, world);
  stopWatching();
  if (verdict.isLate) exit(answer(verdict));
  // Work that a guard has started may still fail, such as a promise that it did not await. A guard that
  // denies on failure therefore lets a call pass only as its process ends, which the host waits for
  // anyway.
  if (isClosed && !verdict.result.deny && verdict.failures.length === 0) passing = verdict;
  else answer(verdict);
}
