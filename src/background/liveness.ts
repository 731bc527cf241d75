// A record says what was started. Only the system says what still runs.

import { type Machine, thisMachine } from "../system/machine.ts";
import { fateOf, isGroupAlive } from "../system/processes.ts";
import type { ServerRecord } from "./record.ts";

/** `unknown` is "cannot tell": nothing is deleted or signalled for it. */
export type State = "starting" | "running" | "stopping" | "ended" | "unknown";

/** Whether a server in this state has processes that are known to be its own. */
export function isLive(state: State): boolean {
  return state !== "ended" && state !== "unknown";
}

/** Undefined when the record's pids mean the same here. */
function foreignState(there: Machine | null): State | undefined {
  const here = thisMachine();
  if (here?.boot_id === there?.boot_id) {
    return here?.pid_namespace === there?.pid_namespace ? undefined : "unknown";
  }
  const hasRebooted = here?.boot_id && there?.boot_id && here.host === there.host;
  return hasRebooted ? "ended" : "unknown";
}

/** What a record's server is doing now. */
export function stateOf(record: ServerRecord): State {
  const settled = record.end ? "ended" : foreignState(record.machine);
  if (settled) return settled;
  const owner = fateOf(record.owner);
  if (!record.server) return owner === "alive" ? "starting" : owner === "unknown" ? owner : "ended";
  const server = fateOf(record.server);
  if (server === "alive" && owner !== "alive") return "running";
  if (server === "alive") {
    return record.stopping ? "stopping" : record.ready ? "running" : "starting";
  }
  if (server === "unknown") return server;
  if (server === "reused" || !record.background || !isGroupAlive(record.server.pid)) return "ended";
  // Its group lives on without it. Only a supervisor can vouch that the group is still ours.
  return owner === "alive" ? "stopping" : "unknown";
}
