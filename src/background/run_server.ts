import { claimName } from "./claim.ts";
import { awaitOthers, detach } from "./detach.ts";
import type { Job } from "./job.ts";
import { note, runInForeground } from "./keeper.ts";
import { placeOf } from "./lookup.ts";
import { checkRunOptions, type RunOptions } from "./options.ts";
import { planRun } from "./plan.ts";
import { failedStart } from "./record.ts";
import { describeRun, type Server } from "./status.ts";
import { readStored } from "./store.ts";

const DEFAULT_TIMEOUT_MS = 30_000;

/** `ended` is a command that ran in the foreground, to its end. */
export type RunResult =
  | { outcome: "started" | "already-running"; server: Server }
  | { outcome: "ended"; exitStatus: number; signal: string | null };

async function start(job: Job): Promise<RunResult> {
  try {
    if (job.record.background) {
      return { outcome: "started", server: describeRun(await detach(job)) as Server };
    }
    const { status, signal } = await runInForeground(job, job.env);
    return { outcome: "ended", exitStatus: status, signal };
  } catch (error) {
    // Or the slot would stay claimed for as long as this process lives.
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
  const rest = {
    env: { ...options.env ?? globalThis.process.env },
    // JSON, which carries it to the supervisor, has no Infinity.
    timeoutMs: Math.min(options.timeoutMs ?? DEFAULT_TIMEOUT_MS, Number.MAX_SAFE_INTEGER),
  };
  // With no file there is no record to write. With no id of its own, it keeps the outer run's tag.
  if (plan.isInner && !record.background) {
    return await start({ ...rest, file: "", record: { ...record, id: null } });
  }
  const outcome = await claimName(plan, options).catch((error) => {
    // In the foreground the record is a courtesy, and the command runs without one.
    if (record.background || error?.code !== "state-folder") throw error;
    return { claim: { file: "", record } };
  });
  if ("claim" in outcome) return await start({ ...rest, ...outcome.claim });
  return {
    outcome: "already-running",
    server: describeRun(await awaitOthers(outcome.live, rest.timeoutMs)) as Server,
  };
}
