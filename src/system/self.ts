// This process.

import { attempt } from "../util/errors.ts";
import { builtin } from "./builtins.ts";
import { globals } from "./runtime.ts";

/** The words after the program's name. */
export function ownArguments(): string[] {
  return globals.Deno?.args ?? globalThis.process.argv.slice(2);
}

/** Sets the status to end with, once there is nothing left to do. */
export function setExitStatus(status: number): void {
  const self = globals.Deno ?? globalThis.process;
  if (self) self.exitCode = status;
}

/** Ends the process now. */
export function exit(status: number): never {
  return (globals.Deno ?? globalThis.process).exit(status);
}

/** The working directory. */
export function workingFolder(): string {
  return (globals.Deno ?? globalThis.process).cwd();
}

/** Whether the runtime and our files are compiled into one program. */
export function isCompiled(): boolean {
  return !!globals.Deno?.build.standalone;
}

/** Whether this many bytes fit in the heap. V8 ends the process when they do not, where Bun throws. */
export function fitsInHeap(bytes: number): boolean {
  const free = globals.Bun
    ? Infinity
    : attempt(() => builtin("v8").getHeapStatistics().total_available_size);
  return bytes < (free ?? 100e6);
}

/** Whether this code runs in a worker thread, where an exit ends only the thread. */
export function isWorker(): boolean {
  return "WorkerGlobalScope" in globalThis ||
    attempt(() => builtin("worker_threads").isMainThread) === false;
}
