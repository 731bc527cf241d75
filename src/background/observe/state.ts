// Pure decisions over what was observed.

import type { LiveProcess } from "../../system/processes/table.ts";
import type { Fate } from "../../system/processes/processes.ts";
import type { ServerRecord } from "../store/record.ts";
import type { Endpoint } from "./urls.ts";

/** A run's state. `unknown` means that we cannot tell, and then nothing is deleted or signalled. */
export type State = "starting" | "running" | "stopping" | "ended" | "unknown";

/** Whether a server in this state has processes that are known to be its own. */
export function isLive(state: State): boolean {
  return state !== "ended" && state !== "unknown";
}

/**
 * The processes that keep a server running after its command has exited: those that listen, and the
 * watchers above them. A helper that was merely left behind is not one.
 */
export function stillServing(
  record: ServerRecord,
  members: readonly LiveProcess[],
  endpoints: readonly Endpoint[] = [],
): LiveProcess[] {
  const holders = endpoints
    .filter(({ port, announcement }) => !record.confirmed || announcement || port === record.port)
    .flatMap(({ pids }) => pids);
  // A detached command that has never listened may be a watcher with no socket.
  if (holders.length === 0) return record.background && !record.confirmed ? [...members] : [];
  const serving = new Set(members.filter(({ pid }) => holders.includes(pid)));
  for (const { parent } of serving) {
    const watcher = members.find(({ pid }) => pid === parent);
    if (watcher) serving.add(watcher);
  }
  return [...serving];
}

/** What a reader found of a run on this machine. */
export interface Findings {
  owner: Fate;
  /** What became of the command's process. It is also `gone` before the command has started. */
  command: Fate;
  /** Undefined where processes cannot be listed. */
  members: readonly LiveProcess[] | undefined;
  others: ServerRecord["others"];
  endpoints: readonly Endpoint[] | undefined;
  /** The command's group has a process that cannot be shown to be the run's. */
  hasUnprovenGroup: boolean;
}

/** What a run with no recorded end is doing. */
export function stateOf(
  record: ServerRecord,
  { owner, command, members, endpoints, hasUnprovenGroup }: Findings,
): State {
  if (owner === "alive") {
    // An owner with no start time could not read the process table that we read. It may know of a
    // process that we miss.
    const isEmpty = members?.length === 0 && !hasUnprovenGroup && record.owner?.start !== null;
    if (record.phase === "running" && isEmpty) return "ended";
    return record.phase === "claimed" || record.restarting ? "starting" : record.phase;
  }
  if (command === "alive" || stillServing(record, members ?? [], endpoints).length > 0) {
    return "running";
  }
  return owner === "unknown" || command === "unknown" || hasUnprovenGroup ? "unknown" : "ended";
}
