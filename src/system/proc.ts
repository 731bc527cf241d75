// Linux's /proc.

import { attempt } from "../util/errors.ts";
import { sleepSync } from "../util/time.ts";
import { builtin } from "./builtins.ts";
import { linkTarget } from "./platform.ts";
import { isPidTaken, type LiveProcess, type ProcessTable } from "./process_table.ts";
import { globals } from "./runtime.ts";

/** The text of `/proc/<path>`. Throws when it cannot be read. */
export function readProc(path: string): string {
  const file = `/proc/${path}`;
  return globals.Deno?.readTextFileSync(file) ?? builtin("fs").readFileSync(file, "utf8");
}

/** Linux counts processor time in hundredths of a second. */
const TICK_MS = 10;
/** The longest that we wait for a program to be loaded. */
const LOADING_MS = 200;

function statFields(pid: number): string[] {
  const text = readProc(`${pid}/stat`);
  // The name before the fields is in brackets, and may itself hold spaces and brackets.
  return text.slice(text.lastIndexOf(")") + 2).split(" ", 20);
}

function readStat(pid: number): LiveProcess | undefined {
  const fields = statFields(pid);
  // A process whose first thread has ended shows as a zombie while the others run.
  if (fields[0] === "X" || (fields[0] === "Z" && Number(fields[17]) <= 1)) return undefined;
  return {
    pid,
    start: fields[19] ?? "",
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    isSuspended: fields[0] === "T",
  };
}

/** A program that is still being loaded shows no variables and no arguments yet, so we wait for it. */
function variablesOf(pid: number): string {
  // A kernel thread never has arguments, and it has no session either.
  const isLoading = (): boolean => readProc(`${pid}/cmdline`) === "" && !!readStat(pid)?.session;
  const text = readProc(`${pid}/environ`);
  if (text) return text;
  for (let waited = 0; waited < LOADING_MS && isLoading(); waited++) sleepSync(1);
  return readProc(`${pid}/environ`);
}

/** Reads each process when it is asked for. */
export function procTable(): ProcessTable {
  // A sandbox may leave /proc empty, or show the /proc of another pid namespace.
  const isOurs = parseInt(readProc("self/stat")) === (globals.Deno ?? globalThis.process).pid;
  if (!isOurs) {
    throw Object.assign(new Error("/proc is another namespace's"), {
      code: "another namespace's /proc",
    });
  }
  return {
    pids: () => builtin("fs").readdirSync("/proc").map(Number).filter(Boolean),
    find(pid): LiveProcess | undefined {
      try {
        return readStat(pid);
      } catch (error) {
        if (isPidTaken(pid)) throw error;
        return undefined;
      }
    },
    argumentsOf(pid): string[] {
      const argv = attempt(() => readProc(`${pid}/cmdline`))?.split("\0") ?? [];
      // Each argument ends in a NUL, and a process that has set its title leaves extra ones.
      while (argv.at(-1) === "") argv.pop();
      return argv;
    },
    variableOf: (pid, name) =>
      attempt(() => variablesOf(pid))?.split("\0").find((pair) => pair.startsWith(`${name}=`))
        ?.slice(name.length + 1),
    followLink: (pid, path) => linkTarget(path.startsWith("/") ? path : `/proc/${pid}/cwd/${path}`),
    busyMsOf(pid): number {
      const [user = 0, system = 0] = attempt(() => statFields(pid).slice(11, 13).map(Number)) ?? [];
      return (user + system) * TICK_MS;
    },
  };
}
