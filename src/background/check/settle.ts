// Waits until a server has dealt with the latest edit.

import { type Reading, readProblems } from "../../problems/standing.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";
import { sleep } from "../../util/time.ts";
import { logFiles } from "../log/log.ts";
import { logPieces } from "../log/times.ts";
import { idleMeter } from "../observe/idle.ts";
import { observer } from "../observe/look.ts";
import type { Claim } from "../store/store.ts";
import type { ProjectFiles } from "./project_files.ts";

/** How long a watcher may take to notice an edit. The slowest that we know, esbuild's, polls within 2 s. */
export const NOTICE_MS = 2500;
/** A server is at rest after this long with no output and little processor time. tsc waits 250 ms before it builds. */
const REST_MS = 300;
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

/** Starts to follow a run. */
export function watch({ file, record }: Claim, files: ProjectFiles): Watcher {
  const look = observer({ file, record: { ...record } });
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
    const idleFor = idleMeter(file, "members");
    while (true) {
      if (idleFor(look()) >= REST_MS && !mayStillReact()) return true;
      if (performance.now() >= deadline) return false;
      await sleep(POLL_MS);
    }
  }
  return { read, settle };
}
