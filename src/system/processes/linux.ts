// Linux's /proc.

import { attempt } from "../../util/errors.ts";
import { sleepSync } from "../../util/time.ts";
import { builtin } from "../runtime/builtins.ts";
import { linkTarget } from "../runtime/platform.ts";
import { isPidTaken, type LiveProcess, type ProcessReader, type ProcessTable } from "./table.ts";
import { globals } from "../runtime/globals.ts";

/** The text of `/proc/<path>`. Throws when it cannot be read. */
export function readProc(path: string): string {
  const file = `/proc/${path}`;
  return globals.Deno?.readTextFileSync(file) ?? builtin("fs").readFileSync(file, "utf8");
}

/** What a process's descriptor is open on, if that can be read. */
export function openName(pid: number, descriptor: number | string): string | undefined {
  return attempt(() => builtin("fs").readlinkSync(`/proc/${pid}/fd/${descriptor}`));
}

/** Linux counts processor time in hundredths of a second. */
const TICK_MS = 10;
/** The longest that we wait for a program to be loaded. */
const LOADING_MS = 200;

function statFields(pid: number | "self"): string[] {
  const text = readProc(`${pid}/stat`);
  // The name before the fields is in brackets, and may itself hold spaces and brackets.
  return text.slice(text.lastIndexOf(")") + 2).split(" ", 26);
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

/**
 * Where a process's code and stack are in memory, which changes whenever it starts another program.
 * Undefined while it is still loading one.
 */
function programAddress(pid: number): string | undefined {
  const [memorySize, , , code, , stack] = statFields(pid).slice(20);
  // Linux sets the code's address only once the arguments and variables are in place. A kernel
  // thread has no memory and never gets an address, and some sandboxes show none, even for us.
  const isLoading = code === "0" && memorySize !== "0" && statFields("self")[23] !== "0";
  return isLoading ? undefined : `${code} ${stack}`;
}

/**
 * A process's `cmdline` or `environ`. They come back empty or cut short if it starts a program
 * while we read, so we try until the same program was loaded before and after.
 */
function readProgramText(pid: number, file: string): string {
  for (let waited = 0;; waited++) {
    const before = programAddress(pid);
    const text = readProc(`${pid}/${file}`);
    if ((before && before === programAddress(pid)) || waited === LOADING_MS) return text;
    sleepSync(1);
  }
}

/**
 * Reads each process when it is asked for. With `waits: false` it does not check whether a process
 * is in the middle of starting a program.
 */
export function procTable({ waits = true }: { waits?: boolean } = {}): ProcessTable {
  // A sandbox may leave /proc empty, or show the /proc of another pid namespace.
  const isOurs = parseInt(readProc("self/stat")) === (globals.Deno ?? globalThis.process).pid;
  if (!isOurs) {
    throw Object.assign(new Error("/proc is another namespace's"), {
      code: "another namespace's /proc",
    });
  }
  const read = (pid: number, file: string): string | undefined =>
    attempt(() => waits ? readProgramText(pid, file) : readProc(`${pid}/${file}`));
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
      const argv = read(pid, "cmdline")?.split("\0") ?? [];
      // Each argument ends in a NUL, and a process that has set its title leaves extra ones.
      while (argv.at(-1) === "") argv.pop();
      return argv;
    },
    variableOf: (pid, name) =>
      read(pid, "environ")?.split("\0").find((pair) => pair.startsWith(`${name}=`))
        ?.slice(name.length + 1),
    followLink: (pid, path) => linkTarget(path.startsWith("/") ? path : `/proc/${pid}/cwd/${path}`),
    readsTerminal(pid): boolean | undefined {
      const name = openName(pid, 0);
      return name === undefined ? undefined : name.startsWith("/dev/") && name !== "/dev/null";
    },
    busyMsOf(pid): number {
      const [user = 0, system = 0] = attempt(() => statFields(pid).slice(11, 13).map(Number)) ?? [];
      return (user + system) * TICK_MS;
    },
  };
}

export const linux: ProcessReader = {
  cost: "free",
  readTable: procTable,
  timeOf: (start) =>
    Date.now() - parseFloat(readProc("uptime")) * 1000 + (Number(start) - 1) * TICK_MS,
  openNames: (pids, descriptors) =>
    pids.map((pid) => ({ pid, names: descriptors.flatMap((each) => openName(pid, each) ?? []) })),
};
