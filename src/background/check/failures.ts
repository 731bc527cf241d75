// Makes problems of a failed request, and of a server that has ended.

import { isRequestLine } from "../../problems/bursts.ts";
import { findingsIn, withoutEchoes } from "../../problems/findings.ts";
import { likeliest, mentionsIn } from "../../problems/mentions.ts";
import { isForeignFrame } from "../../problems/places.ts";
import { isError, type Problem, problemFrom } from "../../problems/problem.ts";
import { commandLine } from "../../system/runtime/command_line.ts";
import { attempt } from "../../util/errors.ts";
import { stripAnsi } from "../../util/text.ts";
import { lastOutput } from "../log/log.ts";
import { logPieces } from "../log/times.ts";
import type { Claim } from "../store/store.ts";
import type { Failure } from "./observations.ts";
import type { ProjectFiles } from "./project_files.ts";
import type { Answer } from "./requests.ts";

/** How much of a page or of the log is given, where no problem was found in it. */
const EXCERPT_LENGTH = 2000;
/** How recent an error must be to count as the cause of a server's end. */
const LAST_MS = 1000;

/** The last output of a server that has ended, with the place of the last error in it unless an edit came later. */
export function endProblem({ file, record }: Claim, files: ProjectFiles): Problem {
  const lines = lastOutput(file).trimEnd().split("\n").filter((line) =>
    !isForeignFrame(line.slice(0, 500))
  );
  const pieces = logPieces(file);
  const time = pieces.at(-1)?.time ?? null;
  const lastPieces = pieces.filter((piece) => (piece.time ?? 0) >= (time ?? 0) - LAST_MS);
  const last = withoutEchoes(findingsIn(lastPieces, files)).filter(isError).at(-1);
  const how = record.end ? ` (${record.end.reason}, status ${record.end.status})` : "";
  const isEditedSince = time !== null && files.editedAt > time;
  const error = last?.message ?? record.end?.message;
  const cause = isEditedSince
    ? ` before the latest edit, so run restart and then check: ${commandLine("restart", record)}`
    : error && `: ${error}`;
  const place = last?.file ? undefined : likeliest(mentionsIn(lines, "", files), files);
  return problemFrom({
    ...isEditedSince ? {} : { ...last, ...place },
    time: time === null ? null : new Date(time).toISOString(),
    level: "error",
    message: `the server has ended${how}${cause ?? ""}`,
    text: lines.join("\n").slice(-EXCERPT_LENGTH),
  });
}

function pageText(body: string): string {
  // Next and Vite put the error in the page as JSON.
  const literal = /"stack":("(?:[^"\\]|\\.){0,20000}")/.exec(body)?.[1];
  const stack = literal && attempt<string>(() => JSON.parse(literal));
  return stripAnsi(stack || body.slice(0, 200_000))
    .replace(/<(style|script)\b[^]*?(?:<\/\1>|$)|<\/?[a-z!][^<>]*>/gi, "")
    .replace(/&(quot|#x27|#39|#34);/g, '"')
    .replace(/\s*\n\s*/g, (gap) => gap.slice(gap.lastIndexOf("\n")))
    .trim();
}

/** What a page's body or a part of the log says about a fault: the first error in the project, or a place there. */
function faultIn(text: string, files: ProjectFiles): Partial<Problem> | undefined {
  const printed = findingsIn([{ text, time: null }], files).find((it) => it.isInProject);
  const lines = text.split("\n", 2000).filter((text) => !isRequestLine({ text }));
  const place = likeliest(mentionsIn(lines, "", files), files);
  if (!printed) return place;
  const isPlaceBetter = !printed.isInEdit && files.isEdited(place?.file ?? "");
  return { ...printed.problem, ...isPlaceBetter && place };
}

/** A failure with this message. Its text is the start of the `body`, or else the end of the log since the edit. */
function failureWith(
  { status, body, path }: Pick<Answer, "status" | "body"> & { path?: string },
  message: string,
  files: ProjectFiles,
  recordFile: string,
): Failure {
  const inBody = pageText(body);
  const inLog = logPieces(recordFile, -EXCERPT_LENGTH)
    .filter(({ time }) => (time ?? 0) >= files.editedAt)
    .map(({ text }) => stripAnsi(text)).join("").trim();
  const problem = problemFrom({
    message,
    file: path ?? null,
    text: (inBody || inLog).slice(0, EXCERPT_LENGTH),
    ...status !== 404 && (faultIn(inBody, files) ?? faultIn(inLog, files)),
    level: "error",
  });
  return { status, problem, isInEdit: files.isEdited(problem.file ?? "") };
}

/** Says why an answer failed. */
export function failureOf(answer: Answer, files: ProjectFiles, recordFile: string): Failure {
  const { url, status, error } = answer;
  const message = `GET ${url} ${status === null ? `failed: ${error}` : `answered ${status}`}`;
  return failureWith(answer, message, files, recordFile);
}

/** The failure of an app that has died at its start, while its watcher lives on. */
export function noUrlFailure(recordFile: string, files: ProjectFiles): Failure {
  const message = "the server had a URL, and now listens on none";
  return failureWith({ status: null, body: "" }, message, files, recordFile);
}
