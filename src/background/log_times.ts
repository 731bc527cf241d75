// When each part of a log was written. A server's lines rarely say, so the times are kept beside
// each half of the log: one line of `size time` whenever the half is seen to have grown.

import type { Piece } from "../problems/lines.ts";
import { builtin } from "../system/builtins.ts";
import { attempt } from "../util/errors.ts";

/** About 20,000 lines. Beyond it, every other line of the older part is dropped. */
const MOST_BYTES = 400_000;

function timesFile(half: string): string {
  return `${half}.times`;
}

function readTimes(half: string): [size: number, time: number][] {
  const text = attempt(() => builtin("fs").readFileSync(timesFile(half), "utf8")) ?? "";
  return [...text.matchAll(/^(\d+) (\d{13})$/gm)].map((
    [, size, time],
  ) => [Number(size), Number(time)]);
}

function writeTimes(half: string, times: readonly (readonly number[])[]): void {
  const text = times.map((pair) => `${pair.join(" ")}\n`).join("");
  builtin("fs").writeFileSync(timesFile(half), text, { mode: 0o600 });
}

/** Notes that a half had this size when it was last written. A failure only makes times less exact. */
export function noteTime(half: string, { size, mtimeMs }: { size: number; mtimeMs: number }): void {
  attempt(() => {
    const fs = builtin("fs");
    fs.appendFileSync(timesFile(half), `${size} ${Math.floor(mtimeMs)}\n`, { mode: 0o600 });
    if (fs.statSync(timesFile(half)).size < MOST_BYTES) return;
    const times = readTimes(half);
    writeTimes(half, times.filter((_, index) => index % 2 === 1 || index > times.length / 2));
  });
}

/** Moves the times along with the bytes, of which the first `dropped` were left out. */
export function moveTimes(from: string, to: string, dropped: number): void {
  writeTimes(to, readTimes(from).map(([size, time]) => [Math.max(0, size - dropped), time]));
  writeTimes(from, []);
}

/** The bytes of a half from `offset` on, as text with times. What is not noted yet gets `lastWriteMs`. */
export function timedPieces(
  half: string,
  bytes: Uint8Array,
  offset: number,
  lastWriteMs: number,
): Piece[] {
  const decoder = new TextDecoder();
  const pieces: Piece[] = [];
  let start = 0;
  for (const [size, time] of [...readTimes(half), [Infinity, Math.floor(lastWriteMs)] as const]) {
    const end = Math.min(size - offset, bytes.length);
    if (end <= start) continue;
    pieces.push({ text: decoder.decode(bytes.subarray(start, end), { stream: true }), time });
    start = end;
  }
  return pieces;
}
