// Pure decisions over what was observed.

import type { LiveProcess } from "../system/process_table.ts";
import type { Fate } from "../system/processes.ts";
import type { ServerRecord } from "./record.ts";
import { type Endpoint, localUrls } from "./urls.ts";

/** A run's state. `unknown` means that we cannot tell, and then nothing is deleted or signalled. */
export type State = "starting" | "running" | "stopping" | "ended" | "unknown";

/** Whether a server in this state has processes that are known to be its own. */
export function isLive(state: State): boolean {
  return state !== "ended" && state !== "unknown";
}

/**
 * The heirs: the processes that keep a server running after its command has exited. They are those
 * that listen, and the watchers above them. A helper that was merely left behind is not an heir.
 */
export function heirsOf(
  record: ServerRecord,
  members: readonly LiveProcess[],
  endpoints: readonly Endpoint[] = [],
): LiveProcess[] {
  const holders = endpoints
    .filter(({ port, announcement }) => !record.confirmed || announcement || port === record.port)
    .flatMap(({ pids }) => pids);
  // A detached command that has never listened may be a watcher with no socket.
  if (holders.length === 0) return record.background && !record.confirmed ? [...members] : [];
  const heirs = new Set(members.filter(({ pid }) => holders.includes(pid)));
  for (const { parent } of heirs) {
    const watcher = members.find(({ pid }) => pid === parent);
    if (watcher) heirs.add(watcher);
  }
  return [...heirs];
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
    const isEmpty = members?.length === 0 && !hasUnprovenGroup && record.owner.start !== null;
    if (record.ready && record.server && isEmpty) return "ended";
    return record.stopping ? "stopping" : record.ready ? "running" : "starting";
  }
  if (command === "alive" || heirsOf(record, members ?? [], endpoints).length > 0) return "running";
  return owner === "unknown" || command === "unknown" || hasUnprovenGroup ? "unknown" : "ended";
}

/** Whether a second run asks for what the live one does: the same words, and no other port. */
function isSameCommand(live: ServerRecord, wanted: ServerRecord): boolean {
  const ports = [
    live.port,
    live.wanted_port,
    ...localUrls(live.urls.join(" ")).map(({ port }) => port),
  ];
  const { wanted_port, port_variable } = wanted;
  return JSON.stringify(live.command) === JSON.stringify(wanted.command) &&
    (wanted_port === null || ports.includes(wanted_port)) &&
    (port_variable === live.port_variable ||
      (port_variable !== null && ports.includes(port_variable)));
}

/**
 * Decides what to do when another run is live under the wanted name. `next` means to try another
 * name.
 */
export function clashVerdict(
  live: ServerRecord,
  wanted: ServerRecord,
  { mayRefuse, isSupervised, isNamed }: {
    /**
     * Whether the caller is an agent, or asked to detach. For anyone else the command always runs.
     */
    mayRefuse: boolean;
    isSupervised: boolean;
    isNamed: boolean;
  },
): "join" | "refuse" | "next" {
  if (isSupervised && !wanted.background) return "next";
  if (isSameCommand(live, wanted)) return "join";
  // The first release, whose records have no id, did not record the script.
  const isOtherScript = !isNamed && wanted.script !== null && live.id !== null &&
    live.script !== wanted.script;
  return mayRefuse && !isOtherScript ? "refuse" : "next";
}
