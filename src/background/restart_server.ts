// Starts a detached server again. Its variables are only in its supervisor's memory, so the
// supervisor does the work.

import { builtin } from "../system/builtins.ts";
import { hasEnded } from "../system/processes.ts";
import { waitUntil } from "../util/time.ts";
import { awaitOthers } from "./detach.ts";
import { ServerError } from "./errors.ts";
import { detachedRun } from "./lookup.ts";
import type { ServerOptions } from "./options.ts";
import { lifetimeOf, type ServerRecord } from "./record.ts";
import { runServer } from "./run_server.ts";
import { readRun, type Run } from "./runs.ts";
import { describeRun, type Server } from "./status.ts";
import {
  askToRestart,
  type Claim,
  isAskedToRestart,
  readStored,
  takeRestartRequest,
} from "./store.ts";
import { GRACE_MS } from "./terminate.ts";

/** A supervisor looks for a request twice a second. */
const ANSWER_MS = 4000;

/** A server that has started again. */
export interface RestartResult {
  /** The server as it is now. */
  server: Server;
  /** False if it had ended. Its variables were then no longer known, and it got this process's. */
  hasSameVariables: boolean;
}

/** A package script had the project's own commands on its PATH. */
function variablesFor({ project, script }: ServerRecord): Record<string, string | undefined> {
  const { delimiter, dirname, join } = builtin("path");
  const { env } = globalThis.process;
  if (!script) return env;
  const folders = [project];
  for (let above = dirname(project); above !== folders.at(-1); above = dirname(above)) {
    folders.push(above);
  }
  const path = [...folders.map((folder) => join(folder, "node_modules", ".bin")), env.PATH].join(
    delimiter,
  );
  return { ...env, npm_lifecycle_event: script, PATH: path };
}

async function startAgain(record: ServerRecord): Promise<Server> {
  const result = await runServer({
    command: record.command,
    cwd: record.project,
    name: record.name,
    background: true,
    port: record.wanted_port ?? undefined,
    ttlMs: lifetimeOf(record) ?? 0,
    withAgent: record.agent_process !== null,
    env: variablesFor(record),
  });
  return (result as { server: Server }).server;
}

async function askSupervisor(claim: Run & Claim): Promise<Server> {
  const { file, record } = claim;
  // A supervisor takes no request until its server is ready.
  if (claim.state === "starting") await awaitOthers(claim);
  askToRestart(claim);
  await waitUntil(() => !isAskedToRestart(claim) || hasEnded(record.owner), ANSWER_MS);
  if (takeRestartRequest(claim)) {
    throw new ServerError(
      "unsupported",
      `cannot restart the server "${record.name}" with its own variables: its supervisor has ended, ` +
        "or is from an earlier release. It is still running. Stop it, and run its command again",
    );
  }
  function hasMovedOn(): boolean {
    const now = readStored(file).record;
    return now?.started_at !== record.started_at || !!now.end || hasEnded(now.owner);
  }
  if (!await waitUntil(hasMovedOn, 3 * GRACE_MS)) {
    throw new ServerError("timeout", `the server "${record.name}" could not be stopped in time`);
  }
  return describeRun(await awaitOthers(readRun(file))) as Server;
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
  const run = detachedRun(options, "restarted");
  const hasSameVariables = run.state !== "ended";
  return {
    server: await (hasSameVariables ? askSupervisor(run) : startAgain(run.record)),
    hasSameVariables,
  };
}
