// This process.

import { globals } from "./runtime.ts";

/** The words after the program's name. */
export function ownArguments(): string[] {
  return globals.Deno?.args ?? globalThis.process.argv.slice(2);
}

/** Sets the status to end with, once there is nothing left to do. */
export function setExitStatus(status: number): void {
  (globals.Deno ?? globalThis.process).exitCode = status;
}

/** The command that runs `code` in a new process of this runtime. */
export function evalCommand(code: string): string[] {
  const { execPath, versions } = globalThis.process;
  if (globals.Deno) return [execPath, "eval", "--no-config", "--no-lock", code];
  return versions.bun ? [execPath, "--no-env-file", "-e", code] : [execPath, "-e", code];
}

/** Whether the runtime and our files are compiled into one program. */
export function isCompiled(): boolean {
  return !!globals.Deno?.build.standalone;
}
