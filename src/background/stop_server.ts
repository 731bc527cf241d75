import { fateOf } from "../system/processes.ts";
import { waitUntil } from "../util/time.ts";
import { ServerError } from "./errors.ts";
import { isLive } from "./liveness.ts";
import { describeRun, type Server, type ServerOptions } from "./status.ts";
import { cannotTellError, currentRun, readRun, readRuns, type Run, slotFor } from "./store.ts";
import { GRACE_MS, signalProcess, terminateGroup, terminateTree } from "./terminate.ts";

const SLACK_MS = 2000;

/** Ends a live run, and returns it as it is afterwards. */
export async function stopRun(file: string): Promise<Run> {
  // Until it has a server, its owner may be a caller's own process, which is not ours to end.
  await waitUntil(() => {
    const { record, state } = readRun(file);
    return !isLive(state) || !!record?.server;
  }, GRACE_MS);
  const { record, state } = readRun(file);
  if (record?.server && isLive(state)) {
    const { owner, server, background } = record;
    const isRecorded = (): boolean => !!readRun(file).record?.end || fateOf(owner) !== "alive";
    if (background) {
      // Through the supervisor, so that the server gets one SIGTERM and not one from each of us.
      signalProcess(owner, "SIGTERM");
      await waitUntil(() => fateOf(owner) !== "alive", GRACE_MS + SLACK_MS);
      if (fateOf(server) === "alive") await terminateGroup(server.pid);
      signalProcess(owner, "SIGKILL");
    } else {
      await terminateTree(server);
    }
    await waitUntil(isRecorded, SLACK_MS);
  }
  const after = readRun(file);
  if (after.state === "unknown") throw cannotTellError(after);
  if (isLive(after.state)) {
    const pid = after.record?.server?.pid ?? after.record?.owner.pid;
    throw new ServerError("timeout", `the server's process ${pid} could not be stopped`);
  }
  return after;
}

/**
 * Ends a server and its whole process group: SIGTERM, 5 s, SIGKILL. Returns
 * the server, or null when none ran.
 *
 * @example
 * ```ts
 * import { stopServer } from "@sdairs/is-ai-agent/background";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(await stopServer({ name: "never-started" }), null);
 * ```
 */
export async function stopServer(options?: ServerOptions): Promise<Server | null> {
  const run = currentRun(readRuns(slotFor(options?.cwd, options?.name).folder));
  if (run?.state === "unknown") throw cannotTellError(run);
  return run && isLive(run.state) ? describeRun(await stopRun(run.file)) : null;
}
