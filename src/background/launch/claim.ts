// Finds a name for a new run. It either claims a slot, or finds the same command already running
// there.

import { commandLine } from "../../system/runtime/command_line.ts";
import { isPortOpen } from "../../system/network/sockets.ts";
import { DEFAULT_NAME } from "../../util/server_name.ts";
import { displayValue, escapeControls } from "../../util/text.ts";
import { sleep } from "../../util/time.ts";
import { folderChange } from "../observe/folder.ts";
import { isLive } from "../observe/state.ts";
import { clashVerdict } from "./clash.ts";
import { requireFreePort } from "./detach.ts";
import { ServerError } from "../errors.ts";
import { warn } from "../../system/runtime/stdio.ts";
import type { Plan } from "./plan.ts";
import type { ServerRecord } from "../store/record.ts";
import {
  allRecords,
  cannotTellError,
  currentRun,
  needsStopping,
  readRun,
  readRuns,
  type Run,
} from "../observe/runs.ts";
import { stopRun } from "../control/stop_server.ts";
import { type Claim, removeBeside, removeRun, slotFor, tryClaim } from "../store/store.ts";

/**
 * An ended run's record is kept this long, since whoever started it may not have read the outcome
 * yet.
 */
const KEEP_ENDED_MS = 10_000;
const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

/** A slot that is now ours, or a live run of the same command. */
type ClaimResult = { claim: Claim } | { live: Run & Claim };

function refusal(live: ServerRecord): ServerError {
  const port = live.port ? `, on port ${live.port}` : "";
  // We do not suggest --force, because `npm run dev -- --force` would pass that flag to the server.
  const message = `the server "${live.name}" already runs another command here: ` +
    `${displayValue(live.command.join(" "))}${port}. Stop it first with: ${
      commandLine("stop", live)
    }`;
  return new ServerError("different-command", message);
}

/** Whether this detached run serves a folder that was here before the present one. */
function isStale({ record }: Run): boolean {
  return !!record?.background && folderChange(record) === "replaced";
}

/** Claims the slot of one name. Returns undefined if another server has that name. */
async function claimSlot(
  name: string,
  plan: Plan,
): Promise<ClaimResult | undefined> {
  const folder = slotFor(plan.record.project, name);
  const { background, agent, wanted_port } = plan.record;
  const mayRefuse = background || (agent !== null && !plan.isSupervised);
  while (true) {
    const runs = readRuns(folder);
    const run = currentRun(runs);
    // Processes that a foreground command left behind are not stopped, just as they would not be
    // without us.
    const leftover = runs.find((run) =>
      needsStopping(run) && (isLive(run.state) || run.record?.background)
    );
    if (runs[0]?.problem === "claiming") {
      await sleep(20);
    } else if (
      run?.record && isLive(run.state) && run.state !== "stopping" &&
      !(plan.force && !plan.isInner) && !isStale(run)
    ) {
      const verdict = clashVerdict(run.record, plan.record, {
        mayRefuse,
        isSupervised: plan.isSupervised,
        isNamed: name !== DEFAULT_NAME || plan.isNamed,
      });
      if (verdict === "refuse") throw refusal(run.record);
      return verdict === "join" ? { live: { ...run, record: run.record } } : undefined;
    } else if (leftover) {
      const ports = [
        leftover.record?.port,
        ...leftover.findings?.endpoints?.map(({ port }) => port) ?? [],
      ];
      // Check the port first, so that a start which is sure to fail does not stop the server that
      // it would replace.
      if (background && !ports.includes(wanted_port)) await requireFreePort(wanted_port);
      if (isStale(leftover)) {
        warn(
          "is-ai-agent: this folder has been made anew, so the server of the old one is stopped",
        );
      }
      await stopRun(leftover);
    } else {
      // A server that we cannot see blocks a start only while something answers on its port.
      const port = run?.state === "unknown" && mayRefuse && !plan.force && run.record?.port;
      if (port && await isPortOpen(port)) throw cannotTellError(run);
      const ended = runs.filter(({ state }) => state === "ended");
      // Old logs are deleted first, since they may be what fills the disk.
      for (const { file } of ended) removeBeside(file, "log");
      const claim = tryClaim(folder, runs[0]?.file, { ...plan.record, name });
      if (!claim) continue;
      if (run?.problem === "damaged") {
        warn(`is-ai-agent: ${escapeControls(cannotTellError(run).message)}`);
      }
      for (const { file, idleMs } of ended) if (idleMs >= KEEP_ENDED_MS) removeRun(file);
      return { claim };
    }
  }
}

/**
 * Tries the given name, then the package script's name, and then that name with a number after it.
 */
export async function claimName(plan: Plan): Promise<ClaimResult> {
  const { project, name, script } = plan.record;
  const other = plan.isNamed ? name : script ?? name;
  const liveUnder = (name: string): ServerRecord | null | undefined =>
    readRuns(slotFor(project, name)).find(({ state }) => isLive(state))?.record;
  // A script that is running under its own name keeps that name, even when the default name is free
  // again.
  const keepsOwnName = other !== name && liveUnder(other)?.script === script;
  // --force replaces this script's server, not another script's.
  const first = plan.force && other !== name ? liveUnder(name) : undefined;
  const isFirstOthers = !!first?.script && first.script !== script;
  let outcome = other === name || keepsOwnName || isFirstOthers
    ? undefined
    : await claimSlot(name, plan);
  for (let number = 1; !outcome; number++) {
    outcome = await claimSlot(
      number === 1 ? other : `${other.slice(0, 56)}-${number}`,
      plan,
    );
  }
  return outcome;
}

/** Deletes the runs that ended or expired over 30 days ago. */
export function pruneOldRuns(): void {
  for (const { file, record, problem, idleMs } of allRecords()) {
    const hasExpired = Date.now() - Date.parse(record?.expires_at ?? "") > KEEP_MS;
    const run = problem !== "foreign" && (hasExpired || idleMs > KEEP_MS) && readRun(file);
    const isUnknown = run && run.state === "unknown" && record && !hasExpired;
    if (run && !needsStopping(run) && !isUnknown) removeRun(file);
  }
}
