// A server that detaches itself, as Astro does, sends its output to a file of its own. The
// supervisor copies what is added to that file into the log.

import { builtin } from "../../system/runtime/builtins.ts";
import { isFileOutput, outputsOf } from "../../system/processes/open_files.ts";
import type { Identity } from "../../system/processes/table.ts";
import { attempt } from "../../util/errors.ts";
import { HALF_BYTES, logFiles, readBytes, realLogPath } from "./log.ts";
import type { Claim } from "../store/store.ts";

/** Copies the output of processes that do not write to the log. */
export interface Relay {
  /** Starts to copy the files that these processes have as stdout or stderr. */
  follow(processes: readonly Identity[]): void;
  /** Copies what is left, and stops. */
  close(): void;
}

/**
 * A relay into this run's log. `followed` collects the files that it copies, over all starts of the run.
 * They are followed from the beginning of a restart, so that what the new start writes there is not missed.
 */
export function openRelay({ file, record }: Claim, followed: Set<string>): Relay {
  const fs = builtin("fs");
  const closers = new Map<string, () => void>();
  function followFile(path: string): () => void {
    const { birthtimeMs, size } = fs.statSync(path);
    // A file from before this run may hold the errors of an earlier one.
    let offset = birthtimeMs >= Date.parse(record.started_at) ? 0 : size;
    function copy(): void {
      const { size } = fs.statSync(path);
      offset = size < offset ? 0 : Math.max(offset, size - HALF_BYTES);
      const bytes = readBytes(path, offset, HALF_BYTES);
      offset += bytes.length;
      if (bytes.length > 0) fs.appendFileSync(logFiles(file).newer, bytes);
    }
    const watcher = fs.watch(path, () => attempt(copy)).on("error", () => {});
    attempt(copy);
    return () => {
      watcher.close();
      attempt(copy);
    };
  }
  function follow(path: string): void {
    const stats = fs.statSync(path);
    // A server may delete its file and make another.
    const key = `${path} ${stats.birthtimeMs}`;
    if (!stats.isFile() || closers.has(key)) return;
    closers.set(key, followFile(path));
    followed.add(path);
  }
  for (const path of followed) attempt(() => follow(path));
  return {
    follow(processes): void {
      const log = realLogPath(file);
      for (const path of [...outputsOf(processes.map(({ pid }) => pid)).values()].flat()) {
        if (log && !path.startsWith(log) && isFileOutput(path)) attempt(() => follow(path));
      }
    },
    close: () => closers.forEach((close) => close()),
  };
}
