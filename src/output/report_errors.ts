import { onCrash, passRejectionsToParent } from "../system/runtime/crashes.ts";
import { isWorker } from "../system/runtime/self.ts";
import { attempt } from "../util/errors.ts";
import { createLogger, type LoggerOptions, type LogMethod } from "./logger.ts";

/** Global, so that two copies of this package still report once. */
const REPORTER = "is-ai-agent.reporter";

/**
 * From now on, an uncaught exception or an unhandled rejection is one record on
 * stderr, and ends the process with the error's `exitCode` (1 to 255), else 1.
 * A later call only changes the options. In a worker it leaves the error to
 * reach the parent, which can report it.
 *
 * @example
 * ```ts
 * import { reportErrors } from "@sdairs/is-ai-agent/output";
 *
 * reportErrors({ label: "my-cli" });
 * ```
 */
export function reportErrors(options?: LoggerOptions): void {
  const report = createLogger(options).error;
  if (isWorker()) return passRejectionsToParent();
  const slots = globalThis as Record<symbol, LogMethod | undefined>;
  const key = Symbol.for(REPORTER);
  const isInstalled = key in slots;
  slots[key] = report;
  if (isInstalled) return;
  let status: number | undefined;
  onCrash((error) => {
    // An exit handler may throw too.
    if (status !== undefined) return status;
    slots[key]?.(error);
    const own = attempt(() => (error as { exitCode: number }).exitCode) ?? 0;
    return status = Number.isInteger(own) && own >= 1 && own <= 255 ? own : 1;
  });
}
