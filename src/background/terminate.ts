// Ends processes: SIGTERM, five seconds, SIGKILL.

import { fateOf, type Identity, isGroupAlive, listProcesses } from "../system/processes.ts";
import { attempt } from "../util/errors.ts";
import { waitUntil } from "../util/time.ts";

/** How long a process has between SIGTERM and SIGKILL. */
export const GRACE_MS = 5000;
const KILL_WAIT_MS = 2000;

type Signal = "SIGTERM" | "SIGKILL";

async function escalate(send: (signal: Signal) => void, isOver: () => boolean): Promise<void> {
  if (isOver()) return;
  send("SIGTERM");
  if (await waitUntil(isOver, GRACE_MS)) return;
  send("SIGKILL");
  await waitUntil(isOver, KILL_WAIT_MS);
}

/** Signals a process, unless it is gone or its pid may be another's by now. */
export function signalProcess(identity: Identity, signal: Signal): void {
  if (fateOf(identity) === "alive") attempt(() => globalThis.process.kill(identity.pid, signal));
}

/** Ends a group that is known to be ours. Its id is not reused while it has a member. */
export function terminateGroup(group: number): Promise<void> {
  return escalate(
    (signal) => attempt(() => globalThis.process.kill(-group, signal)),
    () => !isGroupAlive(group),
  );
}

/** Ends a process and those below it, for when its group is shared with a person's shell. */
export function terminateTree(root: Identity): Promise<void> {
  const members = new Map([[root.pid, root]]);
  function send(signal: Signal): void {
    const all = attempt(listProcesses) ?? [];
    // A Map's iterator also visits what is added on the way.
    for (const member of members.values()) {
      if (!all.some(({ pid, start }) => pid === member.pid && start === member.start)) continue;
      for (const row of all) {
        // Windows keeps a dead parent's pid, so an older process is not this one's child.
        const isOlder = Number(row.start) < Number(member.start);
        if (row.parent === member.pid && !isOlder) members.set(row.pid, row);
      }
    }
    for (const member of members.values()) signalProcess(member, signal);
  }
  return escalate(send, () => [...members.values()].every((member) => fateOf(member) !== "alive"));
}
