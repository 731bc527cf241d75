// Decides when a detached server is ready. It is ready at once if it listens on a URL that it has
// printed. With weaker evidence we wait until the command is idle.

import { isPortOpen } from "../../system/network/sockets.ts";
import { processIn } from "../../system/processes/walk.ts";
import { deadlineIn } from "../../util/time.ts";
import { idleMeter, steadiness } from "../observe/idle.ts";
import { endpointsOf, isPortOfAnotherRun, printedBy, type Snapshot } from "../observe/look.ts";
import { isRunner } from "../observe/programs.ts";
import { stillServing } from "../observe/state.ts";
import { confirmedBy, isWebUrl, localUrls, urlOfPort } from "../observe/urls.ts";
import type { ServerRecord } from "../store/record.ts";
import type { Claim } from "../store/store.ts";
import type { Sight } from "./step.ts";

/** How long a command may take to become ready, unless the caller says. */
export const DEFAULT_TIMEOUT_MS = 30_000;
/** A command is idle after this long with no output and next to no processor time. */
const IDLE_MS = 3000;
/** Where processor time cannot be read, silence is all that shows that, so it must last longer. */
const SILENCE_MS = 10_000;
/** Time for a server that listens to print its URL, and for a runner's other commands to listen. */
const PRINT_MS = 150;
const SIBLING_MS = 1500;

/**
 * Guesses the server's URL from what it printed and what answers. This is for when sockets cannot
 * be read, or when another program listens for the server, as Docker does. `earlierPorts` were in use
 * before the command started.
 */
export async function guessUrl(
  claim: Claim,
  earlierPorts: readonly number[],
): Promise<Partial<ServerRecord> | undefined> {
  const { wanted_port } = claim.record;
  const printed = localUrls(printedBy(claim));
  const candidates = wanted_port
    ? [urlOfPort(wanted_port, printed)]
    : printed.filter(isWebUrl).slice(0, 8);
  for (const { url, port } of candidates) {
    if (!earlierPorts.includes(port) && await isPortOpen(port)) return { url, port, urls: [url] };
  }
  return undefined;
}

/**
 * Returns a function that says how far the start has come. It adds the URL to the record once the server
 * is ready. `firstStartMs` is how long the run's first start took, if this is a restart.
 */
export function readinessJudge(
  claim: Claim,
  earlierPorts: readonly number[],
  firstStartMs = Infinity,
): (snapshot: Snapshot | undefined) => Promise<Sight> {
  const { record } = claim;
  const { wanted_port, timeout_ms } = record;
  const deadline = deadlineIn(timeout_ms ?? DEFAULT_TIMEOUT_MS);
  const idleFor = idleMeter(claim.file, "started");
  const steadyFor = steadiness();
  // Where the system does not even say when we started, it does not give processor times either.
  const silentMs = record.owner?.start === null ? SILENCE_MS : IDLE_MS;
  return async (snapshot) => {
    const isLate = deadline.aborted;
    const endpoints = endpointsOf(claim, snapshot);
    const confirmed = confirmedBy(endpoints, wanted_port);
    const found = confirmed ?? await guessUrl(claim, earlierPorts);
    const isGuess = found && !confirmed;
    if (
      isGuess && snapshot && wanted_port && isPortOfAnotherRun(wanted_port, record.id, snapshot)
    ) {
      const message = `another server took port ${wanted_port} first`;
      return {
        server: "starting",
        failure: { reason: "cannot-start", code: "port-in-use", message },
      };
    }
    const idleMs = idleFor(snapshot);
    const steadyMs = steadyFor(
      `${endpoints?.map(({ port }) => port).sort()} ${isGuess && found.url}`,
    );
    const announcement = confirmed && endpoints?.[0]?.announcement;

    function isReady(): boolean {
      if (announcement === "url") {
        const runsSeveral = snapshot?.members.some(({ pid }) =>
          isRunner(processIn(snapshot.table, pid))
        );
        return !runsSeveral || !!wanted_port || steadyMs >= SIBLING_MS;
      }
      if (wanted_port) return !!found && steadyMs >= PRINT_MS;
      if (found) return steadyMs >= IDLE_MS && (idleMs >= IDLE_MS || announcement === "port");
      // With no socket at all it may be a watcher that has none. A time limit that was given is waited out,
      // unless a restart has been silent for twice as long as the whole first start took.
      return idleMs >= Math.max(silentMs, timeout_ms === null ? 0 : 2 * firstStartMs);
    }

    if (record.detaching && stillServing(record, snapshot?.members ?? [], endpoints).length === 0) {
      // The processes that it left behind may still be about to listen.
      const mayListen = !!snapshot?.started.length && !isLate &&
        (idleMs < IDLE_MS || !!wanted_port || timeout_ms !== null);
      return { server: mayListen ? "starting" : "exited" };
    }
    if (isLate && wanted_port && !found) return { server: "late" };
    if (!isLate && !isReady()) return { server: "starting" };
    Object.assign(record, found, { detaching: false });
    return { server: "ready" };
  };
}
