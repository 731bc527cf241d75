// Decides which processes are the server's. A command can also start editors, browsers and daemons
// that people go on using. So a process that has left the command's session counts only if there is
// evidence for it.

import { isFileOutput, outputsOf } from "../system/open_files.ts";
import { isOlder, isSame, type LiveProcess, type ProcessTable } from "../system/process_table.ts";
import { listenersOf } from "../system/sockets.ts";
import { processIn } from "../system/walk.ts";
import { attempt } from "../util/errors.ts";
import { isPersons, isRunner } from "./programs.ts";
import type { ServerRecord } from "./record.ts";

/**
 * The tag: a variable that marks everything that a run starts. A process keeps it even when it
 * leaves its parent and its session.
 */
export const TAG = "IS_AI_AGENT_SERVER";

/** What is known of a run beside its record. */
export interface Clues {
  table: ProcessTable;
  /** The ports that it was given, or has announced. */
  ports(): number[];
  /** The real path of its log, if it has one. */
  log: string | undefined;
}

/**
 * The processes that a run has started, whether or not they are part of the server.
 * `watchedSessions` are sessions that one of its processes led, and that we have seen in use ever
 * since. `strays` are further pids to count as started.
 */
export function startedBy(
  { id, owner, server, members, others }: ServerRecord,
  rows: LiveProcess[],
  table: ProcessTable,
  { watchedSessions = [], strays = [] }: { watchedSessions?: number[]; strays?: number[] } = {},
): LiveProcess[] {
  const known = [...server ? [server] : [], ...members, ...others];
  const proven = rows.filter((row) =>
    known.some((each) => isSame(row, each)) || strays.includes(row.pid) ||
    (id !== null && !isOlder(row, owner) && table.variableOf(row.pid, TAG) === id)
  );
  // A session outlives its leader, and its number is not given out again while a process is in it.
  const sessions = proven.map(({ session }) => session)
    .filter((session) => known.some(({ pid }) => pid === session))
    .concat(watchedSessions)
    .filter((session) => !rows.some((row) => row.pid === session && !proven.includes(row)));
  const family = new Set([...proven, ...rows.filter((row) => sessions.includes(row.session))]);
  // A Set's iterator also visits what is added on the way.
  for (const member of family) {
    for (const row of rows) {
      if ([row.parent, row.group, row.session].includes(member.pid) && !isOlder(row, member)) {
        family.add(row);
      }
    }
  }
  return [...family].filter(({ pid }) => pid !== owner.pid);
}

/** The command's session, and those that an earlier look showed to be the server's. */
function knownSessions(
  record: ServerRecord,
  started: LiveProcess[],
  table: ProcessTable,
): number[] {
  const { server, owner, members, background } = record;
  // An app is in the command's session for a moment before it leaves. So having been a member
  // counts only while a process is still in the same session.
  const known = started.filter((row) =>
    (server && isSame(row, server)) ||
    members.some((member) => isSame(row, member) && member.session === row.session)
  );
  const first = background ? server?.pid : attempt(() => table.find(owner.pid))?.session;
  return [...known.map(({ session }) => session), ...first ? [first] : []];
}

/**
 * Those of `outsiders` that write to the server's output, directly or through one of the server's
 * runners.
 */
function writers(
  { owner }: ServerRecord,
  outsiders: LiveProcess[],
  members: LiveProcess[],
  { table, log }: Clues,
): LiveProcess[] {
  const outputs = outputsOf([owner, ...outsiders].map(({ pid }) => pid));
  const ownerRow = attempt(() => table.find(owner.pid));
  const own = log ? [log] : ownerRow && isSame(ownerRow, owner) && outputs.get(owner.pid) || [];
  // The pipe that feeds a log is named after it.
  const isOwn = (name: string): boolean => own.includes(name) || (!!log && name.startsWith(log));
  return outsiders.filter(({ pid, parent }) => {
    const names = outputs.get(pid) ?? [];
    const isRelayed = names.some((name) => !isFileOutput(name)) &&
      members.some((member) => member.pid === parent && isRunner(processIn(table, parent)));
    return isRelayed || names.some(isOwn);
  });
}

/** Those of `started` that are the server. Evidence for one process holds for its whole session. */
export function membersAmong(
  record: ServerRecord,
  started: LiveProcess[],
  clues: Clues,
): LiveProcess[] {
  const sessions = new Set(knownSessions(record, started, clues.table));
  const members = (): LiveProcess[] => started.filter(({ session }) => sessions.has(session));
  const outside = started.filter(({ session }) => !sessions.has(session));
  // An editor or a terminal may well have inherited the server's output, or listen on a port. It is
  // spared all the same.
  const persons = outside.filter(({ pid }) => isPersons(processIn(clues.table, pid)));
  const outsiders = outside.filter((row) =>
    !persons.some(({ session }) => session === row.session)
  );
  if (outsiders.length === 0) return members();

  const listeners = listenersOf(outsiders.map(({ pid }) => pid)) ?? [];
  const ports = listeners.length > 0 ? clues.ports() : [];
  const holding = (isWanted: (port: number) => boolean): LiveProcess[] =>
    outsiders.filter((row) => listeners.some(({ pid, port }) => pid === row.pid && isWanted(port)));
  const proven = [
    ...holding((port) => ports.includes(port)),
    ...writers(record, outsiders, members(), clues),
  ];
  // The command has exited, and nothing else is left of it. So whatever listens now is a server
  // that put itself in the background without printing a URL.
  if (record.detaching && proven.length + members().length === 0) {
    const left = record.others.map(({ session }) => session);
    proven.push(...holding(() => true).filter(({ session }) => left.includes(session)));
  }
  for (const { session } of proven) sessions.add(session);
  // If we ended only the worker, its watcher would start it again. So a parent that has no other
  // children belongs too.
  for (const { parent } of proven) {
    const watcher = outsiders.find(({ pid }) => pid === parent);
    const children = started.filter((row) => row.parent === parent);
    if (watcher && children.every(({ session }) => sessions.has(session))) {
      sessions.add(watcher.session);
    }
  }
  return members();
}
