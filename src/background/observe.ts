// Looks at a run: its processes, and what they listen on.

import { lsofTable } from "../system/lsof.ts";
import { workingIn } from "../system/open_files.ts";
import type { LiveProcess, ProcessTable } from "../system/process_table.ts";
import { readProcessTable } from "../system/processes.ts";
import { listenersOf } from "../system/sockets.ts";
import { processIn } from "../system/walk.ts";
import { attempt } from "../util/errors.ts";
import { membersAmong, startedBy, TAG } from "./belonging.ts";
import { logEnds, realLogPath } from "./log.ts";
import { programName } from "./programs.ts";
import type { Tracked } from "./store.ts";
import { chooseEndpoints, type Endpoint, localUrls } from "./urls.ts";

/** A run's processes at one moment. */
export interface Sighting {
  table: ProcessTable;
  /** The server's own. */
  members: LiveProcess[];
  /** Those, and the others that it has started. */
  started: LiveProcess[];
}

/** Looks at a run's processes. Undefined means that the system does not list them. */
export type Observer = () => Sighting | undefined;

/** What a run has printed that may announce it. */
export function printedBy({ file, record }: Tracked): string {
  return [...record.printed, file && record.background ? logEnds(file) : ""].join("\n");
}

/**
 * The ports that show a process to be the server's. Once the server is confirmed we ignore its
 * later output, since a URL there may be anyone's.
 */
function portsOf(run: Tracked): number[] {
  const { confirmed, urls, wanted_port } = run.record;
  const named = localUrls(confirmed ? urls.join("\n") : printedBy(run)).map(({ port }) => port);
  return wanted_port ? [wanted_port, ...named] : named;
}

/**
 * Returns a function that looks at a run's processes, and updates the record's `members` and
 * `others` in memory. It reads each unrelated process only once. The supervisor passes
 * `earlierPids`, the processes that existed before the command.
 */
export function observer(run: Tracked, earlierPids?: readonly number[]): Observer {
  const { file, record } = run;
  const log = file && record.background ? realLogPath(file) : undefined;
  let strangers = new Set(earlierPids);
  let watchedSessions = earlierPids && record.server ? [record.server.pid] : [];
  return () => {
    // lsof gives no start times, so its pids can be trusted only by the supervisor, which watches
    // without a break.
    const table = attempt(readProcessTable) ?? (earlierPids && attempt(lsofTable));
    const pids = attempt(() => table?.pids());
    if (!table || !pids) return undefined;
    const seeksStrays = !!earlierPids && record.detaching;
    if (seeksStrays) strangers = new Set(earlierPids);
    const rows = pids.flatMap((pid) =>
      (!strangers.has(pid) && attempt(() => table.find(pid))) || []
    );
    const orphans = seeksStrays ? rows.filter(({ parent }) => parent === 1) : [];
    const strays = workingIn(record.project, orphans.map(({ pid }) => pid));
    const started = startedBy(record, rows, table, { watchedSessions, strays });
    const clues = { table, log, ports: () => portsOf(run) };
    const { members, provisional } = membersAmong(record, started, clues);
    strangers = new Set(pids);
    for (const { pid } of started) strangers.delete(pid);
    watchedSessions = started.map(({ session }) => session).filter((session) =>
      watchedSessions.includes(session) || started.some(({ pid }) => pid === session)
    );
    record.members = members.map((row) => ({
      pid: row.pid,
      start: row.start,
      session: row.session,
      ...provisional.includes(row) && { provisional: true },
    }));
    record.others = started.filter((row) => !members.includes(row)).map((
      { pid, start, session },
    ) => (
      { pid, start, session, program: programName(processIn(table, pid)) }
    ));
    return { table, members, started };
  };
}

/** What a run answers on, best first. Undefined where sockets cannot be read. */
export function endpointsOf(run: Tracked, sighting: Sighting | undefined): Endpoint[] | undefined {
  const listeners = sighting && listenersOf(sighting.members.map(({ pid }) => pid));
  if (!listeners?.length) return listeners && [];
  return chooseEndpoints(listeners, printedBy(run), run.record.wanted_port).map((endpoint) => ({
    ...endpoint,
    isSuspended: sighting?.members.every(({ pid, isSuspended }) =>
      isSuspended || !endpoint.pids.includes(pid)
    ),
  }));
}

/** Whether a process of another run listens on this port. */
export function isPortOfAnotherRun(port: number, id: string | null, { table }: Sighting): boolean {
  const others = table.pids().filter((pid) => (table.variableOf(pid, TAG) ?? id) !== id);
  return !!listenersOf(others)?.some((listener) => listener.port === port);
}

/**
 * Returns a function that gives the processor time that a run's `members`, or all that it has
 * `started`, have used so far. A process that has ended keeps its share, so the sum never falls.
 */
export function busyMeter(
  which: "members" | "started",
): (sighting: Sighting | undefined) => number {
  const busyByPid = new Map<number, number>();
  return (sighting) => {
    for (const { pid } of sighting?.[which] ?? []) {
      busyByPid.set(pid, Math.max(busyByPid.get(pid) ?? 0, sighting?.table.busyMsOf(pid) ?? 0));
    }
    return [...busyByPid.values()].reduce((sum, each) => sum + each, 0);
  };
}
