// Turns what a check has seen into its problems.

import { GAP_MS } from "../../problems/bursts.ts";
import { likeliest, mentionsIn } from "../../problems/mentions.ts";
import { isForeignFrame } from "../../problems/places.ts";
import { isError, type Problem, problemFrom } from "../../problems/problem.ts";
import { type Finding, readProblems } from "../../problems/standing.ts";
import { attempt } from "../../util/errors.ts";
import { stripAnsi } from "../../util/text.ts";
import { lastOutput } from "../log/log.ts";
import { logPieces, oldestTime } from "../log/times.ts";
import type { Run } from "../observe/runs.ts";
import { readyTime } from "../store/record.ts";
import type { Inspection, Round } from "./inspection.ts";
import type { ProjectFiles } from "./project_files.ts";
import { type Answer, hasFailed } from "./requests.ts";

/** How much of a page or of the log is given, where no problem was found in it. */
const EXCERPT_LENGTH = 2000;
/** How recent an error must be to count as the cause of a server's end. */
const LAST_MS = 1000;
/** What a server prints until this long after it is ready is still part of its start. */
const START_MS = 2000;

/** The last output of a server that has ended, with the place of the last error in it. */
export function endProblem({ file, record }: Run, files: ProjectFiles): Problem {
  const lines = lastOutput(file).trimEnd().split("\n").filter((line) =>
    !isForeignFrame(line.slice(0, 500))
  );
  const pieces = logPieces(file);
  const time = pieces.at(-1)?.time ?? null;
  const lastPieces = pieces.filter((piece) => (piece.time ?? 0) >= (time ?? 0) - LAST_MS);
  const last = readProblems(lastPieces, files).findings.map(({ problem }) => problem).filter(
    isError,
  ).at(-1);
  const how = record?.end ? ` (${record.end.reason}, status ${record.end.status})` : "";
  return problemFrom({
    ...last,
    time: time === null ? null : new Date(time).toISOString(),
    level: "error",
    message: `the server has ended${how}${last ? `: ${last.message}` : ""}`,
    text: lines.join("\n").slice(-EXCERPT_LENGTH),
  });
}

/** The answers that make a check fail. Only a page that the user did not name may be missing. */
export function failedAnswers(
  { pages, scripts, sources }: Round,
  arePagesNamed: boolean,
): Answer[] {
  const isMissing = ({ status }: Answer): boolean => status === 404;
  return [
    ...pages.filter((page) => hasFailed(page) || (arePagesNamed && isMissing(page))),
    ...scripts.filter((script) => hasFailed(script) || isMissing(script)),
    ...sources.map(({ answer }) => answer).filter(hasFailed),
  ];
}

function pageText(body: string): string {
  // Next and Vite put the error in the page as JSON.
  const literal = /"stack":("(?:[^"\\]|\\.){0,20000}")/.exec(body)?.[1];
  const stack = literal && attempt<string>(() => JSON.parse(literal));
  return stripAnsi(stack || body.slice(0, 200_000))
    .replace(/<(style|script)\b[^]*?(?:<\/\1>|$)|<\/?[a-z!][^<>]*>/gi, "")
    .replace(/&(quot|#x27|#39|#34);/g, '"').replace(
      /\s*\n\s*/g,
      (gap) => gap.slice(gap.lastIndexOf("\n")),
    )
    .trim();
}

/** Says why an answer failed: with the start of its body, or else with the log since the edit. */
export function answerProblem(
  answer: Answer,
  { files, claim, editedAt }: Inspection,
  file?: string,
): Problem {
  const { url, status, error, body } = answer;
  const sinceEdit = (): string =>
    logPieces(claim.file, -EXCERPT_LENGTH).filter(({ time }) => (time ?? 0) >= editedAt)
      .map(({ text }) => stripAnsi(text)).join("").trim();
  const text = pageText(body) || sinceEdit();
  const printed = status !== 404 &&
    readProblems([{ text, time: null }], files).findings.find(({ isInProject }) => isInProject);
  if (printed) return { ...printed.problem, level: "error" };
  const place = status !== 404 && likeliest(mentionsIn(text.split("\n", 2000), "", files), files);
  const message = `GET ${url} ${status === null ? `failed: ${error}` : `answered ${status}`}`;
  return problemFrom({
    level: "error",
    message,
    file: file ?? null,
    ...place,
    text: text.slice(0, EXCERPT_LENGTH),
  });
}

