// The process that stays with a detached server. It goes from starting to running to stopping,
// and records each step.

import { prepareBuiltins } from "../system/builtins.ts";
import { spawnSharingLog } from "../system/detach.ts";
import { hasEnded, identify, type Identity, readProcessTable } from "../system/processes.ts";
import { onSignals } from "../system/signals.ts";
import { busyPorts, isPortOpen } from "../system/sockets.ts";
import { attempt, messageOf } from "../util/errors.ts";
import { heirsOf, READY_BY_AGE_MS, startVerdict } from "./decide.ts";
import { type Job, jobFrom } from "./job.ts";
import { type Keeper, note, startKept, TICK_MS } from "./keeper.ts";
import { capLog, lastOutput } from "./log.ts";
import {
  endpointsOf,
  isPortOfAnotherRun,
  type Observer,
  observer,
  printedBy,
  runsSeveral,
} from "./observe.ts";
import { type End, failedStart, type ServerRecord } from "./record.ts";
import { askToStop, isAskedToStop, isStillOurs, update } from "./store.ts";
import { confirmedBy, isWebUrl, urlOfPort } from "./urls.ts";

/** Where a new process finds this module. */
export const SUPERVISOR_URL: string = import.meta.url;

const START_POLL_MS = 25;
const LOOK_MS = 2000;
/** At rest it waits this many times as long as a look took, which holds looks to 0.2 % of a core. */
const REST_FACTOR = 500;

type Ending = Omit<End, "status">;

interface Watch {
  job: Job;
  keeper: Keeper;
  look: Observer;
  checkLog(): void;
  /** Ports that were in use before the command started, and so are strangers'. */
  strangersPorts: number[];
}

/** A URL that answers, for where sockets cannot be read or another program listens for it, as Docker does. */
async function guess({ job, strangersPorts }: Watch): Promise<Partial<ServerRecord> | undefined> {
  const [{ wanted_port }, printed] = [job.record, printedBy(job)];
  const candidates = wanted_port
    ? [urlOfPort(wanted_port, printed)]
    : printed.filter(isWebUrl).slice(0, 8);
  for (const { url, port } of candidates) {
    if (!strangersPorts.includes(port) && await isPortOpen(port)) return { url, port, urls: [url] };
  }
  return undefined;
}

function reasonToEnd({ keeper }: Watch): Ending | undefined {
  const reason = keeper.reasonToStop() ?? (keeper.exit()?.status ? "exited" : undefined);
  return reason && { reason };
}

/** Waits until the server is ready, or gives the reason that it never will be. */
async function starting(watch: Watch): Promise<Ending | undefined> {
  const { job, keeper, look } = watch;
  const { record, timeoutMs } = job;
  const startedAt = performance.now();
  let [ports, changedAt, exitedAt] = ["", startedAt, Infinity];
  while (true) {
    const ending = reasonToEnd(watch);
    if (ending) return ending;
    const [now, hasExited] = [performance.now(), !!keeper.exit()];
    const sighting = look();
    const endpoints = endpointsOf(job, sighting);
    const found = confirmedBy(endpoints, record.wanted_port);
    const mayGuess = !endpoints || now - startedAt >= Math.min(READY_BY_AGE_MS, timeoutMs);
    const guessed = !found && mayGuess ? await guess(watch) : undefined;
    if (
      guessed && sighting && record.wanted_port &&
      isPortOfAnotherRun(record.wanted_port, record.id, sighting)
    ) {
      return {
        reason: "cannot-start",
        code: "port-in-use",
        message: `another server took port ${record.wanted_port} first`,
      };
    }
    const portsNow = found?.urls?.length
      ? endpoints?.map(({ port }) => port).sort().join() ?? ""
      : "";
    if (portsNow !== ports) [ports, changedAt] = [portsNow, now];
    if (hasExited) exitedAt = Math.min(exitedAt, now);
    const verdict = startVerdict({
      ageMs: now - startedAt,
      timeoutMs,
      wantedPort: record.wanted_port,
      endpoint: found && endpoints?.[0],
      quietMs: now - changedAt,
      runsSeveral: !!found && !!sighting && runsSeveral(sighting),
      hasGuess: !!guessed && !endpoints?.length,
      heirlessMs: hasExited && heirsOf(record, sighting?.members ?? [], endpoints).length === 0
        ? now - exitedAt
        : undefined,
      hasMembers: !!sighting?.members.length,
    });
    note(job, verdict === "ready" ? { ...found ?? guessed, ready: true } : {});
    if (verdict !== "wait") return verdict === "ready" ? undefined : { reason: verdict };
    await keeper.pause(Math.max(START_POLL_MS, performance.now() - now));
  }
}

/** Follows a ready server's processes until it ends, or must. */
async function running(watch: Watch): Promise<Ending> {
  const { job, keeper, look, checkLog } = watch;
  const { record } = job;
  let heirs: Identity[] = [];
  let nextLookAt = performance.now() + LOOK_MS;
  while (true) {
    const ending = reasonToEnd(watch);
    if (ending) return ending;
    // An heir is followed as a process, so a server that reopens its socket has not ended.
    const needsHeirs = !!keeper.exit() && heirs.every(hasEnded);
    const now = performance.now();
    if (needsHeirs || now >= nextLookAt) {
      const sighting = look();
      // Once it is confirmed, `status` reads the sockets itself.
      const endpoints = needsHeirs || !record.confirmed ? endpointsOf(job, sighting) : [];
      if (needsHeirs) {
        const pids = heirsOf(record, sighting?.members ?? [], endpoints);
        heirs = record.members.filter(({ pid }) => pids.includes(pid));
        if (heirs.length === 0) return { reason: "exited" };
      }
      note(
        job,
        confirmedBy(endpoints, record.wanted_port) ?? (record.url ? {} : await guess(watch) ?? {}),
      );
      nextLookAt = now + Math.max(LOOK_MS, REST_FACTOR * (performance.now() - now));
    }
    checkLog();
    await keeper.pause(TICK_MS);
  }
}

async function watchOver(job: Job): Promise<End> {
  const table = attempt(readProcessTable);
  const launcher = job.record.owner;
  update(job, { owner: identify(globalThis.process.pid, table) });
  // While the launcher was the owner, its death meant to every reader that the run had ended.
  if (hasEnded(launcher) || isAskedToStop(job) || !isStillOurs(job)) {
    return { reason: "stopped", status: 2 };
  }
  const [strangers, strangersPorts, checkLog] = [
    attempt(() => table?.pids()),
    busyPorts(),
    capLog(job),
  ];
  let keeper: Keeper | undefined = undefined;
  onSignals(["SIGTERM", "SIGINT", "SIGHUP"], () => keeper ? keeper.requestStop() : askToStop(job));
  keeper = await startKept(job, job.env, spawnSharingLog);
  const watch = { job, keeper, look: observer(job.record, strangers), checkLog, strangersPorts };
  let ending: Ending;
  try {
    ending = await starting(watch) ?? await running(watch);
  } catch (error) {
    ending = { reason: "cannot-start", message: `the supervisor failed: ${messageOf(error)}` };
  }
  // The command's session may hold a process that has lost its tag and its parent since the last look.
  watch.look();
  const { status } = await keeper.stopAll();
  checkLog();
  return { ...ending, status, ...job.record.ready ? {} : { output: lastOutput(job.file) } };
}

/** The whole life of a supervisor process. */
export async function supervise(): Promise<never> {
  await prepareBuiltins();
  const job = jobFrom(globalThis.process.env);
  note(job, { end: await watchOver(job).catch(failedStart) });
  return globalThis.process.exit(0);
}
