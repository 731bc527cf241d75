// Decides which of a log's problems stand now.

import type { Printed } from "./block.ts";
import { eventsOf } from "./events.ts";
import type { Piece } from "./lines.ts";
import type { Problem } from "./problem.ts";
import type { Progress } from "./progress.ts";

/** What the reader needs to know about the files that a log names. */
export interface Files {
  /** The absolute path of a file that this program of the server printed. */
  resolve(file: string, source: string): string;
  /** Whether the file has changed since this time. Null asks about any source file. */
  hasChangedSince(file: string | null, time: number): boolean;
  /** Whether a file that `importer` could mean by this relative or aliased import has changed since this time. */
  hasTargetSince(importer: string, specifier: string, time: number): boolean;
}

/** What a log says now. */
export interface Reading {
  /** Errors first, then in the order that they were printed. */
  problems: Problem[];
  /** When a tool last printed a problem or news of its build. */
  reactedAt: number;
  /** `started` while a build has yet to say that it has finished, and `working` while one may be going on. */
  activity: "started" | "working" | undefined;
}

interface Entry {
  problem: Problem;
  isVague: boolean;
  /** Its position among the log's events. */
  index: number;
}

/** The problems of one program. Each map is by what makes two printings the same fault. */
class Ledger {
  /** Those of the last build that finished, and those that were printed since. */
  #earlier = new Map<string, Entry>();
  #recent = new Map<string, Entry>();
  readonly #reloadedAt = new Map<string | null, number>();
  activity: Reading["activity"];

  #isCurrent(entry: Entry | undefined): entry is Entry {
    return !!entry && entry.index > (this.#reloadedAt.get(entry.problem.file) ?? -1);
  }

  add(entry: Entry): void {
    const key = keyOf(entry.problem);
    // The first printing is kept, so that a second check gives the same answer.
    const first = this.#recent.get(key) ?? this.#earlier.get(key);
    this.#recent.set(key, this.#isCurrent(first) ? first : entry);
  }

  advance({ kind, file }: Progress, index: number): void {
    if (kind === "reloaded") return void this.#reloadedAt.set(file ?? "", index);
    if (kind === "working") return void (this.activity ??= kind);
    const stays = ({ problem }: Entry): boolean =>
      kind === "finished" || (kind === "clean" && problem.level === "warning");
    this.#earlier = new Map([...this.#recent].filter(([, entry]) => stays(entry)));
    this.#recent = new Map();
    this.activity = kind === "started" ? kind : kind === "restarted" ? "working" : undefined;
  }

  entries(): Entry[] {
    const all = [...new Map([...this.#earlier, ...this.#recent]).values()].filter((entry) =>
      this.#isCurrent(entry)
    );
    const hasClearError = all.some(({ problem, isVague }) => problem.level === "error" && !isVague);
    return all.filter(({ isVague }) => !(isVague && hasClearError));
  }
}

/** A tool may print one error twice, once with the name of its class and once without. */
function keyOf({ level, file, line, column, message }: Problem): string {
  return [level, file, line, column, message.replace(/^\w*Error: /, "")].join("\0");
}

/** A printed problem in the form that users get. */
function problemOf(
  { time, level, message, place, code, text }: Printed,
  source: string,
  files: Files,
): Problem {
  return {
    time: time === null ? null : new Date(time).toISOString(),
    level,
    message,
    file: place ? files.resolve(place.file, source) : null,
    line: place?.line ?? null,
    column: place?.column ?? null,
    code,
    text,
  };
}

const MISSING_IMPORT = /(?:resolve|find)(?: import| module)? ["']((?:\.\.?|[@~])\/[^"']+)["']/;

/** Whether an edit has overtaken a problem. A missing import is also repaired by creating its file. */
function isPast({ file, message }: Problem, time: number, files: Files): boolean {
  if (files.hasChangedSince(file, time)) return true;
  const specifier = file && MISSING_IMPORT.exec(message)?.[1];
  return !!specifier && files.hasTargetSince(file, specifier, time);
}

/** The problems that stand. One stands until its file changes, or a later build no longer reports it. */
export function readProblems(pieces: readonly Piece[], files: Files): Reading {
  const ledgers = new Map<string, Ledger>();
  let reactedAt = 0;
  let index = 0;
  for (const { source, time, problem: printed, progress } of eventsOf(pieces)) {
    const ledger = ledgers.get(source) ?? new Ledger();
    ledgers.set(source, ledger);
    index++;
    if (ledger.activity === "working") ledger.activity = undefined;
    if (progress || (printed?.level === "error" && printed.place)) {
      reactedAt = Math.max(reactedAt, time ?? 0);
    }
    if (progress) {
      ledger.advance(
        { ...progress, file: progress.file && files.resolve(progress.file, source) },
        index,
      );
    }
    if (!printed) continue;
    const problem = problemOf(printed, source, files);
    if (time === null || !isPast(problem, time, files)) {
      ledger.add({ problem, isVague: !!printed.isVague, index });
    }
  }
  const entries = [...ledgers.values()].flatMap((ledger) => ledger.entries());
  const rank = ({ problem }: Entry): number => problem.level === "error" ? 0 : 1;
  entries.sort((one, other) => rank(one) - rank(other) || one.index - other.index);
  // Two programs may print the same fault, as a client's build and a server's do.
  const unique = new Map<string, Problem>();
  for (const { problem } of entries) {
    if (!unique.has(keyOf(problem))) unique.set(keyOf(problem), problem);
  }
  const activities = [...ledgers.values()].map(({ activity }) => activity);
  return {
    problems: [...unique.values()],
    reactedAt,
    activity: activities.find((activity) => activity === "started") ?? activities.find(Boolean),
  };
}
