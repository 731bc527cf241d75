// Finds processes, and tells one from a later one with the same pid.

import { attempt, errorCode } from "../util/errors.ts";
import { builtin } from "./builtins.ts";
import { platform } from "./platform.ts";
import { readProcStat } from "./proc.ts";
import { ps, windowsProcesses } from "./tools.ts";

/** A pid, with the start time that makes it unique. Null means that the system did not say. */
export interface Identity {
  pid: number;
  start: string | null;
}

/** A live process. Zombies are never listed. */
export interface LiveProcess {
  pid: number;
  start: string;
  parent: number;
  group: number;
}

/** Reads the output of `ps -o pid=,ppid=,pgid=,stat=,lstart=`. */
export function parsePs(output: string): LiveProcess[] {
  return [...output.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.*\S) *$/gm)].map((row) => ({
    pid: Number(row[1]),
    parent: Number(row[2]),
    group: Number(row[3]),
    start: row[4] ?? "",
  }));
}

/** Whether a pid, or the group of a negative one, is taken. */
function isPidTaken(pid: number): boolean {
  try {
    globalThis.process.kill(pid, 0);
    return true;
  } catch (error) {
    return errorCode(error) !== "ESRCH";
  }
}

function fromProc(pid: number): LiveProcess | undefined {
  const { state, parent, group, start } = readProcStat(pid);
  return state === "Z" || state === "X" ? undefined : { pid, start, parent, group };
}

/** Every live process. Throws if the system does not say. */
export function listProcesses(): LiveProcess[] {
  if (platform() === "windows") return windowsProcesses().map((row) => ({ ...row, group: 0 }));
  if (platform() !== "linux") return parsePs(ps(["pid", "ppid", "pgid", "stat", "lstart"]));
  return builtin("fs").readdirSync("/proc")
    .flatMap((name) => (/^\d+$/.test(name) && attempt(() => fromProc(Number(name)))) || []);
}

/** The process with this pid, if there is one. Throws if the system does not say. */
export function findProcess(pid: number): LiveProcess | undefined {
  if (!isPidTaken(pid)) return undefined;
  try {
    return platform() === "linux" ? fromProc(pid) : listProcesses().find((row) => row.pid === pid);
  } catch (error) {
    if (isPidTaken(pid)) throw error;
    return undefined;
  }
}

/** The identity of a process that is known to be ours. */
export function identify(pid: number): Identity {
  return { pid, start: attempt(() => findProcess(pid)?.start) ?? null };
}

/** What became of a process. `reused` means that another one has its pid. */
export function fateOf({ pid, start }: Identity): "alive" | "gone" | "reused" | "unknown" {
  try {
    const found = findProcess(pid);
    if (!found) return "gone";
    return start === null ? "unknown" : found.start === start ? "alive" : "reused";
  } catch {
    return "unknown";
  }
}

/** Whether a process group has a member. Zombies do not count: a container may never reap them. */
export function isGroupAlive(group: number): boolean {
  return isPidTaken(-group) &&
    (attempt(() => listProcesses().some((row) => row.group === group)) ?? true);
}

/** Whether this process has that pid, or is below the one that has. */
export function isAtOrBelow(pid: number): boolean {
  const seen = new Set([globalThis.process.pid]);
  let parent: number | undefined = globalThis.process.ppid;
  while (parent && !seen.has(parent)) {
    seen.add(parent);
    const child: number = parent;
    parent = attempt(() => findProcess(child)?.parent);
  }
  return seen.has(pid);
}
