// Finds the present state of runs. A record says what was started, but only the system can say what
// is still running.

import { compareMachines, thisMachine } from "../system/machine.ts";
import { hasProcessGroups } from "../system/platform.ts";
import { isPidTaken } from "../system/process_table.ts";
import { fateOf } from "../system/processes.ts";
import { attempt } from "../util/errors.ts";
import { displayValue } from "../util/text.ts";
import { type Findings, isLive, type State, stateOf } from "./decide.ts";
import { ServerError } from "./errors.ts";
import { endpointsOf, observer } from "./observe.ts";
import {
  type Claim,
  readStored,
  recordFiles,
  removeRun,
  slotFolders,
  type Stored,
} from "./store.ts";

/** Four missed signs of life. */
const SILENT_MS = 8000;
const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

/** One run. With no record it is corrupt (`ended`), or not for us to read (`unknown`). */
export interface Run extends Stored {
  state: State;
  /** What was seen, unless its end is recorded or it is another machine's. */
  findings?: Findings;
}

function findingsOf(claim: Claim, idleMs: number): Findings {
  const { id, owner, server, background } = claim.record;
  const record = { ...claim.record };
  // On Windows, listing processes takes over a second. We skip it when none of the recorded pids is
  // in use.
  const isOver = !hasProcessGroups() &&
    ![owner, server ?? owner, ...record.members].some(({ pid }) => isPidTaken(pid));
  const sighting = isOver ? undefined : observer({ ...claim, record })();
  const ownerFate = fateOf(owner, sighting?.table);
  const command = server ? fateOf(server, sighting?.table) : "gone";
  const isInGroup = (pid: number): boolean =>
    attempt(() => sighting?.table.find(pid)?.group) === server?.pid;
  return {
    owner: ownerFate === "unknown" && id !== null && Math.abs(idleMs) < SILENT_MS
      ? "alive"
      : ownerFate,
    command,
    members: sighting?.members,
    others: record.others,
    endpoints: endpointsOf(claim, sighting),
    // If we have no process table or no tag, we cannot rule out that a process in the command's
    // group is the server's. But if another process now has the command's pid, the group is that
    // one's.
    hasUnprovenGroup: !isOver && background && !!server && command === "gone" &&
      isPidTaken(-server.pid) &&
      (!sighting ||
        (id === null && !attempt(() => sighting.table.find(server.pid)) &&
          sighting.table.pids().some(isInGroup))),
  };
}

/** A run as it is now. */
export function readRun(file: string): Run {
  const stored = readStored(file);
  const { record, problem, idleMs } = stored;
  if (!record || record.end) {
    return { ...stored, state: problem === "foreign" ? "unknown" : "ended" };
  }
  const machine = compareMachines(thisMachine(), record.machine);
  if (machine !== "same") {
    return { ...stored, state: machine === "restarted" ? "ended" : "unknown" };
  }
  const findings = findingsOf({ file, record }, idleMs);
  const state = stateOf(record, findings);
  // The owner may have changed, or recorded the end, after we read the record. Then we start again.
  const isOutdated = (findings.owner !== "alive" || !isLive(state)) &&
    JSON.stringify(readStored(file).record) !== JSON.stringify(record);
  return isOutdated ? readRun(file) : { ...stored, state, findings };
}

/** A slot's runs, newest first. */
export function readRuns(folder: string): Run[] {
  return recordFiles(folder).map(readRun);
}

/** The run that counts: a live one, else the newest. */
export function currentRun(runs: readonly Run[]): Run | undefined {
  return runs.find(({ state }) => isLive(state)) ?? runs[0];
}

/**
 * Whether a run has processes to end. A run that ended without a supervisor can leave some behind.
 */
export function needsStopping({ state, findings }: Run): boolean {
  return isLive(state) || !!findings?.members?.length;
}

/**
 * Every stored run, after deleting those that ended or expired over 30 days ago. `onUnreadable` hears
 * of each that is not ours to read, so that one of them does not hide the rest.
 */
export function keptRecords(onUnreadable?: (error: Error) => void): Stored[] {
  const stored = slotFolders().flatMap((folder): Stored[] =>
    attempt(() => recordFiles(folder).map(readStored)) ??
      [{ file: folder, record: null, problem: "foreign", idleMs: 0 }]
  );
  return stored.filter(({ file, record, problem, idleMs }) => {
    if (problem === "foreign") {
      onUnreadable?.(cannotTellError({ file, record }));
      return false;
    }
    const hasExpired = Date.now() - Date.parse(record?.expires_at ?? "") > KEEP_MS;
    const run = (hasExpired || idleMs > KEEP_MS) && readRun(file);
    if (!run || needsStopping(run) || (run.state === "unknown" && !hasExpired)) return true;
    removeRun(file);
    return false;
  });
}

/** The error that says why a run's state is unknown, and what to do about it. */
export function cannotTellError(
  { file, record, findings }: Pick<Run, "file" | "record" | "findings">,
): ServerError {
  const reason = record
    ? `cannot tell whether the server "${displayValue(record.name)}" still runs: ` +
      (findings
        ? "its supervisor does not answer, and its processes cannot be listed or verified"
        : "its processes are in another container or sandbox")
    : "cannot read a server's record: it is another user's, or from a later release";
  return new ServerError("cannot-tell", `${reason}. If it has ended, delete ${file}`);
}
