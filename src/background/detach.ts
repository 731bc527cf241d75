// Hands a claim to a supervisor, and waits for a server to become ready.

import { builtin } from "../system/builtins.ts";
import { fateOf, identify } from "../system/processes.ts";
import { detachProblem, evalCommand, isCompiled } from "../system/self.ts";
import { waitUntil } from "../util/time.ts";
import { startChild } from "./child.ts";
import { ServerError } from "./errors.ts";
import { logText } from "./log_file.ts";
import { update } from "./record.ts";
import { cannotTellError, readRun, type Run } from "./store.ts";
import { type Job, SUPERVISOR_URL } from "./supervisor.ts";
import { GRACE_MS } from "./terminate.ts";

/** Defined only in our stand-alone executable, which is its own supervisor under this flag. */
declare const SUPERVISOR_FLAG: string | undefined;

/** A supervisor needs time to start, and to end a server that has timed out. */
const SUPERVISOR_SLACK_MS = GRACE_MS + 10_000;

function supervisorCommand(): string[] {
  const { execPath } = globalThis.process;
  const problem = detachProblem();
  if (problem) throw new ServerError("unsupported", problem);
  if (typeof SUPERVISOR_FLAG === "string") return [execPath, SUPERVISOR_FLAG];
  // In a bundle, loading "our" file would run the caller's whole program again.
  if (!/\/background\/supervisor\.[jt]s$/.test(SUPERVISOR_URL) || isCompiled()) {
    const message = "cannot detach from a bundle: leave is-ai-agent/background external";
    throw new ServerError("unsupported", message);
  }
  const code = `import(${JSON.stringify(SUPERVISOR_URL)}).then((module) => module.supervise())`;
  return evalCommand(code);
}

/** Starts the supervisor, makes it the record's owner, and only then gives it the job. */
export async function detach(job: Job): Promise<void> {
  const supervisor = await startChild(supervisorCommand(), {
    cwd: builtin("path").dirname(job.file),
    env: globalThis.process.env,
    stdio: "input",
  });
  let input = "";
  try {
    update(job, { owner: identify(supervisor.pid) });
    input = JSON.stringify(job);
  } finally {
    await supervisor.leave(input);
  }
}

function startFailure(run: Run): ServerError {
  const { record } = run;
  const output = logText(run.file);
  if (record?.end?.reason === "cannot-start") {
    return new ServerError("cannot-start", record.end.message ?? "cannot start", record.end.status);
  }
  if (record?.end?.reason === "timeout" || run.state === "starting") {
    const sign = record?.port
      ? `port ${record.port} accepted no connection`
      : "it printed no local URL";
    const fate = record?.end
      ? "so it was stopped. A longer --timeout allows more"
      : "and is still starting";
    return new ServerError("timeout", `the server timed out: ${sign}, ${fate}`, 2, output);
  }
  if (record?.end) {
    const { status, reason } = record.end;
    const how = reason === "exited" ? "ended" : reason === "expired" ? reason : "was stopped";
    const message = `the command ${how} with status ${status} before it was ready`;
    return new ServerError("ended-early", message, status, output);
  }
  if (run.state === "unknown") return cannotTellError(run);
  return new ServerError(
    "cannot-start",
    "the supervisor ended before its server was ready",
    2,
    output,
  );
}

function isSettled({ record, state }: Run): boolean {
  if (!record || record.end || state === "running") return true;
  if (state === "unknown" && record.ready) return true;
  return ["gone", "reused"].includes(fateOf(record.owner));
}

/** Waits until a run, ours or another caller's, is ready. Throws if it never is. */
export async function awaitReady(file: string, timeoutMs: number): Promise<Run> {
  await waitUntil(() => isSettled(readRun(file)), timeoutMs + SUPERVISOR_SLACK_MS);
  const run = readRun(file);
  if (run.state === "running" || (run.state === "unknown" && run.record?.ready)) return run;
  throw startFailure(run);
}
