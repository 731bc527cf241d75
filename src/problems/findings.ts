// Collects the problems that a log holds, each with its place and what was printed beside it.

import type { Printed } from "./block.ts";
import { type Burst, isRequestLine } from "./bursts.ts";
import { eventsOf, type LogEvent } from "./events.ts";
import type { Piece } from "./lines.ts";
import { type Files, likeliest, mentionsIn } from "./mentions.ts";
import { DEPENDENCY, isForeignFrame, isFrame, type SourcePlace, TOOLS_OWN } from "./places.ts";
import { isError, type Problem } from "./problem.ts";

/** A problem, with what its last printing shows of its cause. */
export interface Finding {
  problem: Problem;
  /** The program that printed it, where a runner mixes several. */
  source: string;
  /** When it was first and last printed. */
  firstAt: number;
  lastAt: number;
  /** It names a file of the project. */
  isInProject: boolean;
  /** The file that it names is among the latest edits. */
  isInEdit: boolean;
  /** Only a word in a sentence shows it. */
  isVague: boolean;
  hasStack: boolean;
  /** It was printed with the status 404. */
  isNotFound?: boolean | undefined;
  /** The path of the request that was logged with it, if the request seems to have failed. */
  request?: string | undefined;
  /** A check's own requests that failed when it was printed at an earlier time. */
  failedWith?: string[] | undefined;
  /** The server copied it from a browser's console. */
  isFromConsole: boolean;
}

/** What the lines of one program in a burst show. */
interface BurstFacts {
  text: string;
  place: SourcePlace | undefined;
  request: string | undefined;
  /** The findings that were printed in the burst. A `placed` finding gives its place in its own lines. */
  placed: Finding[];
  others: Finding[];
}

/** A tool may print one error twice, once with the name of its class and once without, or for two clients' ports. */
function keyOf({ level, file, line, column, message }: Problem): string {
  return [level, file, line, column, message.replace(/^\w*Error: |:\d{5}\b/g, "")].join("\0");
}

function factsOf({ burst, source }: LogEvent, files: Files): BurstFacts {
  const lines = burst.filter((line) => line.source === source);
  const texts = lines.filter((line) => !isRequestLine(line)).map(({ text }) => text.slice(0, 500));
  const request = lines.filter(isRequestLine).map(({ text }) => text.slice(0, 500)).find((text) =>
    / \[?5\d\d\b/.test(text) || (texts.some(isFrame) && !/ \[?[23]\d\d\b/.test(text))
  );
  return {
    text: texts.filter((text) => !isForeignFrame(text)).slice(0, 60).join("\n").trim(),
    place: likeliest(mentionsIn(texts, source, files), files),
    request: request && /(?: |"url":")(\/[^\s"]*)/.exec(request)?.[1],
    placed: [],
    others: [],
  };
}

/** The place that a problem's own lines give in the project. The tool's own choice counts unless it passes over an edit. */
function ownPlace({ place, text }: Printed, source: string, files: Files): SourcePlace | undefined {
  const file = place && !DEPENDENCY.test(place.file) && files.find(place.file, source);
  const stated = file ? { ...place, file } : undefined;
  if (stated?.line && files.isEdited(stated.file)) return stated;
  const named = likeliest(mentionsIn(text.split("\n"), source, files), files);
  const isBetter = named?.line && (files.isEdited(named.file) || !stated?.line);
  return isBetter ? named : stated ?? named;
}

/** Makes a finding of what was printed, and adds it to its burst. */
function addFinding(printed: Printed, source: string, facts: BurstFacts, files: Files): void {
  const { time, level, message, code, text } = printed;
  const own = ownPlace(printed, source, files);
  const outside = printed.place && !TOOLS_OWN.test(printed.place.file) &&
    { ...printed.place, file: files.resolve(printed.place.file, source) };
  // A warning is often one line among a tool's usual output, which names files for other reasons.
  const inProject = own ?? (level === "error" && !outside ? facts.place : undefined);
  const { file = null, line = null, column = null } = inProject ?? (outside || {});
  const finding = {
    problem: {
      time: time === null ? null : new Date(time).toISOString(),
      ...{ level, message, file, line, column, code },
      text: inProject && !own ? facts.text : text,
    },
    source,
    firstAt: time ?? 0,
    lastAt: time ?? 0,
    isInProject: !!inProject,
    isInEdit: files.isEdited(file ?? ""),
    isVague: !!printed.isVague,
    hasStack: text.split("\n").some(isFrame),
    isNotFound: /\bstatus\w*\W{1,4}404\b/i.test(facts.text),
    request: facts.request,
    isFromConsole: !!printed.isFromConsole,
  };
  (own?.line || outside || level === "warning" ? facts.placed : facts.others).push(finding);
}

/** One burst is one fault, unless it gives several places. The rest of it repeats or sums up. */
function faultsIn({ placed, others }: BurstFacts): Finding[] {
  const other = others.find(({ isVague }) => !isVague) ?? others[0];
  return other && !placed.some(({ problem }) => isError(problem)) ? [other, ...placed] : placed;
}

/** The problems in a log, after those from its earlier part. One that is printed again comes once. */
export function findingsIn(
  pieces: readonly Piece[],
  files: Files,
  earlier: readonly Finding[] = [],
): Finding[] {
  const factsByBurst = new Map<Burst, Map<string, BurstFacts>>();
  for (const event of eventsOf(pieces)) {
    const { source, burst, problem } = event;
    const factsBySource = factsByBurst.get(burst) ?? new Map();
    const facts = factsBySource.get(source) ?? factsOf(event, files);
    factsByBurst.set(burst, factsBySource.set(source, facts));
    addFinding(problem, source, facts, files);
  }
  const printed = [...factsByBurst.values()].flatMap((each) =>
    [...each.values()].flatMap(faultsIn)
  );
  const unique = new Map<string, Finding>();
  for (const finding of [...earlier, ...printed]) {
    const key = `${finding.source}\0${keyOf(finding.problem)}`;
    const last = unique.get(key);
    // The first printing since the edit is kept, so that a second check gives the same answer.
    const { problem } = last && last.lastAt >= files.editedAt ? last : finding;
    const { firstAt, failedWith } = last ?? finding;
    unique.set(key, { ...finding, problem, firstAt, failedWith });
  }
  return [...unique.values()];
}

/** The findings' problems, without any that only repeats another: in vague words, or from a second program. */
export function withoutEchoes(findings: readonly Finding[]): Problem[] {
  const hasClearError = findings.some(({ problem, isVague }) => isError(problem) && !isVague);
  const problems = findings.filter(({ problem, isVague }) =>
    !isVague || !hasClearError || problem.line
  )
    .map(({ problem }) => problem);
  return [...new Map(problems.map((problem) => [keyOf(problem), problem])).values()];
}
