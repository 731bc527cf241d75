// A log is kept in two files, called halves. The server writes to the newer half directly, so its
// writes still work if the supervisor is killed. When that half is full, the supervisor moves its
// content to the older half.

import { builtin } from "../system/builtins.ts";
import { ifExists } from "../system/files.ts";
import { realPath } from "../system/platform.ts";
import { attempt } from "../util/errors.ts";
import { stripAnsi } from "../util/text.ts";
import { moveTimes, noteTime } from "./log_times.ts";
import { type Claim, fileBeside, isStillOurs, removeBeside } from "./store.ts";

/** The most that a half keeps. */
export const HALF_BYTES = 5_000_000;
/** Room for what is written between the newer half's filling and its move. */
const SLACK_BYTES = 250_000;
const ENDS_BYTES = 32_000;
const ERROR_BYTES = 8000;
/** A log that grows by more than this between two checks is being flooded. */
const CALM_BYTES = 50_000;

/** The log that belongs to a record. */
export function logFiles(recordFile: string): { older: string; newer: string } {
  return { older: fileBeside(recordFile, "log.1"), newer: fileBeside(recordFile, "log") };
}

/** The path by which other processes have the log open. */
export function realLogPath(recordFile: string): string | undefined {
  return attempt(() => logFiles(realPath(recordFile)).newer);
}

/** The size of the newer half. */
export function logSize(recordFile: string): number {
  return attempt(() => builtin("fs").statSync(logFiles(recordFile).newer).size) ?? 0;
}

/** Up to `length` bytes of a file, from an offset that counts from the end if it is negative. */
export function readBytes(path: string, offset: number, length: number): Uint8Array {
  const fs = builtin("fs");
  const descriptor = ifExists(() => fs.openSync(path, "r"));
  if (descriptor === undefined) return new Uint8Array();
  try {
    const { size } = fs.fstatSync(descriptor);
    const start = offset < 0 ? Math.max(0, size + offset) : offset;
    const bytes = new Uint8Array(Math.max(0, Math.min(length, size - start)));
    return bytes.subarray(
      0,
      bytes.length && fs.readSync(descriptor, bytes, 0, bytes.length, start),
    );
  } finally {
    fs.closeSync(descriptor);
  }
}

function textOf(path: string, offset: number, length: number): string {
  return attempt(() => new TextDecoder().decode(readBytes(path, offset, length))) ?? "";
}

/** The start and the end of a log, which is where a server prints its URL. */
export function logEnds(recordFile: string): string {
  const { older, newer } = logFiles(recordFile);
  const parts = [
    textOf(older, 0, ENDS_BYTES),
    textOf(newer, 0, ENDS_BYTES),
    textOf(newer, -ENDS_BYTES, ENDS_BYTES),
  ];
  return [...new Set(parts)].join("\n");
}

/** The end of a log, for an error. */
export function lastOutput(recordFile: string): string {
  const text = Object.values(logFiles(recordFile)).map((path) =>
    textOf(path, -ERROR_BYTES, ERROR_BYTES)
  ).join("");
  const bytes = new TextEncoder().encode(stripAnsi(text)).slice(-ERROR_BYTES);
  // The cut may fall inside a character.
  return new TextDecoder().decode(bytes).replace(/^\ufffd+/, "");
}

/** Empties a run's log, which stays open for whoever writes to it. */
export function emptyLog(recordFile: string): void {
  attempt(() => builtin("fs").truncateSync(logFiles(recordFile).newer));
  removeBeside(recordFile, "log.");
}

/** Keeps a run's log capped, and notes its times, from now on. Returns a function that checks it at once. */
export function capLog(claim: Claim): () => void {
  const fs = builtin("fs");
  const { older, newer } = logFiles(claim.file);
  // We use a descriptor, because if the state folder is deleted, the same path may come to mean
  // another run's log.
  const descriptor = fs.openSync(newer, "r+");
  let buffer: Uint8Array | undefined;
  function moveToOlder(size: number): void {
    const kept = buffer ??= new Uint8Array(HALF_BYTES + SLACK_BYTES);
    const start = size > kept.length ? size - HALF_BYTES : 0;
    let length = 0;
    // Read right up to the moment before the file is emptied, so that as little as possible is
    // lost.
    for (let count = 1; count > 0 && length < kept.length; length += count) {
      count = fs.readSync(descriptor, kept, length, kept.length - length, start + length);
    }
    fs.ftruncateSync(descriptor, 0);
    if (!isStillOurs(claim)) return;
    fs.writeFileSync(older, kept.subarray(0, length), { mode: 0o600 });
    moveTimes(newer, older, start);
  }
  let lastSize = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let watcher: { close(): void } | undefined;
  // If the disk is full, we lose log lines but keep the server running.
  function check(): void {
    clearTimeout(timer);
    const { size, mtimeMs, nlink } = fs.fstatSync(descriptor);
    const growth = size - lastSize;
    if (growth !== 0 && nlink !== 0) noteTime(newer, { size, mtimeMs });
    lastSize = size;
    if (size >= HALF_BYTES) {
      attempt(() => moveToOlder(size));
      lastSize = 0;
    }
    // While the log is calm, a file watcher wakes us. In a flood its events would pile up, so then
    // we poll.
    if (growth < CALM_BYTES) {
      watcher ??= attempt(() => fs.watch(newer, () => watcher && check()).on("error", () => {}));
      return;
    }
    watcher?.close();
    watcher = undefined;
    timer = setTimeout(check, 0);
  }
  check();
  return check;
}
