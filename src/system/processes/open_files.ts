// What other processes have open. Where the system does not say, each answer is "nothing".

import { attempt } from "../../util/errors.ts";
import { processReader } from "./processes.ts";
import { lsof } from "./lsof.ts";
import { isBelow } from "../runtime/paths.ts";
import { platform } from "../runtime/platform.ts";
import { readProc } from "./linux.ts";

/** Whether a process's stdin and stdout are both seen to be a terminal. */
export function usesTerminal(pid: number): boolean {
  const names = processReader().openNames([pid], [0, 1])[0]?.names ?? [];
  return names.filter((name) => /^\/dev\/(pts\/|tty)/.test(name)).length === 2;
}

/** By pid, the names of each process's stdout and stderr: a path, or a name for one pipe or socket. */
export function outputsOf(pids: readonly number[]): Map<number, string[]> {
  const rows = processReader().openNames(pids, [1, 2]);
  // Sharing /dev/null does not relate two processes. Nor does a bare word such as `pipe`, which
  // every pipe has as its name.
  const isDistinct = (name: string): boolean => name !== "/dev/null" && /^\/|\d/.test(name);
  return new Map(rows.map(({ pid, names }) => [pid, names.filter(isDistinct)]));
}

/** Whether an output of this name is a file, and no pipe, socket or terminal. */
export function isFileOutput(name: string): boolean {
  return name.startsWith("/") && !name.startsWith("/dev/");
}

/**
 * Those of these processes that work in this folder. Only macOS needs to ask, since it hides the
 * variables of a process that has changed its title.
 */
export function workingIn(folder: string, pids: readonly number[]): number[] {
  const rows = platform() === "darwin" && pids.length > 0 &&
    attempt(() => lsof(["-d", "cwd"], pids));
  return (rows || []).filter(({ names }) => names[0] && isBelow(names[0], folder))
    .map(({ pid }) => pid);
}

/** Whether a process is an app with windows: it has loaded a toolkit for them, or is in a `.app` folder. */
export function hasWindows(pid: number, program: string): boolean {
  if (platform() === "linux") {
    return /\/lib(gtk|Qt\dGui)/.test(attempt(() => readProc(`${pid}/maps`)) ?? "");
  }
  // Apple's Python runs every script from a `.app` folder, although it has no windows.
  return program.includes(".app/Contents/MacOS/") && !program.includes("/Python.app/");
}
