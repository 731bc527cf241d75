// Decides which processes are the server's. A command can also start editors, browsers and daemons
// that people go on using. So a process that has left the command's session counts only if there is
// evidence for it. Until then it is a candidate.

import { isFileOutput, outputsOf } from "../../system/processes/open_files.ts";
import {
  isOlder,
  isSame,
  type LiveProcess,
  type ProcessTable,
} from "../../system/processes/table.ts";
import { listenersOf } from "../../system/network/sockets.ts";
import { processIn } from "../../system/processes/walk.ts";
import { attempt } from "../../util/errors.ts";
import { isPersons, isRunner } from "./programs.ts";
import type { ServerRecord } from "../store/record.ts";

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
 * since. `orphans` are further pids to count as started.
 */
export function startedBy(
  { id, owner, server, members, others }: ServerRecord,
  rows: LiveProcess[],
  table: ProcessTable,
  { watchedSessions = [], orphans = [] }: { watchedSessions?: number[]; orphans?: number[] } = {},
): LiveProcess[] {
  const known = [...server ? [server] : [], ...members, ...others];
  const proven = rows.filter((row) =>
    known.some((each) => isSame(row, each)) || orphans.includes(row.pid) ||
    (id !== null && !isOlder(row, owner ?? server ?? row) && table.variableOf(row.pid, TAG) === id)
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
  return [...family].filter(({ pid }) => pid !== owner?.pid);
}

/** The command's session, and those that an earlier look showed to be the server's for good. */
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
    members.some((member) =>
      !member.provisional && isSame(row, member) && member.session === row.session
    )
  );
  const first = background ? server?.pid : owner && attempt(() => table.find(owner.pid))?.session;
  return [...known.map(({ session }) => session), ...first ? [first] : []];
}

/** A sign that a process outside the known sessions is the server's. */
interface Evidence {
  row: LiveProcess;
  /**
   * Whether it shares this output or socket with another session. Any app that the server opens
   * does so for a moment, so such evidence holds only while we see it.
   */
  isShared: boolean;
}

/** The evidence of candidates that write to the server's output, or to one of its runners. */
function outputEvidence(
  { owner }: ServerRecord,
  candidates: LiveProcess[],
  members: LiveProcess[],
  { table, log }: Clues,
): Evidence[] {
  const ownerRow = owner && attempt(() => table.find(owner.pid));
  const owners = ownerRow && isSame(ownerRow, owner) ? [ownerRow] : [];
  const outputs = outputsOf([...owners, ...members, ...candidates].map(({ pid }) => pid));
  const own = log ? [log] : owners.flatMap(({ pid }) => outputs.get(pid) ?? []);
  // The pipe that feeds a log is named after it.
  const isOwn = (name: string): boolean => own.includes(name) || (!!log && name.startsWith(log));
  return candidates.flatMap((row) => {
    const names = outputs.get(row.pid) ?? [];
    const pipes = names.filter((name) => !isFileOutput(name));
    const isRelayed = pipes.length > 0 && members.some(({ pid }) => pid === row.parent) &&
      isRunner(processIn(table, row.parent));
    if (!isRelayed) return names.some(isOwn) ? { row, isShared: true } : [];
    return { row, isShared: pipes.every((name) => outputs.get(row.parent)?.includes(name)) };
  });
}

/** The evidence of each port that a candidate listens on, whoever announced it. */
function portEvidence(
  candidates: LiveProcess[],
  started: LiveProcess[],
): (Evidence & { port: number })[] {
  const listeners = listenersOf(started.map(({ pid }) => pid)) ?? [];
  const held = started.flatMap((row) =>
    listeners.filter(({ pid }) => pid === row.pid).map(({ port }) => ({ row, port }))
  );
  return held.filter(({ row }) => candidates.includes(row)).map(({ row, port }) => ({
    row,
    port,
    isShared: held.some((other) => other.port === port && other.row.session !== row.session),
  }));
}

/** The candidates that this evidence shows to be the server's. `outside` also has a person's apps. */
function shownBy(
  evidence: Evidence[],
  candidates: LiveProcess[],
  outside: LiveProcess[],
): LiveProcess[] {
  const sessions = new Set(evidence.map(({ row }) => row.session));
  // If we ended only the worker, its watcher would start it again. So a parent that has no other
  // children belongs too.
  for (const { row: { parent } } of evidence) {
    const watcher = candidates.find(({ pid }) => pid === parent);
    const children = outside.filter((row) => row.parent === parent);
    if (watcher && children.every(({ session }) => sessions.has(session))) {
      sessions.add(watcher.session);
    }
  }
  return candidates.filter(({ session }) => sessions.has(session));
}

/**
 * Those of `started` that are the server. Evidence for one process holds for its whole session. The
 * `provisional` members have only shared evidence, and must show it again at the next look.
 */
export function membersAmong(
  record: ServerRecord,
  started: LiveProcess[],
  clues: Clues,
): { members: LiveProcess[]; provisional: LiveProcess[] } {
  const known = knownSessions(record, started, clues.table);
  const inside = started.filter(({ session }) => known.includes(session));
  const outside = started.filter(({ session }) => !known.includes(session));
  // An editor or a terminal may well have inherited the server's output, or listen on a port. It is
  // spared all the same.
  const persons = outside.filter(({ pid }) => isPersons(processIn(clues.table, pid)));
  const candidates = outside.filter((row) =>
    !persons.some(({ session }) => session === row.session)
  );
  if (candidates.length === 0) return { members: inside, provisional: [] };

  const listening = portEvidence(candidates, started);
  const ports = listening.length > 0 ? clues.ports() : [];
  const evidence = [
    ...listening.filter(({ port }) => ports.includes(port)),
    ...outputEvidence(record, candidates, inside, clues),
  ];
  // The command has exited, and nothing else is left of it. So whatever listens now is a server
  // that put itself in the background without printing a URL.
  if (record.detaching && evidence.length + inside.length === 0) {
    const left = [...record.members, ...record.others].map(({ session }) => session);
    evidence.push(...listening.filter(({ row }) => left.includes(row.session)));
  }
  // During a stop everything is remembered. Otherwise a process that ignores SIGTERM would escape
  // SIGKILL once the process that gave the evidence had ended.
  const lasting = evidence.filter(({ isShared }) => !isShared || record.phase === "stopping");
  const shown = shownBy(evidence, candidates, outside);
  const forGood = shownBy(lasting, candidates, outside);
  return {
    members: [...inside, ...shown],
    provisional: shown.filter((row) => !forGood.includes(row)),
  };
}
