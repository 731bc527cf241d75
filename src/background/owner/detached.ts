// How a supervisor watches one start of a detached server.

import { busyPorts } from "../../system/network/sockets.ts";
import { lsofTable } from "../../system/processes/lsof.ts";
import { hasEnded, readProcessTable } from "../../system/processes/processes.ts";
import type { Identity } from "../../system/processes/table.ts";
import { flushLog, spawnSharingLog } from "../../system/spawning/detach.ts";
import type { Exit } from "../../system/spawning/spawn.ts";
import { attempt } from "../../util/errors.ts";
import { noteReady } from "../check/notes.ts";
import type { LogCap } from "../log/cap.ts";
import { logFiles } from "../log/log.ts";
import { openRelay } from "../log/relay.ts";
import { endpointsOf, type Observer, observer } from "../observe/look.ts";
import { stillServing } from "../observe/state.ts";
import { confirmedBy } from "../observe/urls.ts";
import type { Claim } from "../store/store.ts";
import type { Watch } from "./owner.ts";
import { guessUrl, readinessJudge } from "./readiness.ts";
import type { Sight } from "./step.ts";

const LOOK_MS = 2000;
/**
 * Between two looks at the processes we wait this many times as long as one took. That keeps the
 * cost to 0.2 % of a core.
 */
const PAUSE_FACTOR = 500;

/** What a supervisor keeps from one start of its server to the next. */
export interface History {
  /** The files of the server's own output that have been copied into the log. */
  relayed: Set<string>;
  firstStartMs?: number;
}

/** Call it just before the command starts, since it notes what was there earlier. */
export function detachedWatch(claim: Claim, log: LogCap, history: History): Watch {
  const { record } = claim;
  const earlierPids = attempt(() => (attempt(readProcessTable) ?? lsofTable())?.pids());
  const earlierPorts = busyPorts();
  const relay = openRelay(claim, history.relayed);
  const judgeReadiness = readinessJudge(claim, earlierPorts, history.firstStartMs);
  // An observer starts from the command's pid, which is not known yet.
  let started: Observer | undefined;
  const observe: Observer = () => (started ??= observer(claim, earlierPids))();
  let serving: Identity[] = [];
  let nextLookAt = 0;

  async function lookAtRunning(exit: Exit | undefined): Promise<Sight> {
    // After the command has exited we follow processes and not sockets, so that a server which reopens
    // its socket does not count as ended.
    const needsServing = !!exit && serving.every(hasEnded);
    const now = performance.now();
    if (!needsServing && now < nextLookAt) return { server: "ready" };
    const snapshot = observe();
    // Once the URL is confirmed we need not read sockets any more, since `status` does that itself.
    const endpoints = needsServing || !record.confirmed ? endpointsOf(claim, snapshot) : [];
    if (needsServing) {
      serving = stillServing(record, snapshot?.members ?? [], endpoints);
      if (serving.length === 0) return { server: "exited" };
      relay.follow(serving);
    }
    const found = confirmedBy(endpoints, record.wanted_port);
    Object.assign(record, found ?? (record.url ? {} : await guessUrl(claim, earlierPorts)));
    nextLookAt = now + Math.max(LOOK_MS, PAUSE_FACTOR * (performance.now() - now));
    return { server: "ready" };
  }

  return {
    spawn: spawnSharingLog,
    observe,
    async look(isStarting, exit): Promise<Sight> {
      log.check();
      if (exit?.status) return { server: "exited" };
      if (!isStarting) return await lookAtRunning(exit);
      record.detaching = !!exit;
      nextLookAt = performance.now() + LOOK_MS;
      const sight = await judgeReadiness(observe());
      if (sight.server === "ready") {
        history.firstStartMs ??= Date.now() - Date.parse(record.started_at);
        noteReady(claim);
      }
      // What serves must be noted while it is seen to listen.
      return exit && sight.server === "ready" ? await lookAtRunning(exit) : sight;
    },
    async close(): Promise<void> {
      relay.close();
      await flushLog(logFiles(claim.file).newer);
      log.check();
    },
  };
}
