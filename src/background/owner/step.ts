// The lifecycle of a run, as one pure function.

import type { End } from "../store/record.ts";

/** How a run ends. The status is left out where it will be the command's own. */
export type Ending = Omit<End, "status"> & { status?: number };

/** Where a run is. */
export type Phase =
  | { name: "claimed" | "starting" | "running" }
  | { name: "stopping"; then: Ending | "restart" }
  | { name: "ended"; ending: Ending };

/** What the owner sees of the server. */
export interface Sight {
  /**
   * `none`: there is no process for us to end, because none has started or none is left.
   * `late`: its time to become ready is up. `exited`: it is over, but may have left processes.
   */
  server: "none" | "starting" | "ready" | "late" | "exited";
  failure?: Ending;
}

/** All that decides the next phase. */
export interface Observation extends Sight {
  /** What has been asked for, by a command, a signal or the clock. A request to end comes first. */
  request: "stopped" | "expired" | "restart" | undefined;
}

function endingIn({ request, failure, server }: Observation): Ending | undefined {
  if (request === "stopped" || request === "expired") return { reason: request };
  if (failure) return failure;
  if (server === "late") return { reason: "timeout" };
  return server === "exited" ? { reason: "exited" } : undefined;
}

/** The phase that follows. A run ends only when it has no process left for us to end. */
export function step(phase: Phase, seen: Observation): Phase {
  if (phase.name === "ended") return phase;
  const ending = endingIn(seen);
  const hasProcesses = seen.server !== "none";
  if (phase.name === "stopping") {
    // A reason to end that comes during a restart wins over it. Any other reason stays the first.
    const then = phase.then === "restart" ? ending ?? "restart" : phase.then;
    if (hasProcesses) return { name: "stopping", then };
    return then === "restart" ? { name: "claimed" } : { name: "ended", ending: then };
  }
  if (!hasProcesses) {
    if (phase.name === "claimed" && !ending) return phase;
    return { name: "ended", ending: ending ?? { reason: "exited" } };
  }
  const then = ending ?? (seen.request === "restart" && "restart");
  if (then) return { name: "stopping", then };
  return { name: phase.name === "running" || seen.server === "ready" ? "running" : "starting" };
}
