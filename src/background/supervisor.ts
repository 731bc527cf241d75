// The process that stays with a detached server: it keeps the log, the record and the expiry.

import { builtin, prepareBuiltins } from "../system/builtins.ts";
import { identify } from "../system/processes.ts";
import type { Child } from "../system/spawn.ts";
import { attempt } from "../util/errors.ts";
import { atTime, sleep } from "../util/time.ts";
import { startChild } from "./child.ts";
import type { ServerError } from "./errors.ts";
import { openLog } from "./log_file.ts";
import { isPortOpen, type LocalUrl, urlScanner } from "./readiness.ts";
import { type Claim, type End, type ServerRecord, update } from "./record.ts";
import { terminateGroup } from "./terminate.ts";

/** Where a new process finds this module. */
export const SUPERVISOR_URL: string = import.meta.url;

const READY_POLL_MS = 25;
const READY_BY_AGE_MS = 3000;
/** Long enough for a URL's last digits to arrive, and for "URL is in use" to be followed by an exit. */
const SETTLE_MS = 75;
const LAST_OUTPUT_MS = 500;

/** What the supervisor is sent on stdin, so that no variable or argument of ours leaks. */
export interface Job extends Claim {
  env: Record<string, string | undefined>;
  timeoutMs: number;
}

/** Someone may delete the state folder. The server must still be stopped on time. */
function note(job: Job, changes: Partial<ServerRecord>): void {
  attempt(() => update(job, changes));
}

/** Copies output to the log and records the first local URL. Resolves when both streams end. */
function keepOutput(
  job: Job,
  { outputs }: Child,
  log: (chunk: Uint8Array) => void,
): Promise<unknown> {
  function found(local: LocalUrl | undefined): void {
    if (local && !job.record.url) note(job, local);
  }
  return Promise.allSettled(outputs.map(async (stream) => {
    const scanner = urlScanner(job.record.port);
    let quiet: ReturnType<typeof setTimeout> | undefined;
    for await (const chunk of stream) {
      log(chunk);
      if (job.record.url) continue;
      found(scanner.feed(chunk));
      clearTimeout(quiet);
      quiet = setTimeout(() => found(scanner.peek()), SETTLE_MS);
    }
  }));
}

/** Resolves true when the server is ready, or false when its time is up. */
async function becomesReady({ record, timeoutMs }: Job): Promise<boolean> {
  const { port } = record;
  const start = performance.now();
  for (let age = 0; age < timeoutMs; age = performance.now() - start) {
    if (port === null ? record.url || age >= READY_BY_AGE_MS : await isPortOpen(port)) {
      if (port === null) await sleep(SETTLE_MS);
      return true;
    }
    await sleep(READY_POLL_MS);
  }
  return false;
}

async function watch(job: Job, stopRequest: Promise<unknown>): Promise<End> {
  const { record } = job;
  const log = openLog(job.file);
  const child = await startChild(record.command, {
    cwd: record.project,
    env: job.env,
    stdio: "output",
  });
  const outputEnd = keepOutput(job, child, log);
  note(job, { server: identify(child.pid) });
  const reason = await new Promise<End["reason"]>((resolve) => {
    child.exit.then(() => resolve("exited"));
    stopRequest.then(() => resolve("stopped"));
    atTime(record.expires_at, () => resolve("expired"));
    becomesReady(job).then((isReady) => {
      if (!isReady) resolve("timeout");
      else if (!record.stopping) note(job, { ready: true });
    });
  });
  // So that nobody is told to use it in the seconds that it may take to end.
  note(job, { stopping: true });
  await terminateGroup(child.pid);
  const { status } = await child.exit;
  // A process that left the group can hold the pipes open for ever.
  await Promise.race([outputEnd, sleep(LAST_OUTPUT_MS)]);
  return { reason, status };
}

/** The whole life of a supervisor process. */
export async function supervise(): Promise<never> {
  const { process } = globalThis;
  const stopRequest = new Promise((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, resolve);
  });
  await prepareBuiltins();
  // With no job, the caller died before it handed over the record.
  const job = attempt((): Job => JSON.parse(builtin("fs").readFileSync(0, "utf8")));
  if (!job) return process.exit(1);
  const end = await watch(job, stopRequest).catch((error: ServerError): End => ({
    reason: "cannot-start",
    status: error.exitStatus ?? 2,
    message: error.message,
  }));
  note(job, { end });
  return process.exit(0);
}
