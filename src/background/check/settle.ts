// Waits until a server has dealt with the latest edit.

import type { Piece } from "../../problems/lines.ts";
import { type Reading, readProblems } from "../../problems/standing.ts";
import { builtin } from "../../system/builtins.ts";
import { attempt } from "../../util/errors.ts";
import { sleep } from "../../util/time.ts";
import { HALF_BYTES, logFiles, readBytes } from "../log.ts";
import { noteTime, timedPieces } from "../log_times.ts";
import { busyMeter, observer } from "../observe.ts";
import type { Claim } from "../store.ts";
import type { ProjectFiles } from "./project_files.ts";

/** How long a watcher may take to notice an edit. The slowest that we know, esbuild's, polls within 2 s. */
export const NOTICE_MS = 2500;
/** A server is at rest after this long with no output and little processor time. tsc waits 250 ms before it builds. */
const REST_MS = 300;
const IDLE_BUSY_MS = 60;
const POLL_MS = 30;

/** Follows one server during a check. */
export interface Watcher {
  /** What its log says now. */
  read(): Reading;
  /** Waits until it has noticed the latest edit and is at rest. False if the deadline comes first. */
  settle(deadline: number): Promise<boolean>;
}

function statOf(path: string): { size: number; mtimeMs: number } {
  return attempt(() => builtin("fs").statSync(path)) ?? { size: 0, mtimeMs: 0 };
}

/** The whole log of a run, with times. */
export function logPieces(recordFile: string): Piece[] {
  return Object.values(logFiles(recordFile)).flatMap((half) => {
    const stat = statOf(half);
    // With no supervisor nothing caps the log, so only its end is read.
    const offset = Math.max(0, stat.size - 2 * HALF_BYTES);
    // With no supervisor, or that of an earlier release, these are the only times that are noted.
    if (stat.size > 0) noteTime(half, stat);
    return timedPieces(half, readBytes(half, offset, stat.size - offset), offset, stat.mtimeMs);
  });
}

/** Starts to follow a run. */
export function watch({ file, record }: Claim, files: ProjectFiles): Watcher {
  const look = observer({ file, record: { ...record } });
  // Many tools print nothing while they compile, so processor time counts as activity too.
  const busyMs = busyMeter("members");
  let last: { version: string; reading: Reading } | undefined;

  function logVersion(): string {
    const { size, mtimeMs } = statOf(logFiles(file).newer);
    return `${size} ${mtimeMs}`;
  }
  function read(): Reading {
    const version = logVersion();
    if (last?.version !== version) {
      last = { version, reading: readProblems(logPieces(file), files) };
    }
    return last.reading;
  }
  function mayStillReact(): boolean {
    const { reactedAt, activity } = read();
    if (activity === "started") return true;
    if (activity === "working") return Date.now() - reactedAt < NOTICE_MS;
    const hasNoticed = Math.max(reactedAt, Date.parse(record.started_at)) >= files.editedAt;
    return !hasNoticed && Math.abs(Date.now() - files.editedAt) < NOTICE_MS;
  }
  async function settle(deadline: number): Promise<boolean> {
    const recent: { time: number; busy: number; version: string }[] = [];
    while (true) {
      const now = { time: performance.now(), busy: busyMs(look()), version: logVersion() };
      recent.push(now);
      while ((recent[1]?.time ?? Infinity) <= now.time - REST_MS) recent.shift();
      const [then = now] = recent;
      const isAtRest = now.time - then.time >= REST_MS && now.version === then.version &&
        now.busy - then.busy <= IDLE_BUSY_MS;
      if (isAtRest && !mayStillReact()) return true;
      if (performance.now() >= deadline) return false;
      await sleep(POLL_MS);
    }
  }
  return { read, settle };
}
