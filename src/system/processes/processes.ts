// Finds processes, and tells one from a later one with the same pid.

import { attempt } from "../../util/errors.ts";
import { platform } from "../runtime/platform.ts";
import { linux } from "./linux.ts";
import { macos } from "./macos.ts";
import {
  type Identity,
  isPidTaken,
  isSame,
  type ProcessReader,
  type ProcessTable,
} from "./table.ts";
import { windows } from "./windows.ts";

/** What became of a process. It is also `gone` if another process now has its pid. */
export type Fate = "alive" | "gone" | "unknown";

/** This platform's way to read processes. */
export function processReader(): ProcessReader {
  return { linux, windows, darwin: macos, other: macos }[platform()];
}

/** The processes now. Throws if they cannot be listed. */
export function readProcessTable(options?: { waits?: boolean }): ProcessTable {
  const { readTable, cost } = processReader();
  const table = readTable(options);
  if (cost === "free") return table;
  // When they are denied, both programs can print an empty list and report success.
  if (!table.find(globalThis.process.pid)) throw new Error("the list of processes lacks this one");
  return table;
}

/**
 * The pid and start time of a process. Call it only while the pid surely still means that process.
 */
export function identify(pid: number, table: ProcessTable | undefined): Identity {
  return { pid, start: attempt(() => table?.find(pid)?.start) ?? null };
}

/**
 * Whether this process is still alive. Without a table we can only tell that it has gone, when its
 * pid is free.
 */
export function fateOf({ pid, start }: Identity, table: ProcessTable | undefined): Fate {
  try {
    if (!table) return isPidTaken(pid) ? "unknown" : "gone";
    const found = table.find(pid);
    if (found && start === null) return "unknown";
    return found && isSame(found, { pid, start }) ? "alive" : "gone";
  } catch {
    return "unknown";
  }
}

/** Whether a process has surely ended. It starts no program, so it can be asked in a loop. */
export function hasEnded(identity: Identity): boolean {
  const table = processReader().cost === "free" ? attempt(readProcessTable) : undefined;
  return fateOf(identity, table) === "gone";
}

/** Whether it is worth reading the table unasked. Where that takes over a second, it is not. */
export function isTableQuick(): boolean {
  return processReader().cost !== "slow";
}

/** When a process started, in milliseconds since 1970, or 0 where the system does not say. */
export function startTimeOf({ start }: Identity): number {
  return (start && attempt(() => processReader().timeOf(start))) || 0;
}
