// Decides which of a log's problems stand now.

import type { Printed } from "./block.ts";
import { type Burst, isRequestLine } from "./bursts.ts";
import { eventsOf, type LogEvent } from "./events.ts";
import { headingOf } from "./headings.ts";
import type { Piece } from "./lines.ts";
import { type Files, likeliest, mentionsIn } from "./mentions.ts";
import { DEPENDENCY, isForeignFrame, type Place } from "./places.ts";
import type { Problem } from "./problem.ts";
import type { Progress } from "./progress.ts";

/** A problem, with what its printings show of its cause. */
export interface Finding {
  problem: Problem;
  /** The program that printed it, where a runner mixes several. */
  source: string;
  /** When it was last printed. */
  lastAt: number;
  /** It names a file of the project. */
  isInProject: boolean;
  /** Each time it came with a request. */
  isFromRequest: boolean;
}

/** What a log says now. */
export interface Reading {
  /** Errors first, then in the order that they were printed. */
  findings: Finding[];
  /** When a tool last printed news of its build. */
  progressAt: number;
  /** `started` while a build has yet to say that it has finished, and `working` while one may be going on. */
  activity: "started" | "working" | undefined;
}

interface Entry extends Finding {
  isVague: boolean;
  /** Its own lines give its place. */
  isPlaced: boolean;
  burst: Burst;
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
    const isFromRequest = entry.isFromRequest && !!first?.isFromRequest;
    this.#recent.set(
      key,
      this.#isCurrent(first) ? { ...first, lastAt: entry.lastAt, isFromRequest } : entry,
    );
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
    const errors = all.filter(({ problem }) => problem.level === "error");
    const hasClearError = errors.some(({ isVague }) => !isVague);
    // One burst is one fault, unless it gives several places. The rest of it repeats or sums up.
    const explained = new Set(errors.filter(({ isPlaced }) => isPlaced).map(({ burst }) => burst));
    const kept = errors.filter(({ isVague, isPlaced }) => isPlaced || !(isVague && hasClearError))
      .filter(({ isPlaced, burst }) => isPlaced || (!explained.has(burst) && explained.add(burst)));
    const warnings = all.filter(({ problem, isVague }) =>
      problem.level === "warning" && !(isVague && hasClearError)
    );
    return [...kept, ...warnings];
  }
}

/** A tool may print one error twice, once with the name of its class and once without. */
function keyOf({ level, file, line, column, message }: Problem): string {
  return [level, file, line, column, message.replace(/^\w*Error: /, "")].join("\0");
}

/** What the lines of one program in a burst show. */
interface BurstFacts {
  text: string;
  place: Place | undefined;
  hasRequest: boolean;
}

function factsOf({ burst, source }: LogEvent, files: Files): BurstFacts {
  const lines = burst.filter((line) => line.source === source);
  const texts = lines.filter((line) => !isRequestLine(line)).map(({ text }) => text.slice(0, 500));
  return {
    text: texts.filter((text) => !isForeignFrame(text)).slice(0, 60).join("\n").trim(),
    place: likeliest(mentionsIn(texts, source, files), files),
    hasRequest: texts.length < lines.length,
  };
}

/** The place that a problem's own lines give in the project. The tool's own choice counts unless it passes over an edit. */
function ownPlace({ place, text }: Printed, source: string, files: Files): Place | undefined {
  const file = place && !DEPENDENCY.test(place.file) && files.find(place.file, source);
  const stated = file ? { ...place, file } : undefined;
  if (stated?.line && files.isEdited(stated.file)) return stated;
  const named = likeliest(mentionsIn(text.split("\n"), source, files), files);
  const isBetter = named?.line && (files.isEdited(named.file) || !stated?.line);
  return isBetter ? named : stated ?? named;
}

