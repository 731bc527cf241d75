// What a run's owner does, in the foreground and as a supervisor: it stays with the command, answers
// a request to stop, keeps the expiry and gives signs of life.

import { hasProcessGroups } from "../system/platform.ts";
import { hasEnded, identify, readProcessTable } from "../system/processes.ts";
import type { Child, Exit, SpawnOptions } from "../system/spawn.ts";
import { attempt } from "../util/errors.ts";
import { alarmClock } from "../util/time.ts";
import { startError } from "./errors.ts";
import type { Observer } from "./observe.ts";
import type { End, ServerRecord } from "./record.ts";
import { isAskedToStop, touch, type Tracked, update } from "./store.ts";
import { terminate } from "./terminate.ts";

/**
 * How often the owner wakes to check for a request or the expiry. One long timer would not do,
 * since it pauses while a laptop sleeps.
 */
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
  /** Ends the server's processes, and gives the command's exit. */
  stopAll(look: Observer): Promise<Exit>;
}

/** Writes to the record if it can. A full disk or a deleted folder must not end the server. */
export function note({ file, record }: Tracked, changes: Partial<ServerRecord>): void {
  if (file === undefined) Object.assign(record, changes);
  else attempt(() => update({ file, record }, changes));
}

/** Starts a run's command. Rejects with a `cannot-start` error. */
export async function startKept(
  run: Tracked,
  env: SpawnOptions["env"],
  start: (command: readonly string[], place: SpawnOptions) => Promise<Child>,
): Promise<Keeper> {
  const { file, record } = run;
  const child = await start(record.command, { cwd: record.project, env })
    .catch((error) => Promise.reject(startError(record.command[0] ?? "", error)));
  const clock = alarmClock();
  let exit: Exit | undefined;
  let isRequested = false;
  let lastHeartbeat = Date.now();
  child.exit.then((how) => {
    exit = how;
    clock.wake();
  });
  const table = attempt(readProcessTable);
  note(run, {
    owner: record.owner.start === null ? identify(record.owner.pid, table) : record.owner,
    server: identify(child.pid, table),
    ready: !record.background,
  });
  return {
    exit: () => exit,
    async pause(milliseconds: number): Promise<void> {
      const untilExpiry = Date.parse(record.expires_at ?? "") - Date.now();
      await clock.sleep(untilExpiry < milliseconds ? Math.max(0, untilExpiry) : milliseconds);
      if (Math.abs(Date.now() - lastHeartbeat) < HEARTBEAT_MS) return;
      lastHeartbeat = Date.now();
      if (file) touch({ file, record });
    },
    requestStop(): void {
      isRequested = true;
      clock.wake();
    },
    reasonToStop(): End["reason"] | undefined {
      if (
        isRequested || (file && isAskedToStop({ file, record })) ||
        (record.agent_process && hasEnded(record.agent_process))
      ) return "stopped";
      return Date.now() >= Date.parse(record.expires_at ?? "") ? "expired" : undefined;
    },
    async stopAll(look: Observer): Promise<Exit> {
      // Ending can take seconds, and nobody should be told to use the server meanwhile.
      note(run, { stopping: true });
      const leadsGroup = record.background && hasProcessGroups();
      await terminate(look, { pid: child.pid, leadsGroup, hasExited: () => !!exit });
      return await child.exit;
    },
  };
}
