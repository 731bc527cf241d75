// Ends a run's processes: SIGTERM, five seconds, SIGKILL.

import type { Identity } from "../../system/processes/table.ts";
import { hasEnded } from "../../system/processes/processes.ts";
import { isGroupAlive, sendSignal, signalBlindly } from "../../system/processes/signals.ts";
import { deadlineIn, waitUntil } from "../../util/time.ts";
import type { Observer } from "../observe/look.ts";

/** How long a process has between SIGTERM and SIGKILL. */
export const GRACE_MS = 5000;
const KILL_WAIT_MS = 2000;

/**
 * The command's process as its parent knows it. A parent can end it even when processes cannot be
 * listed.
 */
export interface OwnChild {
  pid: number;
  leadsGroup: boolean;
  hasExited(): boolean;
}

async function signalAndWait(
  members: readonly Identity[],
  signals: string[],
  deadline: AbortSignal,
): Promise<void> {
  for (const signal of signals) members.forEach(({ pid }) => sendSignal(pid, signal));
  await waitUntil(() => members.every(hasEnded), deadline);
}

async function terminateBlindly({ pid, leadsGroup, hasExited }: OwnChild): Promise<void> {
  // A group's id is not reused while it has a member.
  const isOver = (): boolean => hasExited() && !(leadsGroup && isGroupAlive(pid));
  for (const [signal, timeoutMs] of [["SIGTERM", GRACE_MS], ["SIGKILL", KILL_WAIT_MS]] as const) {
    if (isOver()) return;
    for (const each of [signal, "SIGCONT"]) signalBlindly(pid, leadsGroup, each);
    await waitUntil(isOver, deadlineIn(timeoutMs));
  }
}

/** Ends whatever `look` finds, and then whatever those started meanwhile. */
export async function terminate(look: Observer, child?: OwnChild): Promise<void> {
  const grace = deadlineIn(GRACE_MS);
  let limit: AbortSignal | undefined;
  while (!limit?.aborted) {
    // A server can run `stop` itself.
    const members = look()?.members.filter(({ pid }) => pid !== globalThis.process.pid);
    if (!members) return child && await terminateBlindly(child);
    if (members.length === 0) break;
    // A process that Ctrl-Z has suspended handles SIGTERM only after SIGCONT.
    if (!grace.aborted) await signalAndWait(members, ["SIGTERM", "SIGCONT"], grace);
    else await signalAndWait(members, ["SIGKILL"], limit ??= deadlineIn(KILL_WAIT_MS));
  }
  // The looks above can miss the command if its start time could not be read, so end it directly.
  if (child && !await waitUntil(child.hasExited, deadlineIn(KILL_WAIT_MS))) {
    await terminateBlindly(child);
  }
}
