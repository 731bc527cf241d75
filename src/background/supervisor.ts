// The entry point of the process that owns a detached server.

import { hasEnded, identify, readProcessTable } from "../system/processes/processes.ts";
import { onSignals } from "../system/processes/signals.ts";
import { prepareBuiltins } from "../system/runtime/builtins.ts";
import { attempt } from "../util/errors.ts";
import { type Job, jobFrom } from "./launch/job.ts";
import { capLog } from "./log/cap.ts";
import { lastOutput } from "./log/log.ts";
import { detachedWatch } from "./owner/detached.ts";
import { ownRun, type Watch } from "./owner/owner.ts";
import { type End, failedStart } from "./store/record.ts";
import { isStillOurs, save } from "./store/store.ts";

/** Where a new process finds this module. */
export const SUPERVISOR_URL: string = import.meta.url;

async function runToEnd(job: Job): Promise<End> {
  const stop = new AbortController();
  const launcher = job.record.owner;
  onSignals(["SIGTERM", "SIGINT", "SIGHUP"], () => stop.abort());
  job.record.owner = identify(globalThis.process.pid, attempt(readProcessTable));
  save(job);
  // If the launcher died before we took over, other commands may already have seen this run as
  // ended. So it must not start.
  if (!launcher || hasEnded(launcher) || !isStillOurs(job)) stop.abort();
  const log = capLog(job);
  const history = { relayed: new Set<string>() };
  let starts = 0;
  function newWatch(): Watch {
    if (starts++ > 0) log.empty();
    return detachedWatch(job, log, history);
  }
  const { ending, exit } = await ownRun(job, newWatch, stop.signal);
  const status = ending.status ?? exit?.status ?? 2;
  return { ...ending, status, ...exit && !job.record.ready_at && { output: lastOutput(job.file) } };
}

/** The whole life of a supervisor process. */
export async function supervise(): Promise<never> {
  await prepareBuiltins();
  const job = jobFrom((name) => globalThis.process.env[name]);
  job.record.end = await runToEnd(job).catch(failedStart);
  attempt(() => save(job));
  return globalThis.process.exit(0);
}
