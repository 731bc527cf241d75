// Turns a log's lines into problems and news of the build, in the order that they were printed.

import { Block, type Printed } from "./block.ts";
import { type Burst, burstsOf } from "./bursts.ts";
import { headingOf } from "./headings.ts";
import { readJsonLine } from "./json_line.ts";
import type { Line, Piece } from "./lines.ts";
import { isOwnCodeHeader } from "./places.ts";
import { type Progress, progressIn } from "./progress.ts";

/** Something that one program printed. With neither key it is any other line. */
export interface LogEvent {
  source: string;
  time: number | null;
  /** The burst in which it began. */
  burst: Burst;
  problem?: Printed | undefined;
  progress?: Progress | undefined;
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

/** Everything in a log that matters to a check. */
export function* eventsOf(pieces: readonly Piece[]): Generator<LogEvent> {
  const readers = new Map<string, Reader>();
  function* close(source: string, reader: Reader): Generator<LogEvent> {
    const problem = reader.block?.describe();
    reader.block = undefined;
    if (problem) yield { source, time: problem.time, burst: reader.blockBurst ?? [], problem };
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
    // Quoted code and an error's own message may hold the same words as a line of progress.
    const isQuoted = json?.problem || (heading && !heading.isVague) ||
      (reader.block && /^(?:\s\s|>)/.test(text));
    const progress = isQuoted ? undefined : progressIn(text);
    if (!json && !progress && reader.block?.take(text, !!heading && !heading.isVague)) continue;
    yield* close(source, reader);
    if (heading && !progress) {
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
    yield { source, time, burst, problem: json?.problem, progress };
  }
  for (const [source, reader] of readers) yield* close(source, reader);
}
