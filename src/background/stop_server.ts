import { hasProcessGroups } from "../system/platform.ts";
import { fateOf, hasEnded, readProcessTable } from "../system/processes.ts";
import { sendSignal } from "../system/signals.ts";
import { attempt } from "../util/errors.ts";
import { waitUntil } from "../util/time.ts";
import { ServerError } from "./errors.ts";
import { allRuns, nearestRuns } from "./lookup.ts";
import { observer } from "./observe.ts";
import type { ListOptions, ServerOptions } from "./options.ts";
import type { ServerRecord } from "./record.ts";
import { cannotTellError, currentRun, needsStopping, readRun, type Run } from "./runs.ts";
import { describeRun, type Server } from "./status.ts";
import { askToStop, readStored } from "./store.ts";
import { GRACE_MS, terminate } from "./terminate.ts";

/** How long an owner has to take up a request, and to record an end. */
const ANSWER_MS = 2000;

/**
 * Ends a run. We ask its owner first, so that each process gets only one SIGTERM. If the owner does
 * not do it, we do it ourselves.
 */
export async function stopRun({ file, record, findings }: Run): Promise<Run> {
  if (!record) return readRun(file);
  const now = (): ServerRecord => readStored(file).record ?? record;
  const isOwnerDone = (): boolean => !!now().end || hasEnded(now().owner);
  const isProven = findings?.owner === "alive" && !!findings.members && record.owner.start !== null;
  // Until the command has started, the owner may be somebody's own program, which must not be
  // signalled.
  const supervisor = isProven && record.background && record.server ? record.owner : undefined;
  askToStop({ file, record });
  if (supervisor && hasProcessGroups()) sendSignal(supervisor.pid, "SIGTERM");
  // Ctrl-Z suspends a foreground owner along with its command, so it must be woken to read the
  // request.
  if (isProven && record.server) sendSignal(record.owner.pid, "SIGCONT");
  // A record with no id is from the first release, whose foreground owner does not read requests.
  if (record.id !== null || record.background) {
    await waitUntil(() => isOwnerDone() || now().stopping, record.server ? ANSWER_MS : GRACE_MS);
    if (now().stopping) await waitUntil(isOwnerDone, GRACE_MS + 2 * ANSWER_MS);
  }
  if (!now().end) {
    // The members that we have just seen are not marked provisional. So one that ignores SIGTERM
    // still gets SIGKILL after the process that gave its evidence has ended.
    const seen = { ...now(), members: [...now().members, ...findings?.members ?? []] };
    await terminate(observer({ file, record: seen }));
    await waitUntil(isOwnerDone, ANSWER_MS);
  }
  if (supervisor && !await waitUntil(() => hasEnded(supervisor), ANSWER_MS)) {
    if (fateOf(supervisor, attempt(readProcessTable)) === "alive") {
      sendSignal(supervisor.pid, "SIGKILL");
    }
  }
  const after = readRun(file);
  if (after.state === "unknown") throw cannotTellError(after);
  if (needsStopping(after)) {
    const pid = after.findings?.members?.[0]?.pid ?? record.owner.pid;
    throw new ServerError("timeout", `the server's process ${pid} could not be stopped`);
  }
  return after;
}

async function stopSlot(runs: readonly Run[]): Promise<Server | null> {
  const current = currentRun(runs);
  const [stopped] = await Promise.all(runs.filter(needsStopping).map(stopRun));
  if (current?.state === "unknown" && !stopped) throw cannotTellError(current);
  return stopped ? describeRun(stopped) : null;
}

/**
 * Ends a server's processes: SIGTERM, 5 s, SIGKILL. Returns the server, with
 * what it has left running, or null when none ran.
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
  return await stopSlot(nearestRuns(options));
}

/**
 * Ends every server, or those of one project, also where a folder has been
 * moved or deleted. One that cannot be stopped does not keep the others running.
 *
 * @example
 * ```ts
 * import { stopServers } from "@sdairs/is-ai-agent/background";
 *
 * const { stopped, errors } = await stopServers({ project: "." });
 * console.log(stopped.length, errors.map((error) => error.message));
 * ```
 */
export async function stopServers(
  options?: ListOptions,
): Promise<{ stopped: Server[]; errors: Error[] }> {
  const results = await Promise.allSettled(allRuns(options).map(stopSlot));
  return {
    stopped: results.flatMap((result) => (result.status === "fulfilled" && result.value) || []),
    errors: results.flatMap((result) => result.status === "rejected" ? [result.reason] : []),
  };
}
