// Starts a detached server again. Its variables are only in its supervisor's memory, so the
// supervisor does the work.

import { warn } from "../../system/runtime/stdio.ts";
import { displayValue } from "../../util/text.ts";
import { deadlineIn } from "../../util/time.ts";
import { ServerError } from "../errors.ts";
import { awaitReady } from "../launch/detach.ts";
import { runServer } from "../launch/run_server.ts";
import { variablesLike } from "../launch/variables.ts";
import { folderChange } from "../observe/folder.ts";
import { detachedRun } from "../observe/lookup.ts";
import type { Run } from "../observe/runs.ts";
import { isOver, waitForPhase } from "../observe/wait.ts";
import type { ServerOptions } from "../options.ts";
import { GRACE_MS } from "../owner/terminate.ts";
import type { Spec } from "../store/record.ts";
import { ask, isAsked } from "../store/requests.ts";
import { type Claim, readStored } from "../store/store.ts";
import { describeRun, type Server } from "./status.ts";

/** A server that has started again. */
export interface RestartResult {
  /** The server as it is now. */
  server: Server;
  /** False if it had ended. The values of its variables were then no longer known, and it got this process's. */
  hasSameVariables: boolean;
}

async function startAgain(spec: Spec): Promise<RestartResult> {
  const env = variablesLike(spec);
  const missing = spec.variables?.filter((name) => env[name] === undefined) ?? [];
  if (missing.length > 0) {
    throw new ServerError(
      "missing-variables",
      `the server "${spec.name}" has ended, and the values of its variables are not kept. It had ${
        missing.map((name) => displayValue(name)).join(", ")
      }, which this shell lacks. Start it with run again${
        spec.script ? `, by its script "${spec.script}",` : ""
      } and give it those that it needs`,
    );
  }
  const result = await runServer({
    command: spec.command,
    cwd: spec.project,
    name: spec.name,
    background: true,
    port: spec.wanted_port ?? undefined,
    ttlMs: spec.ttl_ms ?? 0,
    timeoutMs: spec.timeout_ms ?? undefined,
    withAgent: spec.agent_process !== null,
    env,
  });
  return { server: (result as { server: Server }).server, hasSameVariables: false };
}

/**
 * Stops a detached server, starts it again with the same command, options and
 * variables, and waits until it is ready. Its log starts afresh.
 *
 * @example
 * ```ts
 * import { getServer, restartServer } from "@sdairs/is-ai-agent/background";
 *
 * if (getServer()?.background) console.log((await restartServer()).server.url);
 * ```
 */
export async function restartServer(options?: ServerOptions): Promise<RestartResult> {
  return await restartRun(detachedRun(options, "restarted"));
}

/** Restarts a detached run. At the `deadline` it throws, and leaves the supervisor to go on with the start. */
export async function restartRun(run: Run & Claim, deadline?: AbortSignal): Promise<RestartResult> {
  if (run.state === "stopping") await waitForPhase(run, ["ended"], deadlineIn(3 * GRACE_MS));
  if (run.state === "stopping" || run.state === "ended") return await startAgain(run.record);
  if (isOver(run.record)) {
    throw new ServerError(
      "unsupported",
      `cannot restart the server "${run.record.name}" with its own variables: its supervisor has ended. ` +
        "It is still running. Stop it, and run its command again",
    );
  }
  if (folderChange(run.record)) {
    warn("is-ai-agent: the server's folder has been made anew, so it starts in the new one");
  }
  ask(run, "restart");
  try {
    const ready = await awaitReady(run, null, deadline);
    return { server: describeRun(ready) as Server, hasSameVariables: true };
  } catch (error) {
    // The server can end by itself just before its supervisor would have seen the request.
    const { end } = readStored(run.file).record ?? {};
    if (end?.reason !== "exited" || !isAsked(run, "restart") || isAsked(run, "stop")) throw error;
    return await startAgain(run.record);
  }
}
