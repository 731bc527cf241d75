// What a supervisor does for a log: it keeps it small, notes its times, and notes a full disk.

import { builtin } from "../../system/runtime/builtins.ts";
import { isDiskFull } from "../../system/runtime/files.ts";
import { attempt } from "../../util/errors.ts";
import { type Claim, isStillOurs } from "../store/store.ts";
import { HALF_BYTES, logFiles, readBytes, sizeOf } from "./log.ts";
import { noteTime } from "./times.ts";

/** A write that falls in the instant of a move is lost. So a move waits for a pause, up to this size. */
const MOST_BYTES = 9_000_000;
/** The newer half is a little over its size by the time that it is moved, and is still kept whole. */
const KEPT_BYTES = 5_100_000;
const PAUSE_MS = 20;
/** A log that grows by more than this between two checks is being flooded. */
const CALM_BYTES = 50_000;
/** Enough of what was last read to tell whether the file still holds it. */
const MARK_BYTES = 64;

/** The care of one log. */
export interface LogCap {
  /** Looks at the log now. It also does so whenever the log changes. */
  check(): void;
  /** Drops all that has been written. */
  empty(): void;
}

/** Looks after a run's log from now on. */
export function capLog(claim: Claim): LogCap {
  const fs = builtin("fs");
  const files = logFiles(claim.file);
  // We use a descriptor, because if the state folder is deleted, the same path may come to mean
  // another run's log.
  const descriptor = fs.openSync(files.newer, "r+");
  // A copy of the newer half from `skipped` on. It saves the log from a program that empties the file,
  // as `> /dev/stderr` does on Linux. Its memory is taken only as it fills.
  const copy = new Uint8Array(MOST_BYTES + HALF_BYTES / 5);
  let start = 0;
  let skipped = 0;
  let length = 0;
  let grewAt = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let watcher: { close(): void } | undefined;

  const write = (path: string, data: string | Uint8Array, flag = "w"): void =>
    fs.writeFileSync(path, data, { mode: 0o600, flag });

  function readMore(size: number): void {
    if (size - skipped > copy.length) {
      skipped = size - HALF_BYTES;
      length = 0;
    }
    for (let count = 1; count > 0 && length < copy.length; length += count) {
      count = fs.readSync(descriptor, copy, length, copy.length - length, skipped + length);
    }
  }
  function wasEmptiedByOthers(): boolean {
    const mark = copy.subarray(Math.max(0, length - MARK_BYTES), length);
    const found = new Uint8Array(mark.length);
    if (length > 0) fs.readSync(descriptor, found, 0, found.length, skipped + length - mark.length);
    return found.some((byte, index) => byte !== mark[index]);
  }
  function addToOlder(): void {
    const room = skipped > 0 ? 0 : Math.max(0, HALF_BYTES - length);
    const size = sizeOf(files.older);
    if (size > room) write(files.older, readBytes(files.older, size - room, room));
    write(files.older, copy.subarray(Math.max(0, length - KEPT_BYTES), length), "a");
  }
  /** Starts the newer half anew. `emptyNewer` empties it, and `keep` deals with what it held. */
  function move(emptyNewer: () => void, keep: () => void): void {
    const isOurs = isStillOurs(claim);
    if (isOurs) attempt(() => write(files.position, ""));
    emptyNewer();
    start += skipped + length;
    // On a full disk we lose lines, but keep the server running.
    if (isOurs) {
      attempt(keep);
      attempt(() => write(files.position, `${start}`));
    }
    skipped = 0;
    length = 0;
  }
  function takeAll(): void {
    readMore(fs.fstatSync(descriptor).size);
    fs.ftruncateSync(descriptor, 0);
  }

  function check(): void {
    clearTimeout(timer);
    if (wasEmptiedByOthers()) move(() => {}, addToOlder);
    const before = skipped + length;
    readMore(fs.fstatSync(descriptor).size);
    const size = skipped + length;
    const { mtimeMs, nlink } = fs.fstatSync(descriptor);
    if (size > before) grewAt = performance.now();
    if (size > before && nlink !== 0) noteTime(claim.file, start + size, mtimeMs);
    if (isDiskFull(files.newer)) attempt(() => write(files.lost, ""));
    const isFull = size >= HALF_BYTES;
    if (size >= MOST_BYTES || (isFull && performance.now() - grewAt >= PAUSE_MS)) {
      move(takeAll, addToOlder);
    }
    // While the log is calm, a file watcher wakes us. In a flood its events would pile up, so then
    // we poll.
    if (isFull || size - before >= CALM_BYTES) {
      watcher?.close();
      watcher = undefined;
      timer = setTimeout(check, 0);
    } else {
      watcher ??= attempt(() =>
        fs.watch(files.newer, () => watcher && check()).on("error", () => {})
      );
    }
  }
  check();
  return {
    check,
    empty: () =>
      move(takeAll, () => {
        for (const path of [files.older, files.times, files.lost, files.read]) {
          fs.rmSync(path, { force: true });
        }
      }),
  };
}
