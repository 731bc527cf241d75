// Finds processes, and tells one from a later one with the same pid.

import { attempt } from "../util/errors.ts";
import { PS_COLUMNS, psTable, windowsTable } from "./listing.ts";
import { platform } from "./platform.ts";
import { procTable } from "./proc.ts";
import { type Identity, isPidTaken, isSame, type ProcessTable } from "./process_table.ts";
import { isWindows } from "./runtime.ts";
import { ps, windowsProcesses } from "./tools.ts";

/** What became of a process. It is also `gone` if another process now has its pid. */
export type Fate = "alive" | "gone" | "unknown";

function listProcesses(): ProcessTable {
  if (!isWindows()) return psTable(ps(PS_COLUMNS), ps);
  // This is two statements because webpack 5.114's minifier turns the single expression into
  // invalid code.
  const rows = windowsProcesses();
  return windowsTable(rows);
}

/** This platform's table. Off Linux it takes a call to ps or PowerShell. Throws if there is none. */
export function readProcessTable(): ProcessTable {
  if (platform() === "linux") return procTable();
  const table = listProcesses();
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
  return fateOf(identity, platform() === "linux" ? attempt(procTable) : undefined) === "gone";
}
