// The process that stays with a detached server. It goes from starting to running to stopping,
// and records each step.

import { prepareBuiltins } from "../system/builtins.ts";
import { flushLog, spawnSharingLog } from "../system/detach.ts";
import { lsofTable } from "../system/lsof.ts";
import type { Identity } from "../system/process_table.ts";
import { hasEnded, identify, readProcessTable } from "../system/processes.ts";
import { onSignals } from "../system/signals.ts";
import { busyPorts } from "../system/sockets.ts";
import { attempt, messageOf } from "../util/errors.ts";
import { heirsOf } from "./decide.ts";
import { type Job, jobFrom } from "./job.ts";
import { type Keeper, note, startKept, TICK_MS } from "./keeper.ts";
import { capLog, emptyLog, lastOutput, logFiles } from "./log.ts";
import { endpointsOf, observer } from "./observe.ts";
import { type End, failedStart, restarting } from "./record.ts";
import { openRelay, type Relay } from "./relay.ts";
import { awaitReadiness, type Ending, guess, reasonToEnd, type Watch } from "./starting.ts";
import { askToStop, isAskedToStop, isStillOurs, takeRestartRequest, update } from "./store.ts";
import { confirmedBy } from "./urls.ts";

/** Where a new process finds this module. */
export const SUPERVISOR_URL: string = import.meta.url;

const LOOK_MS = 2000;
/**
 * Between two looks at the processes we wait this many times as long as one took. That keeps the
 * cost to 0.2 % of a core.
 */
const REST_FACTOR = 500;

/** Follows a ready server until it ends, must be stopped, or is to be restarted. */
async function awaitEnd(
  watch: Watch,
  checkLog: () => void,
  relay: Relay,
): Promise<Ending | "restart"> {
  const { job, keeper, look } = watch;
  const { record } = job;
  let heirs: Identity[] = [];
  let nextLookAt = performance.now() + LOOK_MS;
  while (true) {
    const ending = reasonToEnd(watch);
    if (ending) return ending;
    if (takeRestartRequest(job)) return "restart";
    // We follow the heirs by their processes and not their sockets, so that a server which reopens
    // its socket does not count as ended.
    const needsHeirs = !!keeper.exit() && heirs.every(hasEnded);
    const now = performance.now();
    if (needsHeirs || now >= nextLookAt) {
      const sighting = look();
      // Once the URL is confirmed we need not read sockets any more, since `status` does that
      // itself.
      const endpoints = needsHeirs || !record.confirmed ? endpointsOf(job, sighting) : [];
      if (needsHeirs) {
        heirs = heirsOf(record, sighting?.members ?? [], endpoints);
        if (heirs.length === 0) return { reason: "exited" };
        relay.follow(heirs);
      }
      const found = confirmedBy(endpoints, record.wanted_port);
      note(job, found ?? (record.url ? {} : await guess(watch) ?? {}));
      nextLookAt = now + Math.max(LOOK_MS, REST_FACTOR * (performance.now() - now));
    }
    checkLog();
    await keeper.pause(TICK_MS);
  }
}

/** Runs the command once, until it ends or is to start again. */
async function watchOver(job: Job, checkLog: () => void): Promise<End | "restart"> {
  const table = attempt(readProcessTable);
  const launcher = job.record.owner;
  update(job, { owner: identify(globalThis.process.pid, table) });
  // If the launcher died before we took over, other commands may already have seen this run as
  // ended. So it must not start.
  if (hasEnded(launcher) || isAskedToStop(job) || !isStillOurs(job)) {
    return { reason: "stopped", status: 2 };
  }
  const earlierPids = attempt(() => (table ?? lsofTable())?.pids());
  const [strangersPorts, relay] = [busyPorts(), openRelay(job)];
  let keeper: Keeper | undefined = undefined;
  const undoSignals = onSignals(
    ["SIGTERM", "SIGINT", "SIGHUP"],
    () => keeper ? keeper.requestStop() : askToStop(job),
  );
  keeper = await startKept(job, job.env, spawnSharingLog);
  const watch = { job, keeper, look: observer(job, earlierPids), strangersPorts };
  let ending: Ending | "restart";
  try {
    ending = await awaitReadiness(watch) ?? await awaitEnd(watch, checkLog, relay);
  } catch (error) {
    ending = { reason: "cannot-start", message: `the supervisor failed: ${messageOf(error)}` };
  }
  const { status } = await keeper.stopAll(watch.look);
  relay.close();
  await flushLog(logFiles(job.file).newer);
  checkLog();
  if (ending === "restart") {
    // A signal or an expiry that came while the server was stopping wins over the restart.
    const reason = keeper.reasonToStop();
    if (reason) return { reason, status };
    undoSignals();
    return ending;
  }
  return { ...ending, status, ...job.record.ready ? {} : { output: lastOutput(job.file) } };
}

async function runToEnd(job: Job): Promise<End> {
  const checkLog = capLog(job);
  while (true) {
    const end = await watchOver(job, checkLog);
    if (end !== "restart") return end;
    emptyLog(job.file);
    checkLog();
    note(job, restarting(job.record));
  }
}

/** The whole life of a supervisor process. */
export async function supervise(): Promise<never> {
  await prepareBuiltins();
  const job = jobFrom(globalThis.process.env);
  note(job, { end: await runToEnd(job).catch(failedStart) });
  return globalThis.process.exit(0);
}
