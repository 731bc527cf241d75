// What each platform says of its processes, in one form.

import { errorCode } from "../../util/errors.ts";
import { linkTarget } from "../runtime/platform.ts";

/** A live process. Zombies are never listed. */
export interface LiveProcess {
  pid: number;
  /** When it started, in the platform's own form. With the pid, it is unique. lsof does not say. */
  start: string | null;
  /** The same in local time, which some stored records hold on Windows. */
  localStart?: string | undefined;
  parent: number;
  group: number;
  /** Its session. On macOS its group stands in for that, and on Windows its first living ancestor. */
  session: number;
  /** Stopped by a signal, as by Ctrl-Z. */
  isSuspended: boolean;
}

/** The processes at one moment. `pids` and `find` throw when the system does not say. */
export interface ProcessTable {
  pids(): number[];
  find(pid: number): LiveProcess | undefined;
  /** Empty when they cannot be read. */
  argumentsOf(pid: number): string[];
  /** A variable that the process was started with, where that can be read. */
  variableOf(pid: number, name: string): string | undefined;
  /** Where a path in the process's arguments leads, if that can be told. */
  followLink(pid: number, path: string): string | undefined;
  /** Whether its stdin is a terminal, where that can be told. */
  readsTerminal?(pid: number): boolean | undefined;
  /** The processor time that it has used, in milliseconds, or 0 where the system does not say. */
  busyMsOf(pid: number): number;
}

/** How one platform reads its processes. */
export interface ProcessReader {
  /** What a table costs: next to nothing, the start of a program, or over a second. */
  cost: "free" | "program" | "slow";
  /** Throws if there is none. With `waits: false`, a process may be read while it loads a program. */
  readTable(options?: { waits?: boolean }): ProcessTable;
  /** The time of day, in milliseconds, that a `start` stands for. It is rounded down. */
  timeOf(start: string): number;
  /** By pid, what these descriptors are open on. Empty where the system does not say. */
  openNames(
    pids: readonly number[],
    descriptors: readonly number[],
  ): { pid: number; names: string[] }[];
}

/** A pid, with the start time that makes it unique. Null means that the system did not say. */
export interface Identity {
  pid: number;
  start: string | null;
}

/** Whether a live process is the one that was recorded. */
export function isSame(row: LiveProcess, { pid, start }: Identity): boolean {
  return row.pid === pid && (row.start === start || row.localStart === start);
}

/** Whether one process started before another. False where start times are no numbers. */
export function isOlder(one: { start: string | null }, other: { start: string | null }): boolean {
  return Number(one.start || NaN) < Number(other.start || NaN);
}

/** Whether a process has this pid, even a zombie. A negative number asks about a process group. */
export function isPidTaken(pid: number): boolean {
  try {
    globalThis.process.kill(pid, 0);
    return true;
  } catch (error) {
    return errorCode(error) !== "ESRCH";
  }
}

type Row = LiveProcess & { line: string; busyMs?: number };

/** A table of rows that were all read at once. `split` turns a command line into its words. */
export function tableOf(rows: readonly Row[], split: (line: string) => string[]): ProcessTable {
  const byPid = new Map(rows.map((row) => [row.pid, row]));
  return {
    pids: () => [...byPid.keys()],
    find: (pid) => byPid.get(pid),
    argumentsOf: (pid) => split(byPid.get(pid)?.line ?? ""),
    variableOf: () => undefined,
    // A listing does not say which folder a relative path starts from.
    followLink: (_, path) => path.startsWith("/") ? linkTarget(path) : undefined,
    busyMsOf: (pid) => byPid.get(pid)?.busyMs ?? 0,
  };
}