function entryOf(
  event: LogEvent,
  printed: Printed,
  facts: BurstFacts,
  files: Files,
): Omit<Entry, "index"> {
  const { source, burst } = event;
  const { time, level, message, code, text } = printed;
  const own = ownPlace(printed, source, files);
  // A warning is often one line among a tool's usual output, which names files for other reasons.
  const inProject = own ?? (level === "error" && !printed.place ? facts.place : undefined);
  const place = inProject ??
    (printed.place && { ...printed.place, file: files.resolve(printed.place.file, source) });
  const { file = null, line = null, column = null } = place ?? {};
  return {
    problem: {
      time: time === null ? null : new Date(time).toISOString(),
      ...{ level, message, file, line, column, code },
      text: inProject && !own ? facts.text : text,
    },
    source,
    lastAt: time ?? 0,
    isInProject: !!inProject,
    isFromRequest: facts.hasRequest,
    isVague: !!printed.isVague,
    isPlaced: !!(own?.line ?? printed.place),
    burst,
  };
}

/** A burst that points at a line of a file that was just edited is a problem, whatever its words. */
function unworded(
  { time }: LogEvent,
  { place, text }: BurstFacts,
  files: Files,
): Printed | undefined {
  if (!place?.line || !files.isEdited(place.file) || /warn|info|debug|\blog\b/i.test(text)) {
    return undefined;
  }
  const message = text.split("\n").find((line) =>
    mentionsIn([line], "", files).some((it) => it.line)
  );
  return {
    time,
    level: "error",
    isVague: true,
    message: message?.trim() ?? "",
    place,
    code: null,
    text,
  };
}

/**
 * The problems that a log holds, without those that a later build no longer reported, and those
 * that `isPast` says an edit has ended. `editedAt` is the time of the latest edit.
 */
export function readProblems(
  pieces: readonly Piece[],
  files: Files,
  isPast: (finding: Finding) => boolean = () => false,
  editedAt = Infinity,
): Reading {
  const ledgers = new Map<string, Ledger>();
  const factsByBurst = new WeakMap<Burst, Map<string, BurstFacts>>();
  let [progressAt, index] = [0, 0];
  for (const event of eventsOf(pieces)) {
    const { source, time, progress, burst } = event;
    const ledger = ledgers.get(source) ?? new Ledger();
    ledgers.set(source, ledger);
    index++;
    if (ledger.activity === "working") ledger.activity = undefined;
    if (progress) {
      progressAt = Math.max(progressAt, time ?? 0);
      ledger.advance(
        { ...progress, file: progress.file && files.resolve(progress.file, source) },
        index,
      );
    }
    const known = factsByBurst.get(burst)?.get(source);
    if (!event.problem && (known || progress || (time ?? 0) < editedAt)) continue;
    const facts = known ?? factsOf(event, files);
    factsByBurst.set(burst, (factsByBurst.get(burst) ?? new Map()).set(source, facts));
    const printed = event.problem ??
      (burst.some(({ text }) => headingOf(text.slice(0, 500)))
        ? undefined
        : unworded(event, facts, files));
    const entry = printed && entryOf(event, printed, facts, files);
    if (entry && !isPast(entry)) ledger.add({ ...entry, index });
  }
  const entries = [...ledgers.values()].flatMap((ledger) => ledger.entries());
  const rank = ({ problem }: Entry): number => problem.level === "error" ? 0 : 1;
  entries.sort((one, other) => rank(one) - rank(other) || one.index - other.index);
  // Two programs may print the same fault, as a client's build and a server's do.
  const unique = new Map<string, Finding>();
  for (const { problem, source, lastAt, isInProject, isFromRequest } of entries) {
    const key = keyOf(problem);
    if (!unique.has(key)) unique.set(key, { problem, source, lastAt, isInProject, isFromRequest });
  }
  const activities = [...ledgers.values()].map(({ activity }) => activity);
  return {
    findings: [...unique.values()],
    progressAt,
    activity: activities.find((activity) => activity === "started") ?? activities.find(Boolean),
  };
}
