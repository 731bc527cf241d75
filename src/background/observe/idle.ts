// Many tools print nothing while they compile, so processor time counts as activity too.

import { logEnd } from "../log/log.ts";
import type { Snapshot } from "./look.ts";

/** An idle runtime uses a little time for its timers. */
const IDLE_BUSY_MS = 50;

/** Returns a function that says for how long the value that it is given has stayed the same. */
export function steadiness(): (value: unknown) => number {
  let last: unknown;
  let since = performance.now();
  return (value) => {
    if (value !== last) {
      last = value;
      since = performance.now();
    }
    return performance.now() - since;
  };
}

/**
 * Returns a function that says for how long a run has printed nothing, while its `members`, or all that
 * it has `started`, have used next to no processor time.
 */
export function idleMeter(
  file: string,
  which: "members" | "started",
): (snapshot: Snapshot | undefined) => number {
  const steadyFor = steadiness();
  // A process that has ended keeps its share, so the sum never falls.
  const busyByPid = new Map<number, number>();
  let busyAtLastWork = 0;
  return (snapshot) => {
    for (const { pid } of snapshot?.[which] ?? []) {
      busyByPid.set(pid, Math.max(busyByPid.get(pid) ?? 0, snapshot?.table.busyMsOf(pid) ?? 0));
    }
    const busy = [...busyByPid.values()].reduce((sum, each) => sum + each, 0);
    if (busy - busyAtLastWork > IDLE_BUSY_MS) busyAtLastWork = busy;
    return steadyFor(`${busyAtLastWork} ${logEnd(file)}`);
  };
}
