import { warn } from "../../system/runtime/stdio.ts";
import { findProgram } from "../../system/spawning/spawn.ts";
import { attempt } from "../../util/errors.ts";
import { describeRun, type Server } from "../control/status.ts";
import { startError } from "../errors.ts";
import { placeOf } from "../observe/lookup.ts";
import { TAG } from "../observe/members.ts";
import { checkRunOptions, type RunOptions } from "../options.ts";
import { runInForeground } from "../owner/foreground.ts";
import { failedStart } from "../store/record.ts";
import { newId, NO_FILE, readStored, save } from "../store/store.ts";
import { claimName, pruneOldRuns } from "./claim.ts";
import { awaitReady, detach, supervisorUrl } from "./detach.ts";
import type { Job } from "./job.ts";
import { planRun } from "./plan.ts";

/** `ended` is a command that ran in the foreground, to its end. */
export type RunResult =
  | { outcome: "started" | "already-running"; server: Server }
  | { outcome: "ended"; exitStatus: number; signal: string | null };

async function start(job: Job): Promise<RunResult> {
  if (!job.record.background) {
    const { status, signal } = await runInForeground(job);
    return { outcome: "ended", exitStatus: status, signal };
  }
  try {
    return { outcome: "started", server: describeRun(await detach(job)) as Server };
  } catch (error) {
    // Record the failure, or the slot would stay claimed for as long as this process lives.
    if (readStored(job.file).record?.owner?.pid === job.record.owner?.pid) {
      attempt(() => save({ ...job, record: { ...job.record, end: failedStart(error) } }));
    }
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
  const env = { ...options.env ?? globalThis.process.env };
  // A run inside another one keeps the outer run's tag, and has no record of its own.
  if (plan.isInner && !record.background) return await start({ file: NO_FILE, record, env });
  // Check the program before making a claim, since a claim stops the server that it replaces and
  // deletes its log.
  try {
    findProgram(record.command, { cwd: project, env });
  } catch (error) {
    throw startError(record.command[0] ?? "", error);
  }
  if (record.background) await supervisorUrl();
  attempt(pruneOldRuns);
  const outcome = await claimName(plan).catch((error) => {
    // A foreground command must run even if its record cannot be written.
    if (record.background || error?.code !== "state-folder") throw error;
    return { claim: { file: NO_FILE, record: { ...record, id: newId(NO_FILE) } } };
  });
  if ("live" in outcome) {
    const { live } = outcome;
    const run = live.state === "running" ? live : await awaitReady(live, record.timeout_ms);
    return { outcome: "already-running", server: describeRun(run) as Server };
  }
  if (plan.sandbox) {
    warn(
      `is-ai-agent: not detaching, since the sandbox ${plan.sandbox} ends every process with this command`,
    );
  }
  const { claim } = outcome;
  return await start({ ...claim, env: { ...env, [TAG]: claim.record.id ?? undefined } });
}
