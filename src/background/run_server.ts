import { isAtOrBelow } from "../system/processes.ts";
import type { Exit } from "../system/spawn.ts";
import { attempt, messageOf } from "../util/errors.ts";
import { displayValue } from "../util/text.ts";
import { tryClaim } from "./claim.ts";
import { awaitReady, detach } from "./detach.ts";
import { ServerError } from "./errors.ts";
import { runInForeground, runTransparently } from "./foreground.ts";
import { isLive } from "./liveness.ts";
import { checkOptions, firstRecord, type RunOptions } from "./plan.ts";
import { isPortOpen } from "./readiness.ts";
import { type Claim, type ServerRecord, update } from "./record.ts";
import { describeRun, type Server } from "./status.ts";
import { stopRun } from "./stop_server.ts";
import { cannotTellError, currentRun, readRuns, type Run, slotFor } from "./store.ts";
import type { Job } from "./supervisor.ts";

const DEFAULT_TIMEOUT_MS = 30_000;

/** `ended` is a command that ran in the foreground, to its end. */
export type RunResult =
  | { outcome: "started" | "already-running"; server: Server }
  | { outcome: "ended"; exitStatus: number; signal: string | null };

function ended({ status, signal }: Exit): RunResult {
  return { outcome: "ended", exitStatus: status, signal };
}

async function readyServer(file: string, options: RunOptions): Promise<Server> {
  // awaitReady() returns only a run that has a record.
  return describeRun(await awaitReady(file, options.timeoutMs ?? DEFAULT_TIMEOUT_MS)) as Server;
}

function requireSameCommand({ name, command }: ServerRecord, options: RunOptions): void {
  if (JSON.stringify(command) === JSON.stringify(options.command)) return;
  throw new ServerError(
    "different-command",
    `the server "${name}" already runs another command here: ${displayValue(command.join(" "))}. ` +
      "Use --force to replace it, or --name to run both",
  );
}

/** A server that we cannot see blocks a start only while something answers on its port. */
async function requireSilence(run: Run | undefined): Promise<void> {
  const port = run?.state === "unknown" && run.record?.port;
  if (port && await isPortOpen(port)) throw cannotTellError(run);
}

async function start(claim: Claim, options: RunOptions, env: Job["env"]): Promise<RunResult> {
  const { background, port } = claim.record;
  try {
    if (!background) return ended(await runInForeground(claim, env));
    // Otherwise the other program's answer would pass for this server being ready.
    if (port !== null && await isPortOpen(port)) {
      throw new ServerError("port-in-use", `another program already listens on port ${port}`);
    }
    await detach({ ...claim, env, timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS });
  } catch (error) {
    // Or the slot would stay claimed for as long as this process lives.
    const status = error instanceof ServerError ? error.exitStatus : 2;
    attempt(() =>
      update(claim, { end: { reason: "cannot-start", status, message: messageOf(error) } })
    );
    throw error;
  }
  return { outcome: "started", server: await readyServer(claim.file, options) };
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
  const slot = slotFor(options.cwd, options.name);
  checkOptions(options, slot);
  const env = { ...options.env ?? globalThis.process.env };
  while (true) {
    const runs = readRuns(slot.folder);
    const run = currentRun(runs);
    if (!run?.record || !isLive(run.state)) {
      if (!options.force) await requireSilence(run);
      const claim = tryClaim(slot.folder, runs, firstRecord(options, slot));
      if (claim) return await start(claim, options, env);
    } else if (run.record.server && isAtOrBelow(run.record.server.pid)) {
      // `run -- npm run dev`, where that script is `run -- vite`: the outer one has it in hand.
      return ended(await runTransparently(options.command, { cwd: slot.project, env }));
    } else if (options.force || run.state === "stopping") {
      await stopRun(run.file);
    } else {
      requireSameCommand(run.record, options);
      return { outcome: "already-running", server: await readyServer(run.file, options) };
    }
  }
}
