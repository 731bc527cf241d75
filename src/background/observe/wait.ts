// The one way in which commands wait for a run's owner.

import { hasEnded } from "../../system/processes/processes.ts";
import { waitUntil } from "../../util/time.ts";
import type { PhaseName, ServerRecord } from "../store/record.ts";
import { isAsked } from "../store/requests.ts";
import { type Claim, readStored } from "../store/store.ts";

/** Whether a run's phase will change no more: it has ended, or nobody looks after it. */
export function isOver(record: ServerRecord | null): boolean {
  return !record?.owner || record.phase === "ended" || hasEnded(record.owner);
}

/**
 * Waits until a run is in one of these phases, with no restart to come, and gives its record. Gives
 * undefined once the run is over or the deadline has passed.
 */
export async function waitForPhase(
  claim: Claim,
  phases: readonly PhaseName[],
  deadline: AbortSignal,
): Promise<ServerRecord | undefined> {
  let reached: ServerRecord | undefined;
  await waitUntil(() => {
    // The owner saves its next start before it clears the request, so we read them the other way round.
    const willRestart = isAsked(claim, "restart") && !isAsked(claim, "stop");
    const stored = readStored(claim.file);
    // A live owner repairs a damaged file.
    const record = stored.record ?? (stored.problem === "missing" ? null : claim.record);
    // The launcher may have handed the run to its supervisor, and exited, since we read the record.
    if (isOver(record)) {
      return readStored(claim.file).record?.owner?.pid === stored.record?.owner?.pid;
    }
    if (stored.record && !willRestart && phases.includes(stored.record.phase)) {
      reached = stored.record;
    }
    return !!reached;
  }, deadline);
  return reached;
}
