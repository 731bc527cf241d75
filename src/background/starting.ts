// Decides when a detached server is ready. It is ready at once if it listens on a URL that it has
// printed. With weaker evidence we wait until the command is at rest.

import { isPortOpen } from "../system/sockets.ts";
import { processIn } from "../system/walk.ts";
import { heirsOf } from "./decide.ts";
import type { Job } from "./job.ts";
import { type Keeper, note } from "./keeper.ts";
import { logSize } from "./log.ts";
import {
  busyMeter,
  endpointsOf,
  isPortOfAnotherRun,
  type Observer,
  printedBy,
  type Sighting,
} from "./observe.ts";
import { isRunner } from "./programs.ts";
import type { End, ServerRecord } from "./record.ts";
import { confirmedBy, isWebUrl, localUrls, urlOfPort } from "./urls.ts";

/** How long a command may take to become ready, unless the caller says. */
export const DEFAULT_TIMEOUT_MS = 30_000;
const POLL_MS = 25;
/** A command is at rest after this long with no output and next to no processor time. */
const REST_MS = 3000;
const IDLE_BUSY_MS = 50;
/** Where processor time cannot be read, silence is all that shows rest, so it must last longer. */
const SILENCE_MS = 10_000;
/** Time for a server that listens to print its URL, and for a runner's other commands to listen. */
const PRINT_MS = 150;
const SIBLING_MS = 1500;

/** How a run ended, before its exit status is known. */
export type Ending = Omit<End, "status">;

/** What a supervisor works with. */
export interface Watch {
  job: Job;
  keeper: Keeper;
  look: Observer;
  /** The ports that were in use before the command started, which therefore are not its own. */
  strangersPorts: number[];
}

/**
 * Guesses the server's URL from what it printed and what answers. This is for when sockets cannot
 * be read, or when another program listens for the server, as Docker does.
 */
export async function guess(
  { job, strangersPorts }: Watch,
): Promise<Partial<ServerRecord> | undefined> {
  const [{ wanted_port }, printed] = [job.record, localUrls(printedBy(job))];
  const candidates = wanted_port
    ? [urlOfPort(wanted_port, printed)]
    : printed.filter(isWebUrl).slice(0, 8);
  for (const { url, port } of candidates) {
    if (!strangersPorts.includes(port) && await isPortOpen(port)) return { url, port, urls: [url] };
  }
  return undefined;
}

/** Why the server must end now, if it must. */
export function reasonToEnd({ keeper }: Watch): Ending | undefined {
  const reason = keeper.reasonToStop() ?? (keeper.exit()?.status ? "exited" : undefined);
  return reason && { reason };
}

/** Returns a function that says for how long the value that it is given has stayed the same. */
function steadiness(): (value: unknown) => number {
  let [last, since] = [undefined as unknown, performance.now()];
  return (value) => {
    if (value !== last) [last, since] = [value, performance.now()];
    return performance.now() - since;
  };
}

/** Returns a function that says for how long a run has been at rest. */
function restMeter(job: Job): (sighting: Sighting | undefined) => number {
  const steadyFor = steadiness();
  const busyMs = busyMeter("started");
  let busyAtLastStir = 0;
  return (sighting) => {
    const busy = busyMs(sighting);
    if (busy - busyAtLastStir > IDLE_BUSY_MS) busyAtLastStir = busy;
    return steadyFor(`${busyAtLastStir} ${logSize(job.file)}`);
  };
}

/** Waits until the server is ready, or gives the reason that it never will be. */
export async function awaitReadiness(watch: Watch): Promise<Ending | undefined> {
  const { job, keeper, look } = watch;
  const { record, timeoutMs = DEFAULT_TIMEOUT_MS } = job;
  const { wanted_port } = record;
  const [startedAt, restingFor, steadyFor] = [performance.now(), restMeter(job), steadiness()];
  // Where the system does not even say when we started, it does not give processor times either.
  const seesBusyTime = record.owner.start !== null;
  while (true) {
    const ending = reasonToEnd(watch);
    if (ending) return ending;
    const lookedAt = performance.now();
    record.detaching = !!keeper.exit();
    const sighting = look();
    const endpoints = endpointsOf(job, sighting);
    const found = confirmedBy(endpoints, wanted_port);
    const guessed = found ? undefined : await guess(watch);
    if (
      guessed && sighting && wanted_port && isPortOfAnotherRun(wanted_port, record.id, sighting)
    ) {
      const message = `another server took port ${wanted_port} first`;
      return { reason: "cannot-start", code: "port-in-use", message };
    }
    const isLate = lookedAt - startedAt >= timeoutMs;
    const restMs = restingFor(sighting);
    const isAtRest = restMs >= REST_MS;
    const steadyMs = steadyFor(`${endpoints?.map(({ port }) => port).sort()} ${guessed?.url}`);
    const announcement = found && endpoints?.[0]?.announcement;

    let isReady: boolean;
    if (announcement === "url") {
      const runsSeveral = sighting?.members.some(({ pid }) =>
        isRunner(processIn(sighting.table, pid))
      );
      isReady = !runsSeveral || !!wanted_port || steadyMs >= SIBLING_MS;
    } else if (wanted_port) isReady = !!(found ?? guessed) && steadyMs >= PRINT_MS;
    else if (found ?? guessed) {
      isReady = steadyMs >= REST_MS && (isAtRest || announcement === "port");
    } // With no socket at all it may be a watcher that has none. A time limit that was given is waited out.
    else isReady = job.timeoutMs === undefined && restMs >= (seesBusyTime ? REST_MS : SILENCE_MS);

    const hasHeir = heirsOf(record, sighting?.members ?? [], endpoints).length > 0;
    if (record.detaching && !hasHeir) {
      // The processes that it left behind may still be about to listen.
      const mayListen = !!sighting?.started.length && !isLate &&
        (!isAtRest || !!wanted_port || job.timeoutMs !== undefined);
      if (!mayListen) return { reason: "exited" };
    } else if (isLate && wanted_port && !(found ?? guessed)) return { reason: "timeout" };
    else if (isReady || isLate) {
      note(job, { ...found ?? guessed, ready: true, detaching: false });
      return undefined;
    }
    note(job, {});
    await keeper.pause(Math.max(POLL_MS, performance.now() - lookedAt));
  }
}
