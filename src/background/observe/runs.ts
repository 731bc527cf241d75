// Finds the present state of runs. A record says what was started, but only the system can say what
// is still running.

import { fateOf, isTableQuick } from "../../system/processes/processes.ts";
import { isGroupAlive } from "../../system/processes/signals.ts";
import { isPidTaken } from "../../system/processes/table.ts";
import { compareMachines, thisMachine } from "../../system/runtime/machine.ts";
import { attempt } from "../../util/errors.ts";
import { displayValue } from "../../util/text.ts";
import { ServerError } from "../errors.ts";
import { type Claim, readStored, recordFiles, slotFolders, type Stored } from "../store/store.ts";
import { endpointsOf, observer } from "./look.ts";
import { recoverRecord } from "./recover.ts";
import { type Findings, isLive, type State, stateOf } from "./state.ts";

/** Four missed signs of life. */
const SILENT_MS = 8000;

/** One run. With no record it has been deleted (`ended`), or cannot be read (`unknown`). */
export interface Run extends Stored {
  state: State;
  /** What was seen, unless its end is recorded or it is another machine's. */
  findings?: Findings;
}

function findingsOf(claim: Claim, idleMs: number): Findings {
  const { id, owner, server, background } = claim.record;
  const record = { ...claim.record };
  // Where listing processes is slow, we skip it when none of the recorded pids is in use.
  const isOver = !isTableQuick() &&
    ![owner, server, ...record.members].some((each) => each && isPidTaken(each.pid));
  const snapshot = isOver ? undefined : observer({ ...claim, record })();
  const ownerFate = owner ? fateOf(owner, snapshot?.table) : "gone";
  const command = server ? fateOf(server, snapshot?.table) : "gone";
  const isInGroup = (pid: number): boolean =>
    attempt(() => snapshot?.table.find(pid)?.group) === server?.pid;
  return {
    owner: ownerFate === "unknown" && Math.abs(idleMs) < SILENT_MS ? "alive" : ownerFate,
    command,
    members: snapshot?.members,
    others: record.others,
    endpoints: endpointsOf(claim, snapshot),
    // If we have no process table or no tag, we cannot rule out that a process in the command's
    // group is the server's. But if another process now has the command's pid, the group is that
    // one's.
    hasUnprovenGroup: !isOver && background && !!server && command === "gone" &&
      isGroupAlive(server.pid) &&
      (!snapshot ||
        (id === null && !attempt(() => snapshot.table.find(server.pid)) &&
          snapshot.table.pids().some(isInGroup))),
  };
}

/** A record, or what its processes still show of it if its file is damaged. */
function readOrRecover(file: string): Stored {
  const stored = readStored(file);
  const isDamaged = stored.problem === "damaged" || stored.problem === "claiming";
  return isDamaged ? { ...stored, record: attempt(() => recoverRecord(file)) ?? null } : stored;
}

/** A run as it is now. */
export function readRun(file: string): Run {
  const stored = readOrRecover(file);
  const { record, problem, idleMs } = stored;
  if (!record) return { ...stored, state: problem === "missing" ? "ended" : "unknown" };
  if (record.end) return { ...stored, state: "ended" };
  const machine = compareMachines(thisMachine(), record.machine);
  if (machine !== "same") {
    return { ...stored, state: machine === "restarted" ? "ended" : "unknown" };
  }
  const findings = findingsOf({ file, record }, idleMs);
  const state = stateOf(record, findings);
  // The owner may have changed, or recorded the end, after we read the record. Then we start again.
  const isOutdated = !problem && (findings.owner !== "alive" || !isLive(state)) &&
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

/** Every stored run. */
export function allRecords(): Stored[] {
  return slotFolders().flatMap((folder): Stored[] =>
    attempt(() => recordFiles(folder).map(readOrRecover)) ??
      [{ file: folder, record: null, problem: "foreign", idleMs: 0 }]
  );
}

/** The error that says why a run's state is unknown, and what to do about it. */
export function cannotTellError(
  { file, record, problem, findings }: Stored & Partial<Run>,
): ServerError {
  const reason = record
    ? `cannot tell whether the server "${displayValue(record.name)}" still runs: ` +
      (findings
        ? "its supervisor does not answer, and its processes cannot be listed or verified"
        : "its processes are in another container or sandbox")
    : problem === "foreign"
    ? "cannot read a server's record: it is another user's, or from a later release"
    : "cannot tell whether a server still runs: its record is damaged";
  return new ServerError("cannot-tell", `${reason}. If it has ended, delete ${file}`);
}
