// Observes: which processes are a run's, and what they listen on.

import { isOlder, type LiveProcess, type ProcessTable } from "../system/process_table.ts";
import { readProcessTable } from "../system/processes.ts";
import { listenersOf } from "../system/sockets.ts";
import type { TreeProcess } from "../system/walk.ts";
import { attempt } from "../util/errors.ts";
import { logEnds } from "./log.ts";
import { isShared, isSupervisor } from "./programs.ts";
import type { ServerRecord } from "./record.ts";
import type { Claim } from "./store.ts";
import { chooseEndpoints, type Endpoint, type LocalUrl, localUrls } from "./urls.ts";

/** The variable that marks a run's processes. They keep it when they leave their parent and session. */
export const TAG = "IS_AI_AGENT_SERVER";

/** A run's processes at one moment. */
export interface Sighting {
  table: ProcessTable;
  members: LiveProcess[];
}

function asTreeProcess(table: ProcessTable, pid: number): TreeProcess {
  return { pid, argv: table.argumentsOf(pid), followLink: (path) => table.followLink(pid, path) };
}

/** `seeds`, and the rows that are below them or in a group or session that one of them leads. */
function withFamily(
  seeds: LiveProcess[],
  rows: LiveProcess[],
  leaders: readonly number[],
): Set<LiveProcess> {
  const family = new Set([...seeds, ...rows.filter((row) => leaders.includes(row.session))]);
  // A Set's iterator also visits what is added on the way.
  for (const member of family) {
    for (const row of rows) {
      if ([row.parent, row.group, row.session].includes(member.pid) && !isOlder(row, member)) {
        family.add(row);
      }
    }
  }
  return family;
}

/** The rows that are provably a run's, and those that it only happened to start. */
export function sortOut(
  { id, owner, server, members }: ServerRecord,
  rows: LiveProcess[],
  table: ProcessTable,
  watchedSessions: readonly number[] = [],
): { members: LiveProcess[]; shared: Set<LiveProcess> } {
  const known = [...server ? [server] : [], ...members];
  const proven = rows.filter((row) =>
    known.some(({ pid, start }) => pid === row.pid && start === row.start) ||
    (id !== null && !isOlder(row, owner) && table.variableOf(row.pid, TAG) === id)
  );
  // A session outlives its leader, and its id is not reused while one of ours is in it.
  const sessions = proven.map(({ session }) => session).filter((session) =>
    known.some(({ pid }) => pid === session)
  );
  const isReused = (session: number): boolean =>
    rows.some((row) => row.pid === session && !proven.includes(row));
  const started = [
    ...withFamily(
      proven,
      rows,
      [...sessions, ...watchedSessions].filter((session) => !isReused(session)),
    ),
  ];
  const daemons = started.filter((row) =>
    ![row.pid, row.session].includes(server?.pid ?? -1) && isShared(asTreeProcess(table, row.pid))
  );
  const shared = withFamily(daemons, started, []);
  return { members: started.filter((row) => !shared.has(row) && row.pid !== owner.pid), shared };
}

/** Looks at a run's processes. Undefined means that the system does not list them. */
export type Observer = () => Sighting | undefined;

/**
 * An observer that reads each stranger only once, and keeps `record.members` up to date in memory.
 * `earlierPids` is for the supervisor: those from before it started the command, in a new session.
 */
export function observer(record: ServerRecord, earlierPids?: readonly number[]): Observer {
  let strangers = new Set(earlierPids);
  let sessions = earlierPids && record.server ? [record.server.pid] : [];
  return () => {
    const table = attempt(readProcessTable);
    const pids = attempt(() => table?.pids());
    if (!table || !pids) return undefined;
    const rows = pids.flatMap((pid) =>
      (!strangers.has(pid) && attempt(() => table.find(pid))) || []
    );
    const { members, shared } = sortOut(record, rows, table, sessions);
    strangers = new Set(pids);
    for (const { pid } of [...members, ...shared]) strangers.delete(pid);
    // A session that one of ours led stays ours for as long as every look finds it in use.
    sessions = members.map(({ session }) => session)
      .filter((session) =>
        sessions.includes(session) || members.some(({ pid }) => pid === session)
      );
    record.members = members.map(({ pid, start }) => ({ pid, start }));
    return { table, members };
  };
}

/** What a run listens on, best first. Undefined where sockets cannot be read. */
export function endpointsOf(
  { file, record }: Claim,
  sighting: Sighting | undefined,
): Endpoint[] | undefined {
  const listeners = sighting && listenersOf(sighting.members.map(({ pid }) => pid));
  if (!listeners?.length) return listeners && [];
  return chooseEndpoints(listeners, printedBy({ file, record }), record.wanted_port);
}

/** The local URLs that a run has printed. */
export function printedBy({ file, record }: Claim): LocalUrl[] {
  return localUrls([...record.printed, logEnds(file)].join("\n"));
}

/** Whether the run goes through a program that starts several commands. */
export function runsSeveral({ table, members }: Sighting): boolean {
  return members.some(({ pid }) => isSupervisor(asTreeProcess(table, pid)));
}

/** Whether a process of another run listens on this port. */
export function isPortOfAnotherRun(port: number, id: string | null, { table }: Sighting): boolean {
  const others = table.pids().filter((pid) => (table.variableOf(pid, TAG) ?? id) !== id);
  return !!listenersOf(others)?.some((listener) => listener.port === port);
}
