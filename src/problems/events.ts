// Turns a log's lines into problems, in the order that they were printed.

import { Block, type Printed } from "./block.ts";
import { type Burst, burstsOf } from "./bursts.ts";
import { headingOf } from "./headings.ts";
import { readJsonLine } from "./json_line.ts";
import type { Line, Piece } from "./lines.ts";
import { isOwnCodeHeader } from "./places.ts";

/** A problem that one program printed. */
export interface LogEvent {
  source: string;
  /** The burst in which it began. */
  burst: Burst;
  problem: Printed;
}

/** The rest of a longer line is left out, which also bounds the time that a pattern can take. */
const LONGEST_LINE = 500;
/** Node prints a place, the code, an arrow and an empty line before an uncaught error. */
const HEADER_LINES = 4;

/** What is kept for each program, since the lines of several may be mixed. */
interface Reader {
  block?: Block | undefined;
  blockBurst?: Burst;
  header: string[];
}

function* linesWithBursts(pieces: readonly Piece[]): Generator<[Line, Burst]> {
  for (const burst of burstsOf(pieces)) for (const line of burst) yield [line, burst];
}

/** Every problem in a log. */
export function* eventsOf(pieces: readonly Piece[]): Generator<LogEvent> {
  const readers = new Map<string, Reader>();
  function* close(source: string, reader: Reader): Generator<LogEvent> {
    const problem = reader.block?.describe();
    reader.block = undefined;
    if (problem) yield { source, burst: reader.blockBurst ?? [], problem };
  }
  for (const [{ text: whole, source, time }, burst] of linesWithBursts(pieces)) {
    const reader = readers.get(source) ?? { header: [] };
    readers.set(source, reader);
    if (!whole) {
      reader.block?.take("", false);
      continue;
    }
    const json = readJsonLine(whole, time, LONGEST_LINE);
    const text = json?.message ?? whole.slice(0, LONGEST_LINE);
    const heading = json ? undefined : headingOf(text);
    // A block does not go on after a pause, since a later line is about something else.
    if (
      burst !== reader.blockBurst && (time ?? 0) - (reader.blockBurst?.at(-1)?.time ?? 0) > 1000
    ) {
      yield* close(source, reader);
    }
    if (!json && reader.block?.take(text, !!heading && !heading.isVague)) continue;
    yield* close(source, reader);
    if (heading) {
      const before = reader.header.at(-1)?.trim().startsWith("^") ? [...reader.header, ""] : [];
      reader.block = new Block(heading, text, time, before);
      reader.blockBurst = burst;
      reader.header = [];
      continue;
    }
    const { header } = reader;
    reader.header = isOwnCodeHeader(text)
      ? [text]
      : header.length > 0 && header.length < HEADER_LINES - 1
      ? [...header, text]
      : [];
    if (json?.problem) yield { source, burst, problem: json.problem };
  }
  for (const [source, reader] of readers) yield* close(source, reader);
}
