// What a run's owner does, in the foreground and as a supervisor: it looks, takes one step, and saves.

import { hasEnded, identify, readProcessTable } from "../../system/processes/processes.ts";
import type { Child, Exit, SpawnOptions } from "../../system/spawning/spawn.ts";
import { attempt } from "../../util/errors.ts";
import { alarmClock } from "../../util/time.ts";
import { startError } from "../errors.ts";
import type { Job } from "../launch/job.ts";
import { folderNumber } from "../observe/folder.ts";
import type { Observer } from "../observe/look.ts";
import { failedStart, freshProgress, recordText } from "../store/record.ts";
import { clearRestart, isAsked } from "../store/requests.ts";
import { restore, save } from "../store/store.ts";
import { type Ending, type Observation, type Phase, type Sight, step } from "./step.ts";
import { terminate } from "./terminate.ts";

/**
 * How often the owner wakes to check for a request or the expiry. One long timer would not do,
 * since it pauses while a laptop sleeps.
 */
const TICK_MS = 500;
/** The same while the server is starting. */
const POLL_MS = 25;
const HEARTBEAT_MS = 2000;

/** How one start of the command is watched. That is all that differs between the two kinds of owner. */
export interface Watch {
  spawn(command: readonly string[], options: SpawnOptions): Promise<Child>;
  observe: Observer;
  /** What the server is doing. It may add what it finds to the record. */
  look(isStarting: boolean, exit: Exit | undefined): Sight | Promise<Sight>;
  /** Called once we have ended the server's processes. */
  close?(): Promise<void>;
}

/** How a run ended. */
export interface RunEnd {
  ending: Ending;
  /** How the command last exited, if it ever started. */
  exit: Exit | undefined;
}

function requestFor(job: Job, stop: AbortSignal | undefined): Observation["request"] {
  const { agent_process, expires_at } = job.record;
  if (stop?.aborted || isAsked(job, "stop") || (agent_process && hasEnded(agent_process))) {
    return "stopped";
  }
  if (Date.now() >= Date.parse(expires_at ?? "")) return "expired";
  return isAsked(job, "restart") ? "restart" : undefined;
}

/** Returns a function that saves the record when it has changed, and now and then as a sign of life. */
function saver(job: Job): () => void {
  let saved = "";
  let savedAt = 0;
  return () => {
    const text = recordText(job.record);
    if (job.record.background) attempt(() => restore(job));
    if (text === saved && Math.abs(Date.now() - savedAt) < HEARTBEAT_MS) return;
    // A full disk or a deleted folder must not end the server.
    attempt(() => {
      save(job);
      saved = text;
      savedAt = Date.now();
    });
  };
}

/** Takes a claimed run through its phases. The caller records the end. `newWatch` is called before each start. */
export async function ownRun(
  job: Job,
  newWatch: () => Watch,
  stop?: AbortSignal,
): Promise<RunEnd> {
  const { record, env } = job;
  const clock = alarmClock();
  const saveRecord = saver(job);
  stop?.addEventListener("abort", clock.wake);
  let current: { watch: Watch; child: Child; exit?: Exit } | undefined;
  let lookMs = 0;

  async function start(): Promise<Sight> {
    clearRestart(job);
    record.folder_number = folderNumber(record.project);
    const watch = newWatch();
    const child = await watch.spawn(record.command, { cwd: record.project, env })
      .catch((error) => Promise.reject(startError(record.command[0] ?? "", error)));
    const started: typeof current = current = { watch, child };
    child.exit.then((exit) => {
      started.exit = exit;
      clock.wake();
    });
    const table = attempt(readProcessTable);
    record.server = identify(child.pid, table);
    if (record.owner?.start === null) record.owner = identify(record.owner.pid, table);
    // Nobody waits for a server in the foreground to become ready.
    return { server: record.background ? "starting" : "ready" };
  }

  async function advance({ name }: Phase): Promise<Sight> {
    if (!current) return await start();
    const started = current;
    const { watch, child } = started;
    if (name === "stopping") {
      const hasExited = (): boolean => !!started.exit;
      await terminate(watch.observe, { pid: child.pid, leadsGroup: record.background, hasExited });
      await child.exit;
      await watch.close?.();
      return { server: "none" };
    }
    const untilExpiry = Date.parse(record.expires_at ?? "") - Date.now();
    const pauseMs = name === "starting" ? Math.max(POLL_MS, lookMs) : TICK_MS;
    await clock.sleep(untilExpiry < pauseMs ? Math.max(0, untilExpiry) : pauseMs);
    const lookedAt = performance.now();
    const sight = await watch.look(name === "starting", started.exit);
    lookMs = performance.now() - lookedAt;
    return sight;
  }

  let phase: Phase = { name: "claimed" };
  let sight: Sight = { server: "none" };
  while (true) {
    phase = step(phase, { ...sight, request: requestFor(job, stop) });
    if (phase.name === "ended") return { ending: phase.ending, exit: current?.exit };
    if (phase.name === "claimed" && current) {
      Object.assign(record, freshProgress(record));
      current = undefined;
    }
    if (phase.name === "running") record.ready_at ??= new Date().toISOString();
    record.phase = phase.name;
    record.restarting = phase.name === "stopping" && phase.then === "restart";
    saveRecord();
    try {
      sight = await advance(phase);
    } catch (error) {
      const server = current && phase.name !== "stopping" ? "exited" : "none";
      sight = { server, failure: failedStart(error) };
    }
  }
}
