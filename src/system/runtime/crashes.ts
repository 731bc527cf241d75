// The ways in which this process can end before its work is done.

import { errorCode } from "../../util/errors.ts";
import { builtin, hasBuiltins } from "./builtins.ts";
import { globals } from "./globals.ts";
import { exit } from "./self.ts";
import { warn } from "./stdio.ts";

interface CrashEvent {
  error?: unknown;
  reason?: unknown;
  preventDefault(): void;
}

function onDenoEvent(type: string, listener: (event: CrashEvent) => void): void {
  (globalThis as unknown as { addEventListener: typeof onDenoEvent }).addEventListener(
    type,
    listener,
  );
}

/** Takes over uncaught exceptions and unhandled rejections. The process ends with the status that `report` gives. */
export function onCrash(report: (error: unknown) => number): void {
  const crash = (error: unknown): void => exit(report(error));
  if (globals.Deno) {
    for (const [type, key] of [["error", "error"], ["unhandledrejection", "reason"]] as const) {
      onDenoEvent(type, (event) => {
        event.preventDefault();
        crash(event[key]);
      });
    }
  } else if (globalThis.process) {
    globalThis.process.on("uncaughtException", crash).on("unhandledRejection", crash);
  } else warn("is-ai-agent: cannot report errors: this runtime has no process object");
}

/** For a worker. Bun reports an unhandled rejection only if the worker has more to do, so this gives it a turn. */
export function passRejectionsToParent(): void {
  if (globals.Bun) globalThis.process.once("beforeExit", () => setTimeout(() => {}, 1));
}

/** Calls `listener` as the process ends. It may write, and set another exit status. */
export function onExit(listener: (status: number) => void): void {
  const { Deno } = globals;
  if (Deno) onDenoEvent("unload", () => listener(Deno.exitCode));
  else globalThis.process?.on("exit", listener);
}

/**
 * Calls `listener` when nothing is left that could settle a promise. Deno gives no sign of that.
 * Returns a function that ends the watch.
 */
export function onStall(listener: (error: Error) => void): () => void {
  if (globals.Deno || !globalThis.process) return () => {};
  const report = (): void => listener(new Error("the handler's promise never settled"));
  globalThis.process.on("beforeExit", report);
  return () => globalThis.process.off("beforeExit", report);
}

/** A timer that does not hide a stall by being something to wait for. Returns a function that cancels it. */
export function setTimerBesideStall(listener: () => void, milliseconds: number): () => void {
  const timer = setTimeout(listener, milliseconds);
  if (!globals.Deno) (timer as unknown as { unref(): void }).unref();
  return () => clearTimeout(timer);
}

/** A script can reach only globals. A new context would do too, but takes a millisecond to make. */
const TIMED_ACTION = "is-ai-agent.action";

/** Calls `action`, and throws `lateness()` if it is busy for too long. No timer can interrupt a loop. */
export function withinTime(
  action: () => unknown,
  milliseconds: number,
  lateness: () => Error,
): unknown {
  if (milliseconds <= 0) throw lateness();
  if (!hasBuiltins()) return action();
  (globalThis as Record<symbol, unknown>)[Symbol.for(TIMED_ACTION)] = action;
  try {
    return builtin("vm").runInThisContext(`globalThis[Symbol.for("${TIMED_ACTION}")]()`, {
      timeout: Math.ceil(milliseconds),
      displayErrors: false,
    });
  } catch (error) {
    throw errorCode(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? lateness() : error;
  }
}
