import { fateOf, hasEnded, readProcessTable } from "../../system/processes/processes.ts";
import { nudge, sendSignal } from "../../system/processes/signals.ts";
import { attempt } from "../../util/errors.ts";
import { deadlineIn, waitUntil } from "../../util/time.ts";
import { ServerError } from "../errors.ts";
import { observer } from "../observe/look.ts";
import { allRuns, nearestRuns } from "../observe/lookup.ts";
import { cannotTellError, currentRun, needsStopping, readRun, type Run } from "../observe/runs.ts";
import { waitForPhase } from "../observe/wait.ts";
import type { ListOptions, ServerOptions } from "../options.ts";
import { GRACE_MS, terminate } from "../owner/terminate.ts";
import { ask } from "../store/requests.ts";
import { readStored, save } from "../store/store.ts";
import { describeRun, type Server } from "./status.ts";

/** How long an owner has to take up a request, and to record an end. */
const ANSWER_MS = 2000;

/**
 * Ends a run. We ask its owner first, so that each process gets only one SIGTERM. If the owner does
 * not do it, we do it ourselves.
 */
export async function stopRun({ file, record, findings }: Run): Promise<Run> {
  if (!record) return readRun(file);
  const claim = { file, record };
  const { owner, server } = record;
  // Until the command has started, the owner may be somebody's own program, which must not be
  // signalled.
  const isProven = findings?.owner === "alive" && findings.members && owner?.start && server;
  const supervisor = isProven && record.background ? owner : undefined;
  attempt(() => ask(claim, "stop"));
  if (supervisor) nudge(supervisor.pid);
  // Ctrl-Z suspends a foreground owner along with its command, so it must be woken to read the
  // request.
  if (isProven) sendSignal(owner.pid, "SIGCONT");
  if (await waitForPhase(claim, ["stopping"], deadlineIn(server ? ANSWER_MS : GRACE_MS))) {
    await waitForPhase(claim, ["ended"], deadlineIn(GRACE_MS + 2 * ANSWER_MS));
  }
  const latest = readStored(file).record ?? record;
  if (!latest.end) {
    // The members that we have just seen are not marked provisional. So one that ignores SIGTERM
    // still gets SIGKILL after the process that gave its evidence has ended.
    const members = [...latest.members, ...findings?.members ?? []];
    await terminate(observer({ file, record: { ...latest, members } }));
    await waitForPhase(claim, ["ended"], deadlineIn(ANSWER_MS));
  }
  if (supervisor && !await waitUntil(() => hasEnded(supervisor), deadlineIn(ANSWER_MS))) {
    if (fateOf(supervisor, attempt(readProcessTable)) === "alive") {
      sendSignal(supervisor.pid, "SIGKILL");
    }
  }
  // With no owner left to repair a damaged file, the record that we recovered takes its place.
  if (!readStored(file).record) attempt(() => save(claim));
  const after = readRun(file);
  if (after.state === "unknown") throw cannotTellError(after);
  if (needsStopping(after)) {
    const pid = after.findings?.members?.[0]?.pid ?? owner?.pid;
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
