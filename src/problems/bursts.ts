// Groups a log's lines by when they came. What a tool prints at one go is about one thing.

import { type Line, linesOf, type Piece } from "./lines.ts";

/** A longer pause ends a burst. */
const GAP_MS = 150;
/** A longer run of output is split, which bounds the work for each problem. */
const MOST_LINES = 400;

const REQUEST_LINE =
  /\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) \/|\[\d{3}\] \/|"(?:method|statusCode|reqId)":/;

/** Lines that came with no pause between them. */
export type Burst = readonly Line[];

/** Whether this line reports a request that the server answered. */
export function isRequestLine({ text }: Pick<Line, "text">): boolean {
  return REQUEST_LINE.test(text.slice(0, 300));
}

/** The bursts of a log, in order. */
export function* burstsOf(pieces: readonly Piece[]): Generator<Burst> {
  let burst: Line[] = [];
  for (const line of linesOf(pieces)) {
    const last = burst.at(-1);
    if (last && !last.text && !line.text) continue;
    if (last && ((line.time ?? 0) - (last.time ?? 0) > GAP_MS || burst.length === MOST_LINES)) {
      yield burst;
      burst = [];
    }
    burst.push(line);
  }
  if (burst.length > 0) yield burst;
}
