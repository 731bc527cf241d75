// Splits a log into plain lines, and tells which program of several wrote each.

import { stripAnsi } from "../util/text.ts";

/** A part of a log, and the time in milliseconds by which it had been written. */
export interface Piece {
  text: string;
  time: number | null;
}

/** One line, without colours and without the prefix that a runner put before it. */
export interface Line {
  text: string;
  /** The prefix, such as `web:dev`. It is empty when there is none. */
  source: string;
  time: number | null;
}

/** The rest of a longer line is not read. It is this long for the sake of JSON lines. */
const LONGEST_LINE = 64_000;

/** Each program is followed on its own. Prefixes beyond this many are something else, such as ids of requests. */
const MOST_SOURCES = 200;

/** The prefixes of Turborepo, pnpm and Docker Compose, and a tag such as the `[0]` of concurrently. */
const PREFIX =
  /^(?!error|warn)(?:([@a-z/][\w@/.-]{0,80}:[a-z][\w:-]{0,40}):|([a-z][\w.-]{0,40}\/[\w./-]{1,60} [a-z][\w-]{0,20}):|([a-z][\w.-]{0,60}) {1,40}\||\[([\w:.-]{1,40})\])(?: |$)/;

/** A tool's own tag, such as `[vite]`, looks like a prefix. Only a prefix also comes before empty and indented lines. */
function prefixTags(log: string): Set<string> {
  const found = stripAnsi(log).matchAll(
    /^\[(?!error|warn|info|debug)([a-z][\w:.-]{0,39})\](?: ?\r?$| {2})/gm,
  );
  const tags = new Set<string>();
  for (const [, tag = ""] of found) tags.add(tag);
  return tags;
}

/**
 * A progress bar returns to the start of its line, or erases it, and what follows is a line of its own.
 * So is whatever another program prints straight after the bar.
 */
// deno-lint-ignore no-control-regex
const NEW_START = /\r(?![\r\n])|\x1b\[[01]?G|(?<=\d%[\]|]?)(?=[A-Z][a-z]{3}|ERROR|error)/g;

/** Whether this output ends in a line that was drawn over another, and is still open. */
function endsInBar(text: string): boolean {
  // deno-lint-ignore no-control-regex
  return /(?:\r|\x1b\[[01]?G)[^\r\n]+\r?$|[^\r\n]\r$/.test(text.slice(-500));
}

/** The lines of a log, in order. */
export function* linesOf(given: readonly Piece[]): Generator<Line> {
  const pieces = given.map(({ text, time }) => ({
    // What comes a moment after a bar that left its line open is a line of its own too.
    text: (endsInBar(text) && !text.endsWith("\r") ? `${text}\n` : text).replace(NEW_START, "\n"),
    time,
  }));
  const log = pieces.map(({ text }) => text).join("");
  const tags = prefixTags(log);
  const sources = new Set<string>();
  let pieceIndex = -1;
  let pieceEnd = 0;
  for (let start = 0, end = 0; start < log.length; start = end + 1) {
    end = log.indexOf("\n", start);
    if (end < 0) end = log.length;
    while (pieceEnd <= start) pieceEnd += pieces[++pieceIndex]?.text.length ?? Infinity;
    const time = pieces[pieceIndex]?.time ?? null;
    const text = end > start
      ? stripAnsi(log.slice(start, Math.min(end, start + LONGEST_LINE))).trimEnd()
      : "";
    const [prefix = "", turbo, pnpm, compose, tag = ""] = (text && PREFIX.exec(text)) || [];
    const source = turbo ?? pnpm ?? compose ?? (tags.has(tag) || /^\d+$/.test(tag) ? tag : "");
    if (sources.size < MOST_SOURCES) sources.add(source);
    yield {
      text: source ? text.slice(prefix.length) : text,
      source: sources.has(source) ? source : "",
      time,
    };
  }
}
