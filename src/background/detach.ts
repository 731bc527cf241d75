// Hands a claim to a supervisor, and waits for a server to become ready.

import { builtin } from "../system/builtins.ts";
import { callCommand, detachProblem, spawnLogged } from "../system/detach.ts";
import { hasEnded } from "../system/processes.ts";
import { isCompiled } from "../system/self.ts";
import { isPortOpen } from "../system/sockets.ts";
import type { Child } from "../system/spawn.ts";
import { waitUntil } from "../util/time.ts";
import { TAG } from "./belonging.ts";
import { ServerError } from "./errors.ts";
import { type Job, jobVariables } from "./job.ts";
import { lastOutput, logFiles } from "./log.ts";
import { cannotTellError, needsStopping, readRun, type Run } from "./runs.ts";
import { DEFAULT_TIMEOUT_MS } from "./starting.ts";
import { stopRun } from "./stop_server.ts";
import { readStored, requireRoom } from "./store.ts";
import { GRACE_MS } from "./terminate.ts";

/** Defined only in our stand-alone executable, which is its own supervisor under this flag. */
declare const SUPERVISOR_FLAG: string | undefined;

/** A supervisor needs time to start, and to end a server that has timed out. */
const SUPERVISOR_SLACK_MS = GRACE_MS + 10_000;

/** Where a supervisor's code is. Throws if none can be started from here. */
export async function supervisorUrl(): Promise<string> {
  // This is loaded on demand, because it uses import.meta, which Jest and some other tools cannot
  // load.
  const { SUPERVISOR_URL: url } = await import("./supervisor.ts");
  // In a bundle, that URL is either the caller's whole program or a file that exists only on the
  // build machine.
  const isBundled = isCompiled() || !/\/background\/supervisor\.[jt]s$/.test(url) ||
    (url.startsWith("file:") && !builtin("fs").existsSync(new URL(url)));
  const problem = detachProblem() ??
    (isBundled && typeof SUPERVISOR_FLAG !== "string" &&
      "cannot detach from a bundle: leave is-ai-agent/background external");
  if (problem) throw new ServerError("unsupported", problem);
  return url;
}

async function startSupervisor(job: Job): Promise<Child> {
  const { execPath, env } = globalThis.process;
  const url = await supervisorUrl();
  const isLocal = !/^https?:/.test(url);
  const isExecutable = typeof SUPERVISOR_FLAG === "string";
  // The supervisor runs outside the project, so that the project's runtime settings do not apply.
  // Remote code is the exception, since those settings may say where our files are.
  const cwd = isLocal || isExecutable ? builtin("path").dirname(job.file) : ".";
  const command = isExecutable ? [execPath, SUPERVISOR_FLAG] : callCommand(url, "supervise");
  return await spawnLogged(command, logFiles(job.file).newer, {
    cwd,
    env: { ...env, [TAG]: undefined, ...jobVariables(job) },
  });
}

function startFailure(run: Run): ServerError {
  const { end, wanted_port } = run.record ?? {};
  const output = end?.output ?? lastOutput(run.file);
  if (run.state === "unknown") return cannotTellError(run);
  if (end?.reason === "cannot-start") {
    const status = end.output === undefined ? end.status : 2;
    return new ServerError(
      end.code ?? "cannot-start",
      end.message ?? "cannot start",
      status,
      output || null,
    );
  }
  if (end?.reason === "timeout" || run.state === "starting") {
    const sign = wanted_port
      ? `port ${wanted_port} is not one that it listens on`
      : "it did not become ready";
    const fate = end
      ? "so it was stopped. A longer --timeout allows more"
      : "and is still starting";
    return new ServerError("timeout", `the server timed out: ${sign}, ${fate}`, 2, output);
  }
  if (!end) {
    // A supervisor that cannot write has no way to report that, so we check the disk ourselves.
    requireRoom(run.file);
    return new ServerError(
      "cannot-start",
      "the supervisor ended before its server was ready",
      2,
      output,
    );
  }
  const how = end.reason === "exited"
    ? "ended"
    : end.reason === "expired"
    ? "expired"
    : "was stopped";
  // Being stopped before it was ready is a failure, even if the command exited with 0.
  const status = end.reason === "exited" ? end.status : end.status || 2;
  return new ServerError(
    "ended-early",
    `the command ${how} with status ${end.status} before it was ready`,
    status,
    output,
  );
}

/** Waits for a run's record to say that it is ready, or for its owner to be gone. */
async function readyRun(
  file: string,
  timeoutMs = DEFAULT_TIMEOUT_MS,
  isAbandoned = (): boolean => false,
): Promise<Run | undefined> {
  let stored = readStored(file);
  const isOver = (): boolean =>
    !stored.record || !!stored.record.end || hasEnded(stored.record.owner);
  await waitUntil(() => {
    stored = readStored(file);
    // The launcher may have handed the run to its supervisor since we read the record, so read it
    // again.
    if (isOver()) stored = readStored(file);
    return isOver() || isAbandoned() || !!stored.record?.ready;
  }, timeoutMs + SUPERVISOR_SLACK_MS);
  // We trust the record here. The supervisor has just checked, and checking again would read every
  // process on the machine.
  return stored.record?.ready && !stored.record.stopping && !isOver()
    ? { ...stored, state: "running" }
    : undefined;
}

/** Waits until another caller's run is ready. Throws if it never is. */
export async function awaitOthers(run: Run, timeoutMs?: number): Promise<Run> {
  const ready = (run.state === "running" ? run : await readyRun(run.file, timeoutMs)) ??
    readRun(run.file);
  if (ready.state === "running") return ready;
  throw startFailure(ready);
}

/** Throws if something listens on the port that a server is to have. */
export async function requireFreePort(port: number | null): Promise<void> {
  if (port && await isPortOpen(port)) {
    throw new ServerError("port-in-use", `another program already listens on port ${port}`);
  }
}

/** Starts a claimed run in the background, and waits until it is ready. If it never is, nothing is left. */
export async function detach(job: Job): Promise<Run> {
  await requireFreePort(job.record.wanted_port);
  requireRoom(job.file);
  const supervisor = await startSupervisor(job);
  let hasExited = false;
  supervisor.exit.then(() => hasExited = true);
  const ready = await readyRun(job.file, job.timeoutMs, () => hasExited);
  if (ready) return ready;
  // A supervisor that died before it took over the record has started nothing.
  const isUnowned = hasExited && readStored(job.file).record?.owner.pid === job.record.owner.pid;
  const run = readRun(job.file);
  if (isUnowned) throw startFailure({ ...run, state: "ended" });
  if (needsStopping(run)) await stopRun(run);
  throw startFailure(run.state === "starting" ? { ...readRun(job.file), state: "ended" } : run);
}
