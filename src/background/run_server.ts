import { requireProgram } from "../system/spawn.ts";
import { warn } from "../system/stdio.ts";
import { TAG } from "./belonging.ts";
import { claimName } from "./claim.ts";
import { awaitOthers, detach, supervisorUrl } from "./detach.ts";
import { startError } from "./errors.ts";
import { runInForeground } from "./foreground.ts";
import type { Job } from "./job.ts";
import { note } from "./keeper.ts";
import { placeOf } from "./lookup.ts";
import { checkRunOptions, type RunOptions } from "./options.ts";
import { planRun } from "./plan.ts";
import { failedStart } from "./record.ts";
import { describeRun, type Server } from "./status.ts";
import { readStored, type Tracked } from "./store.ts";

/** `ended` is a command that ran in the foreground, to its end. */
export type RunResult =
  | { outcome: "started" | "already-running"; server: Server }
  | { outcome: "ended"; exitStatus: number; signal: string | null };

async function runToEnd(run: Tracked, env: Job["env"]): Promise<RunResult> {
  const { status, signal } = await runInForeground(run, env);
  return { outcome: "ended", exitStatus: status, signal };
}

async function start(job: Job): Promise<RunResult> {
  try {
    return job.record.background
      ? { outcome: "started", server: describeRun(await detach(job)) as Server }
      : await runToEnd(job, job.env);
  } catch (error) {
    // Record the failure, or the slot would stay claimed for as long as this process lives.
    const { end, owner } = readStored(job.file).record ?? {};
    if (!end && owner?.pid === job.record.owner.pid) note(job, { end: failedStart(error) });
    throw error;
  }
}

/**
 * Runs a server, one for each project folder and name. For a person it runs in
 * the foreground and resolves when it ends. For an agent it is detached, and
 * this resolves when it is ready.
 *
 * @example
 * ```ts
 * import { runServer, stopServer } from "@sdairs/is-ai-agent/background";
 *
 * const code = "Deno.serve({ hostname: '127.0.0.1', port: 0 }, () => new Response('hi'))";
 * const result = await runServer({ command: [Deno.execPath(), "eval", code], background: true });
 * if (result.outcome === "started") console.log(result.server.url);
 * await stopServer();
 * ```
 */
export async function runServer(options: RunOptions): Promise<RunResult> {
  const { project, name } = placeOf(options);
  checkRunOptions(options, project);
  const plan = planRun(options, project, name);
  const { record } = plan;
  const given = { ...options.env ?? globalThis.process.env };
  // A run inside another one keeps the outer run's tag, and has no record of its own.
  if (plan.isInner && !record.background) return await runToEnd({ record }, given);
  const env = { ...given, [TAG]: record.id ?? undefined };
  // Check the program before making a claim, since a claim stops the server that it replaces and
  // deletes its log.
  try {
    requireProgram(record.command, { cwd: project, env });
  } catch (error) {
    throw startError(record.command[0] ?? "", error);
  }
  if (record.background) await supervisorUrl();
  const outcome = await claimName(plan, options).catch((error) => {
    // A foreground command must run even if its record cannot be written.
    if (record.background || error?.code !== "state-folder") throw error;
  });
  if (outcome && "live" in outcome) {
    const run = await awaitOthers(outcome.live, options.timeoutMs);
    return { outcome: "already-running", server: describeRun(run) as Server };
  }
  if (plan.sandbox) {
    warn(
      `is-ai-agent: not detaching, since the sandbox ${plan.sandbox} ends every process with this command`,
    );
  }
  if (!outcome) return await runToEnd({ record }, env);
  // The timeout reaches the supervisor as JSON, which cannot hold Infinity.
  const limit = options.timeoutMs &&
    { timeoutMs: Math.min(options.timeoutMs, Number.MAX_SAFE_INTEGER) };
  return await start({ ...outcome.claim, env, ...limit });
}