/**
 * Moves an error of the log to the edited file, if only a failed page names that. A template's
 * fault is logged with the code that used the template.
 */
export function withPlaceFromPage(
  findings: Finding[],
  failed: readonly Answer[],
  files: ProjectFiles,
): Finding[] {
  const errors = findings.filter(({ problem }) => isError(problem));
  if (errors.some(({ problem }) => files.isEdited(problem.file ?? ""))) return findings;
  const lines = failed.flatMap(({ body }) => pageText(body).split("\n", 2000));
  const place = likeliest(mentionsIn(lines, "", files), files);
  if (!place || !files.isEdited(place.file)) return findings;
  return findings.map((each) =>
    each === errors[0]
      ? { ...each, isInProject: true, problem: { ...each.problem, ...place } }
      : each
  );
}

/**
 * The log's problems, with those of earlier checks that it has dropped. While the pages answer, two kinds
 * of error are only warnings: a line of the start that names no file, and one that a past request caused.
 */
export function logFindings(
  inspection: Inspection,
  round: Round,
  doPagesAnswer: boolean,
): Finding[] {
  const { claim, files, notes, edits, editedAt } = inspection;
  const firstAt = oldestTime(claim.file);
  const dropped = notes.errors.filter((each) => each.lastAt < firstAt && !inspection.isPast(each));
  const startEndedAt = Math.min(
    readyTime(claim.record) + START_MS,
    edits[0]?.time ?? Infinity,
  );
  const startText = doPagesAnswer
    ? logPieces(claim.file, 0, 100_000).filter(({ time }) => (time ?? 0) < startEndedAt)
      .map(({ text }) => stripAnsi(text)).join("").replace(/\d+/g, "0")
    : "";
  const isSettled = editedAt < notes.settledAt;
  const cameWithOurs = ({ lastAt }: Finding, thatFailed: boolean): boolean =>
    notes.requestTimes.some(([from, to, didFail]) =>
      didFail === thatFailed && lastAt >= from - GAP_MS && lastAt <= to + GAP_MS
    );
  // PHP, for one, runs its cached code for a moment after a repair. The same request now succeeds.
  const isMended = (finding: Finding): boolean =>
    doPagesAnswer && finding.isFromRequest && finding.lastAt < round.startedAt &&
    cameWithOurs(finding, true);
  const findings = [...dropped, ...inspection.read().findings].filter((each) => !isMended(each));
  return findings.map((finding) => {
    const { problem, lastAt, isInProject, isFromRequest } = finding;
    const isOfStart = !isInProject && startText.includes(problem.message.replace(/\d+/g, "0"));
    // Not every server logs its requests. A stack that comes when nothing is being built is from one too.
    const isThrown = isSettled && Date.parse(problem.time ?? "") > notes.settledAt &&
      /^\s+(?:at |File ")/m.test(problem.text);
    // A watcher may report just as a request comes. That request is not the cause if it was ours and
    // succeeded, or if this is the first that we see of a fault in the edited file.
    const wasOurs = cameWithOurs(finding, false);
    const isOfEdit = files.isEdited(problem.file ?? "") && (!isSettled || lastAt < notes.settledAt);
    const isOfPastRequest = lastAt < round.startedAt &&
      (isThrown || (isFromRequest && !wasOurs && !isOfEdit));
    const isHarmless = doPagesAnswer && (isOfStart || isOfPastRequest);
    return isHarmless ? { ...finding, problem: { ...problem, level: "warning" } } : finding;
  });
}
