// Pure decisions over what was observed.

import type { LiveProcess } from "../system/process_table.ts";
import type { Fate } from "../system/processes.ts";
import type { ServerRecord } from "./record.ts";
import type { Endpoint } from "./urls.ts";

/** A command that shows nothing counts as ready once it has lived this long. */
export const READY_BY_AGE_MS = 3000;
/** Time for a server that listens to print its URL, and for the other commands of a runner to listen. */
const PRINT_MS = 150;
const SIBLING_MS = 1500;
/** Time for a process that has detached itself to listen, after the command has exited. */
const DETACHING_MS = 5000;

/** `unknown` is "cannot tell": nothing is deleted or signalled for it. */
export type State = "starting" | "running" | "stopping" | "ended" | "unknown";

/** Whether a server in this state has processes that are known to be its own. */
export function isLive(state: State): boolean {
  return state !== "ended" && state !== "unknown";
}

/** The processes that are the server once its command has exited. A daemon that it started is none. */
export function heirsOf(
  record: ServerRecord,
  members: readonly LiveProcess[],
  endpoints: readonly Endpoint[] = [],
): number[] {
  const own = endpoints.filter(({ port, isPrinted }) =>
    !record.confirmed || isPrinted || port === record.port
  );
  if (own.length > 0 || record.confirmed) return own.flatMap(({ pids }) => pids);
  // Nothing has ever listened, so what stayed in the command's own session is all that there is.
  const isOwnSession = ({ session }: LiveProcess): boolean =>
    session === (record.server?.pid ?? session);
  return members.filter(isOwnSession).map(({ pid }) => pid);
}

/** What a reader found of a run on this machine. */
export interface Findings {
  owner: Fate;
  /** The command's process. `gone` too before there is one. */
  command: Fate;
  /** Undefined where processes cannot be listed. */
  members: readonly LiveProcess[] | undefined;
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
    if (record.server && members?.length === 0 && !hasUnprovenGroup) return "ended";
    return record.stopping ? "stopping" : record.ready ? "running" : "starting";
  }
  if (command === "alive" || heirsOf(record, members ?? [], endpoints).length > 0) return "running";
  return owner === "unknown" || command === "unknown" || hasUnprovenGroup ? "unknown" : "ended";
}

/** What a supervisor knows of a server that is starting. */
export interface Progress {
  ageMs: number;
  timeoutMs: number;
  wantedPort: number | null;
  /** Its best endpoint, once that is what was asked for. */
  endpoint: Endpoint | undefined;
  /** Time since its ports last changed. */
  quietMs: number;
  runsSeveral: boolean;
  /** A URL answers, though not provably from one of its sockets. */
  hasGuess: boolean;
  /** Time since the command exited, if it has and left no heir. */
  heirlessMs: number | undefined;
  hasMembers: boolean;
}

/** Whether a starting server is ready, has failed, or needs more time. */
export function startVerdict(progress: Progress): "ready" | "exited" | "timeout" | "wait" {
  const { ageMs, timeoutMs, wantedPort, endpoint, heirlessMs } = progress;
  const isLate = ageMs >= timeoutMs;
  if (endpoint) {
    const settleMs = progress.runsSeveral && !wantedPort
      ? SIBLING_MS
      : endpoint.isPrinted
      ? 0
      : PRINT_MS;
    return isLate || progress.quietMs >= settleMs ? "ready" : "wait";
  }
  if (heirlessMs !== undefined) {
    return progress.hasMembers && !isLate && (wantedPort || heirlessMs < DETACHING_MS)
      ? "wait"
      : "exited";
  }
  if (progress.hasGuess) return "ready";
  if (wantedPort) return isLate ? "timeout" : "wait";
  return isLate || ageMs >= READY_BY_AGE_MS ? "ready" : "wait";
}

/** What to do about the run that is live under a name: `next` is to try another name. */
export function clashVerdict(
  live: ServerRecord,
  wanted: ServerRecord,
  { mayRefuse, isSupervised, isNamed }: {
    /** The caller is an agent, or asked to detach. Anyone else gets the command run. */
    mayRefuse: boolean;
    isSupervised: boolean;
    isNamed: boolean;
  },
): "join" | "refuse" | "next" {
  if (isSupervised && !wanted.background) return "next";
  if (JSON.stringify(live.command) === JSON.stringify(wanted.command)) return "join";
  // A record with no id does not say which script it is.
  const isOtherScript = !isNamed && wanted.script !== null && live.id !== null &&
    live.script !== wanted.script;
  return mayRefuse && !isOtherScript ? "refuse" : "next";
}
