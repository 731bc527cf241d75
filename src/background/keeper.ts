// What a run's owner does, in the foreground and as a supervisor: it stays with the command, answers
// a request to stop, keeps the expiry and gives signs of life.

import { spawnAttached } from "../system/attached.ts";
import { hasProcessGroups } from "../system/platform.ts";
import { hasEnded, identify, readProcessTable } from "../system/processes.ts";
import type { Child, Exit, SpawnOptions } from "../system/spawn.ts";
import { attempt } from "../util/errors.ts";
import { alarmClock } from "../util/time.ts";
import { startError } from "./errors.ts";
import { endpointsOf, observer, TAG } from "./observe.ts";
import type { End, ServerRecord } from "./record.ts";
import { type Claim, isAskedToStop, touch, update } from "./store.ts";
import { terminate } from "./terminate.ts";

/** Also the longest wait for an answer to a request. A single timer would pause while a laptop sleeps. */
export const TICK_MS = 500;
const HEARTBEAT_MS = 2000;

/** A command that has started, and the duties around it. */
export interface Keeper {
  /** How the command ended, once it has. */
  exit(): Exit | undefined;
  /** Waits, at most until the command exits or `requestStop` is called. */
  pause(milliseconds: number): Promise<void>;
  requestStop(): void;
  /** Why the server must be ended now, if it must. */
  reasonToStop(): End["reason"] | undefined;
  /** Ends all of the run's processes, and gives the command's exit. */
  stopAll(): Promise<Exit>;
}

/** Writes to the record if it can. A full disk or a deleted folder must not end the server. */
export function note(claim: Claim, changes: Partial<ServerRecord>): void {
  attempt(() => update(claim, changes));
}

/** Starts a run's command, with its tag. Rejects with a `cannot-start` error. */
export async function startKept(
  claim: Claim,
  env: SpawnOptions["env"],
  start: (command: readonly string[], place: SpawnOptions) => Promise<Child>,
): Promise<Keeper> {
  const { record } = claim;
  const child = await start(record.command, {
    cwd: record.project,
    env: { ...env, [TAG]: record.id ?? env[TAG] },
  })
    .catch((error) => Promise.reject(startError(record.command[0] ?? "", error)));
  const clock = alarmClock();
  let exit: Exit | undefined;
  let isRequested = false;
  let lastHeartbeat = Date.now();
  child.exit.then((how) => {
    exit = how;
    clock.wake();
  });
  note(claim, {
    server: identify(child.pid, attempt(readProcessTable)),
    ready: !record.background,
  });
  return {
    exit: () => exit,
    async pause(milliseconds: number): Promise<void> {
      const untilExpiry = Date.parse(record.expires_at ?? "") - Date.now();
      await clock.sleep(untilExpiry < milliseconds ? Math.max(0, untilExpiry) : milliseconds);
      if (Math.abs(Date.now() - lastHeartbeat) < HEARTBEAT_MS) return;
      lastHeartbeat = Date.now();
      touch(claim);
    },
    requestStop(): void {
      isRequested = true;
      clock.wake();
    },
    reasonToStop(): End["reason"] | undefined {
      if (
        isRequested || isAskedToStop(claim) ||
        (record.agent_process && hasEnded(record.agent_process))
      ) return "stopped";
      return Date.now() >= Date.parse(record.expires_at ?? "") ? "expired" : undefined;
    },
    async stopAll(): Promise<Exit> {
      // So that nobody is told to use it in the seconds that it may take to end.
      note(claim, { stopping: true });
      const leadsGroup = record.background && hasProcessGroups();
      await terminate(observer(record), { pid: child.pid, leadsGroup, hasExited: () => !!exit });
      return await child.exit;
    },
  };
}

/** Runs a command in the foreground, to its end. What it leaves running by itself stays, as without us. */
export async function runInForeground(claim: Claim, env: SpawnOptions["env"]): Promise<Exit> {
  const keeper = await startKept(claim, env, spawnAttached);
  while (true) {
    const reason = keeper.reasonToStop();
    const exit = reason ? await keeper.stopAll() : keeper.exit();
    if (!exit) {
      await keeper.pause(TICK_MS);
      continue;
    }
    // A server that has detached itself is still there for `status` and `stop`. The command,
    // which has gone, becomes its owner, since this process may live on and no longer keeps it.
    const livesOn = !reason && exit.status === 0 &&
      !!endpointsOf(claim, observer(claim.record)())?.length;
    note(
      claim,
      livesOn
        ? { owner: claim.record.server ?? claim.record.owner }
        : { end: { reason: reason ?? "exited", status: exit.status } },
    );
    return exit;
  }
}
