// When each part of a log was written. A server's lines rarely say, so the times are kept beside the
// log: one line of `position time` whenever it is seen to have grown.

import type { Piece } from "../../problems/lines.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";
import { logEnd, logFiles, readLog, sizeOf } from "./log.ts";

/** About 20,000 lines. Beyond it, every other line of the older part is dropped. */
const MOST_BYTES = 400_000;

function readTimes(path: string): [position: number, time: number][] {
  const text = attempt(() => builtin("fs").readFileSync(path, "utf8")) ?? "";
  return [...text.matchAll(/^(\d+) (\d{13})$/gm)].map(([, at, time]) => [Number(at), Number(time)]);
}

/** Notes that the log had reached this position at this time. A failure only makes times less exact. */
export function noteTime(recordFile: string, position: number, time: number): void {
  const fs = builtin("fs");
  const path = logFiles(recordFile).times;
  attempt(() => {
    fs.appendFileSync(path, `${position} ${Math.floor(time)}\n`, { mode: 0o600 });
    if (sizeOf(path) < MOST_BYTES) return;
    const kept = readTimes(path).filter((_, at, all) => at % 2 === 1 || at > all.length / 2);
    fs.writeFileSync(path, kept.map((pair) => `${pair.join(" ")}\n`).join(""));
  });
}

function lastWriteTime(recordFile: string): number {
  return Math.floor(attempt(() => builtin("fs").statSync(logFiles(recordFile).newer).mtimeMs) ?? 0);
}

/** Notes the time of the log's end. A server that has lost its supervisor has nobody else to do so. */
export function noteEnd(recordFile: string): void {
  noteTime(recordFile, logEnd(recordFile), lastWriteTime(recordFile));
}

/** The log from a position on, as text with times. What is not noted yet has the time of the last write. */
export function logPieces(recordFile: string, from = 0, most?: number): Piece[] {
  const { times } = logFiles(recordFile);
  const { start, bytes } = readLog(recordFile, from, most);
  const lastWrite = lastWriteTime(recordFile);
  const decoder = new TextDecoder();
  const pieces: Piece[] = [];
  let offset = 0;
  for (const [position, time] of [...readTimes(times), [Infinity, lastWrite] as const]) {
    const end = Math.min(position - start, bytes.length);
    if (end <= offset) continue;
    pieces.push({ text: decoder.decode(bytes.subarray(offset, end), { stream: true }), time });
    offset = end;
  }
  return pieces;
}

/** When the oldest text that the log still has was written, or 0 if it is empty. */
export function oldestTime(recordFile: string): number {
  return logPieces(recordFile, 0, 1)[0]?.time ?? 0;
}
