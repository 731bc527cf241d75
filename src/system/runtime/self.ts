// This process.

import { attempt } from "../../util/errors.ts";
import { builtin } from "./builtins.ts";
import { globals } from "./globals.ts";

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

/** Whether this code runs in a worker thread, where an exit ends only the thread. */
export function isWorker(): boolean {
  return "WorkerGlobalScope" in globalThis ||
    attempt(() => builtin("worker_threads").isMainThread) === false;
}
