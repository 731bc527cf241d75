// This process.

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

/** Whether the runtime and our files are compiled into one program. */
export function isCompiled(): boolean {
  return !!globals.Deno?.build.standalone;
}
