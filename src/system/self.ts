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

/** Why this runtime cannot start a process that outlives it, if it cannot. Old ones ignore `detached`. */
export function detachProblem(): string | undefined {
  const [name, version, least] = globals.Deno
    ? ["Deno", globals.Deno.version.deno, "2.4.5"]
    : ["Bun", globalThis.process.versions.bun, "1.1.1"];
  const rank = (text: string): number =>
    text.split(".", 3).reduce((sum, part) => sum * 1000 + parseInt(part), 0);
  if (!version || rank(version) >= rank(least)) return undefined;
  return `detaching a server needs ${name} ${least} or later, and this is ${version}`;
}
