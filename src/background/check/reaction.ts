// Finds the signs that a server has reacted to an edit: its output, or a new process.

import { type Burst, burstsOf, isRequestLine } from "../../problems/bursts.ts";
import type { Line, Piece } from "../../problems/lines.ts";
import { progressIn } from "../../problems/progress.ts";
import { startTimeOf } from "../../system/processes/processes.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { endpointsOf, type Snapshot } from "../observe/look.ts";
import type { Claim } from "../store/store.ts";
import type { Edit } from "./project_files.ts";

/** Output that comes this evenly is from a timer. */
const EVEN_MS = 40;
const MOST_NAMES = 50;

/** A line without its times and counts. */
function shapeOf({ text }: Line): string {
  return text.slice(0, 200).replace(/\d+/g, "0");
}

/** The shapes of the lines that come by a timer. */
function timedShapes(bursts: readonly Burst[]): Set<string> {
  const timed = new Set([""]);
  const timesByShape = new Map<string, number[]>();
  for (const burst of bursts) {
    for (const [shape, time] of new Map(burst.map((line) => [shapeOf(line), line.time ?? 0]))) {
      const [first = NaN, second = NaN] = timesByShape.get(shape) ?? [];
      if (Math.abs(time - 2 * second + first) <= EVEN_MS) timed.add(shape);
      timesByShape.set(shape, [second, time]);
    }
  }
  return timed;
}

/**
 * By program, when it last printed something in answer to an edit. That is a line that names an
 * edited file or reports on a build, or any other that no timer or request explains.
 * `rounds` are the times in which we made the same requests, which cause the same lines each time.
 * Only a server that was never asked before may also print something just once.
 */
export function outputReactions(
  pieces: readonly Piece[],
  edits: readonly Edit[],
  rounds: readonly (readonly [number, number])[],
  wasAskedBefore: boolean,
): Map<string, number> {
  const names = edits.slice(-MOST_NAMES).map(({ path }) => builtin("path").basename(path));
  const bursts = [...burstsOf(pieces)];
  const roundOf = ({ time }: Line): number =>
    rounds.findIndex(([from, to]) => (time ?? 0) >= from && (time ?? 0) <= to);
  const shapesIn = (round: number): Set<string> =>
    new Set(bursts.flat().filter((line) => roundOf(line) === round).map(shapeOf));
  const [timed, inFirstRound, inSecondRound] = [timedShapes(bursts), shapesIn(0), shapesIn(1)];
  const hasSecondRound = Number.isFinite(rounds[1]?.[1]);
  const reactions = new Map<string, number>();
  for (const burst of bursts) {
    const requests = burst.filter(isRequestLine);
    const isOthersRequest = requests.some((line) => roundOf(line) < 0);
    for (const line of burst) {
      const [text, shape] = [line.text.slice(0, 500), shapeOf(line)];
      const mayBeAsked = isOthersRequest || requests.includes(line);
      const cameOnce = !mayBeAsked && hasSecondRound && !inSecondRound.has(shape);
      const isUnasked = !mayBeAsked && !timed.has(shape) &&
        (!inFirstRound.has(shape) || (cameOnce && wasAskedBefore));
      // A stack that a request caused names the file, even if the code that ran is the old one.
      const isNoStack = !/^\s+at /.test(text) && (requests.length === 0 || cameOnce);
      const namesEdit = isNoStack && names.some((name) => text.includes(name));
      if (isUnasked || namesEdit || progressIn(text)) reactions.set(line.source, line.time ?? 0);
    }
  }
  return reactions;
}

/** When the newest of the processes that listen was started, or 0. */
export function lastProcessStart(claim: Claim, snapshot: Snapshot | undefined): number {
  const listening = endpointsOf(claim, snapshot)?.flatMap(({ pids }) => pids) ?? [];
  const starts = snapshot?.members.filter(({ pid }) => listening.includes(pid)).map(startTimeOf);
  return Math.max(0, ...starts ?? []);
}

/** When a file was last read, which most file systems note only for the first read after a change. */
export function readTimeOf({ path }: Edit): number | undefined {
  return builtin("fs").statSync(path, { throwIfNoEntry: false })?.atimeMs;
}
