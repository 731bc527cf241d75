// Hands a claim to a supervisor, and waits for a server to become ready.

import { isPortOpen } from "../../system/network/sockets.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { isCompiled } from "../../system/runtime/self.ts";
import { callCommand, detachProblem, spawnLogged } from "../../system/spawning/detach.ts";
import { type Child, findProgram } from "../../system/spawning/spawn.ts";
import { attempt } from "../../util/errors.ts";
import { deadlineIn, withAnyOf } from "../../util/time.ts";
import { stopRun } from "../control/stop_server.ts";
import { ServerError } from "../errors.ts";
import { lastOutput, logFiles, readBytes } from "../log/log.ts";
import { TAG } from "../observe/members.ts";
import { cannotTellError, needsStopping, readRun, type Run } from "../observe/runs.ts";
import { waitForPhase } from "../observe/wait.ts";
import { DEFAULT_TIMEOUT_MS } from "../owner/readiness.ts";
import { GRACE_MS } from "../owner/terminate.ts";
import { type Claim, readStored, requireRoom } from "../store/store.ts";
import { type Job, jobVariables } from "./job.ts";

/** Defined only in our stand-alone executable, which is its own supervisor under this flag. */
declare const SUPERVISOR_FLAG: string | undefined;

/** A supervisor needs time to start, to end the server before a restart, and to end one that has timed out. */
const SUPERVISOR_SLACK_MS = 2 * GRACE_MS + 10_000;
const SCRIPT_BYTES = 100_000;

/** Where a supervisor's code is. Throws if none can be started from here. */
export async function supervisorUrl(): Promise<string> {
  // This is loaded on demand, because it uses import.meta, which Jest and some other tools cannot
  // load.
  const { SUPERVISOR_URL: url } = await import("../supervisor.ts");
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

/** Whether the command, or a script that it names, opens its own output by a path such as `/dev/stderr`. */
function reopensOutput({ record: { command, project }, env }: Job): boolean {
  const { resolve } = builtin("path");
  const textOf = (path: string): string => {
    const isFile = builtin("fs").statSync(path).isFile();
    const bytes = isFile ? readBytes(path, 0, SCRIPT_BYTES) : new Uint8Array();
    return bytes.includes(0) ? "" : new TextDecoder().decode(bytes);
  };
  const files = [
    attempt(() => findProgram(command, { cwd: project, env })) ?? "",
    ...command.slice(1),
  ];
  const texts = [...files, "package.json", "Makefile"].map((file) =>
    attempt(() => textOf(resolve(project, file))) ?? ""
  );
  return [...command, ...texts].some((text) =>
    /\/dev\/(std(out|err)|fd\/[12])|\/proc\/self\/fd\/[12]/.test(text)
  );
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
    reopensOutput: reopensOutput(job),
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

/** The deadline by which a run's owner has either made it ready or ended it. */
function readyDeadline({ record }: Claim, timeoutMs = record.timeout_ms): AbortSignal {
  return deadlineIn((timeoutMs ?? DEFAULT_TIMEOUT_MS) + SUPERVISOR_SLACK_MS);
}

/** Waits until a run is ready. We trust its record, since checking again would read every process on the machine. */
async function readyRun(claim: Claim, deadline: AbortSignal): Promise<Run | undefined> {
  const record = await waitForPhase(claim, ["running"], deadline);
  return record && { file: claim.file, record, idleMs: 0, state: "running" };
}

/** Waits until a run that another process owns is ready. Throws if it never is. */
export async function awaitReady(
  claim: Claim,
  timeoutMs: number | null,
  deadline?: AbortSignal,
): Promise<Run> {
  const run = await withAnyOf(
    [deadline, readyDeadline(claim, timeoutMs ?? undefined)],
    (signal) => readyRun(claim, signal),
  ) ?? readRun(claim.file);
  if (run.state === "running") return run;
  throw startFailure(run);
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
  // A supervisor that dies before it takes over leaves us as the owner, so the record does not show that.
  const exited = new AbortController();
  supervisor.exit.then(() => exited.abort());
  const ready = await withAnyOf(
    [exited.signal, readyDeadline(job)],
    (signal) => readyRun(job, signal),
  );
  if (ready) return ready;
  const isUnowned = exited.signal.aborted &&
    readStored(job.file).record?.owner?.pid === job.record.owner?.pid;
  const run = readRun(job.file);
  if (isUnowned) throw startFailure({ ...run, state: "ended" });
  if (needsStopping(run)) await stopRun(run);
  throw startFailure(run.state === "starting" ? { ...readRun(job.file), state: "ended" } : run);
}
