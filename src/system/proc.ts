// Linux's /proc.

import { builtin } from "./builtins.ts";
import { globals } from "./runtime.ts";

/** The fields of `/proc/<pid>/stat` that we use. */
export interface ProcStat {
  state: string;
  parent: number;
  group: number;
  /** The process group in the foreground of its terminal, or -1. */
  terminalGroup: number;
  /** Clock ticks from boot to its start. */
  start: string;
}

/** The text of `/proc/<path>`. Throws when it cannot be read. */
export function readProc(path: string): string {
  const file = `/proc/${path}`;
  return globals.Deno?.readTextFileSync(file) ?? builtin("fs").readFileSync(file, "utf8");
}

/** Throws when the process is gone or hidden. */
export function readProcStat(pid: number | "self"): ProcStat {
  const text = readProc(`${pid}/stat`);
  // The name before the fields is in brackets, and may itself hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  return {
    state: fields[0] ?? "",
    parent: Number(fields[1]),
    group: Number(fields[2]),
    terminalGroup: Number(fields[5]),
    start: fields[19] ?? "",
  };
}

/** A process's arguments. Throws when it is gone or hidden. */
export function readProcArguments(pid: number): string[] {
  const argv = readProc(`${pid}/cmdline`).split("\0");
  // Each ends in a NUL, and a process that has set its title leaves more.
  while (argv.at(-1) === "") argv.pop();
  return argv;
}
