// Looks at a run: its processes, and what they listen on.

import { lsofTable } from "../../system/processes/lsof.ts";
import { workingIn } from "../../system/processes/open_files.ts";
import type { LiveProcess, ProcessTable } from "../../system/processes/table.ts";
import { readProcessTable } from "../../system/processes/processes.ts";
import { listenersOf } from "../../system/network/sockets.ts";
import { processIn } from "../../system/processes/walk.ts";
import { attempt } from "../../util/errors.ts";
import { membersAmong, startedBy, TAG } from "./members.ts";
import { logEnds, realLogPath } from "../log/log.ts";
import { programName } from "./programs.ts";
import type { Claim } from "../store/store.ts";
import { chooseEndpoints, type Endpoint, localUrls } from "./urls.ts";

/** A run's processes at one moment. */
export interface Snapshot {
  table: ProcessTable;
  /** The server's own. */
  members: LiveProcess[];
  /** Those, and the others that it has started. */
  started: LiveProcess[];
}

/** Looks at a run's processes. Undefined means that the system does not list them. */
export type Observer = () => Snapshot | undefined;

/** What a run has printed that may announce it. */
export function printedBy({ file, record }: Claim): string {
  return [...record.printed, record.background ? logEnds(file) : ""].join("\n");
}

/**
 * The ports that show a process to be the server's. Once the server is confirmed we ignore its
 * later output, since a URL there may be anyone's.
 */
function portsOf(run: Claim): number[] {
  const { confirmed, urls, wanted_port } = run.record;
  const named = localUrls(confirmed ? urls.join("\n") : printedBy(run)).map(({ port }) => port);
  return wanted_port ? [wanted_port, ...named] : named;
}

/**
 * Returns a function that looks at a run's processes, and updates the record's `members` and
 * `others` in memory. It reads each unrelated process only once. The supervisor passes
 * `earlierPids`, the processes that existed before the command.
 */
export function observer(run: Claim, earlierPids?: readonly number[]): Observer {
  const { file, record } = run;
  const log = record.background ? realLogPath(file) : undefined;
  let unrelated = new Set(earlierPids);
  let watchedSessions = earlierPids && record.server ? [record.server.pid] : [];
  return () => {
    // lsof gives no start times, so its pids can be trusted only by the supervisor, which watches
    // without a break.
    const table = attempt(readProcessTable) ?? (earlierPids && attempt(lsofTable));
    const pids = attempt(() => table?.pids());
    if (!table || !pids) return undefined;
    const seeksOrphans = !!earlierPids && record.detaching;
    if (seeksOrphans) unrelated = new Set(earlierPids);
    const rows = pids.flatMap((pid) =>
      (!unrelated.has(pid) && attempt(() => table.find(pid))) || []
    );
    const adopted = seeksOrphans ? rows.filter(({ parent }) => parent === 1) : [];
    const orphans = workingIn(record.project, adopted.map(({ pid }) => pid));
    const started = startedBy(record, rows, table, { watchedSessions, orphans });
    const clues = { table, log, ports: () => portsOf(run) };
    const { members, provisional } = membersAmong(record, started, clues);
    unrelated = new Set(pids);
    for (const { pid } of started) unrelated.delete(pid);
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
export function endpointsOf(run: Claim, snapshot: Snapshot | undefined): Endpoint[] | undefined {
  const listeners = snapshot && listenersOf(snapshot.members.map(({ pid }) => pid));
  if (!listeners?.length) return listeners && [];
  return chooseEndpoints(listeners, printedBy(run), run.record.wanted_port).map((endpoint) => ({
    ...endpoint,
    isSuspended: snapshot?.members.every(({ pid, isSuspended }) =>
      isSuspended || !endpoint.pids.includes(pid)
    ),
  }));
}

/** Whether a process of another run listens on this port. */
export function isPortOfAnotherRun(port: number, id: string | null, { table }: Snapshot): boolean {
  const others = table.pids().filter((pid) => (table.variableOf(pid, TAG) ?? id) !== id);
  return !!listenersOf(others)?.some((listener) => listener.port === port);
}
