// A log is kept in two files, called halves. The server writes to the newer half directly, so its
// writes still work if the supervisor is killed. The supervisor moves that half's content to the older
// one. A position counts all the bytes that were ever written, so it means the same after a move.

import { builtin } from "../../system/runtime/builtins.ts";
import { ifExists, isDiskFull } from "../../system/runtime/files.ts";
import { realPath } from "../../system/runtime/platform.ts";
import { attempt } from "../../util/errors.ts";
import { stripAnsi } from "../../util/text.ts";
import { sleepSync } from "../../util/time.ts";
import { fileBeside } from "../store/store.ts";

/** The most that a half keeps for long. */
export const HALF_BYTES = 5_000_000;
const ENDS_BYTES = 32_000;
const ERROR_BYTES = 8000;
/** A move takes milliseconds. After this long, its supervisor was killed in the middle of it. */
const MOVE_MS = 1000;

/** The files of a record's log. */
export function logFiles(
  recordFile: string,
): Record<"older" | "newer" | "position" | "times" | "lost" | "read", string> {
  const newer = fileBeside(recordFile, "log");
  return {
    newer,
    older: `${newer}.1`,
    /** Holds the position at which the newer half starts. It is empty during a move. */
    position: `${newer}.position`,
    times: `${newer}.times`,
    /** Exists once the disk has been full. */
    lost: `${newer}.lost`,
    /** Holds the position that `logs --new` has reached. */
    read: `${newer}.read`,
  };
}

/** The path by which other processes have the log open. */
export function realLogPath(recordFile: string): string | undefined {
  return attempt(() => realPath(logFiles(recordFile).newer));
}

/** Whether some of a run's output may be missing from its log, because the disk is or was full. */
export function hasLostOutput(recordFile: string, isRunning: boolean): boolean {
  return builtin("fs").existsSync(logFiles(recordFile).lost) ||
    (isRunning && isDiskFull(recordFile));
}

/** The size of a file, or 0 if there is none. */
export function sizeOf(path: string): number {
  return builtin("fs").statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** Up to `length` bytes of a file, from an offset. */
export function readBytes(path: string, offset: number, length: number): Uint8Array {
  const fs = builtin("fs");
  const descriptor = ifExists(() => fs.openSync(path, "r"));
  if (descriptor === undefined) return new Uint8Array();
  try {
    const bytes = new Uint8Array(
      Math.max(0, Math.min(length, fs.fstatSync(descriptor).size - offset)),
    );
    return bytes.subarray(
      0,
      bytes.length && fs.readSync(descriptor, bytes, 0, bytes.length, offset),
    );
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Calls `read` with the position at which the newer half starts, and again if a move came in between. */
function betweenMoves<T>(recordFile: string, read: (newerStart: number) => T): T {
  const fs = builtin("fs");
  const { position, older } = logFiles(recordFile);
  const noted = (): string | undefined =>
    fs.existsSync(position) ? attempt(() => fs.readFileSync(position, "utf8")) : undefined;
  while (true) {
    const before = noted();
    const age = before === "" && attempt(() => Date.now() - fs.statSync(position).mtimeMs);
    if (typeof age === "number" && Math.abs(age) < MOVE_MS) sleepSync(2);
    else {
      const result = read(Math.max(Number(before) || 0, sizeOf(older)));
      if (noted() === before) return result;
    }
  }
}

/** The position after the last byte. */
export function logEnd(recordFile: string): number {
  return betweenMoves(recordFile, (start) => start + sizeOf(logFiles(recordFile).newer));
}

/**
 * The log's bytes from a position, which counts from the end if it is negative. `start` is where they
 * really begin, which is later if the log no longer goes back so far.
 */
export function readLog(
  recordFile: string,
  from = 0,
  most = Infinity,
): { start: number; bytes: Uint8Array } {
  const { older, newer } = logFiles(recordFile);
  return betweenMoves(recordFile, (newerStart) => {
    const olderStart = newerStart - sizeOf(older);
    const end = newerStart + sizeOf(newer);
    // Nothing limits the newer half once the supervisor has gone.
    const first = Math.max(olderStart, end - 3 * HALF_BYTES);
    const start = Math.min(end, Math.max(first, from < 0 ? end + from : from));
    const length = Math.min(most, end - start);
    const head = readBytes(older, start - olderStart, start < newerStart ? length : 0);
    const tail = readBytes(newer, Math.max(0, start - newerStart), length - head.length);
    const bytes = new Uint8Array(head.length + tail.length);
    bytes.set(head);
    bytes.set(tail, head.length);
    return { start, bytes };
  });
}

function textOf(recordFile: string, from: number, most?: number): string {
  return attempt(() => new TextDecoder().decode(readLog(recordFile, from, most).bytes)) ?? "";
}

/** The start and the end of a log, which is where a server prints its URL. */
export function logEnds(recordFile: string): string {
  return [...new Set([0, -ENDS_BYTES].map((from) => textOf(recordFile, from, ENDS_BYTES)))].join(
    "\n",
  );
}

/** The end of a log, for an error. */
export function lastOutput(recordFile: string): string {
  const text = stripAnsi(textOf(recordFile, -2 * ERROR_BYTES));
  const bytes = new TextEncoder().encode(text).slice(-ERROR_BYTES);
  // The cut may fall inside a character.
  return new TextDecoder().decode(bytes).replace(/^\ufffd+/, "");
}
