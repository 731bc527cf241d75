// Makes problems of a failed request, and of a server that has ended.

import { isRequestLine } from "../../problems/bursts.ts";
import { findingsIn, withoutEchoes } from "../../problems/findings.ts";
import { likeliest, mentionsIn } from "../../problems/mentions.ts";
import { isForeignFrame } from "../../problems/places.ts";
import { isError, type Problem, problemFrom } from "../../problems/problem.ts";
import { attempt } from "../../util/errors.ts";
import { stripAnsi } from "../../util/text.ts";
import { lastOutput } from "../log/log.ts";
import { logPieces } from "../log/times.ts";
import type { Run } from "../observe/runs.ts";
import { restartAdvice } from "./advice.ts";
import type { Failure } from "./observations.ts";
import type { ProjectFiles } from "./project_files.ts";
import type { Answer } from "./requests.ts";

/** How much of a page or of the log is given, where no problem was found in it. */
const EXCERPT_LENGTH = 2000;
/** How recent an error must be to count as the cause of a server's end. */
const LAST_MS = 1000;

/** The last output of a server that has ended, with the place of the last error in it unless an edit came later. */
export function endProblem({ file, record }: Run, files: ProjectFiles): Problem {
  const lines = lastOutput(file).trimEnd().split("\n").filter((line) =>
    !isForeignFrame(line.slice(0, 500))
  );
  const pieces = logPieces(file);
  const time = pieces.at(-1)?.time ?? null;
  const lastPieces = pieces.filter((piece) => (piece.time ?? 0) >= (time ?? 0) - LAST_MS);
  const last = withoutEchoes(findingsIn(lastPieces, files)).filter(isError).at(-1);
  const how = record?.end ? ` (${record.end.reason}, status ${record.end.status})` : "";
  const isEditedSince = time !== null && files.editedAt > time;
  const cause = isEditedSince && record
    ? ` before the latest edit, so ${restartAdvice(record)}`
    : last && `: ${last.message}`;
  return problemFrom({
    ...isEditedSince ? {} : last,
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

/** Says why an answer failed: with the start of its body, or else with the log since the edit. */
export function failureOf(
  { url, status, error, body, path }: Answer & { path?: string },
  files: ProjectFiles,
  recordFile: string,
): Failure {
  const text = pageText(body) ||
    logPieces(recordFile, -EXCERPT_LENGTH).filter(({ time }) => (time ?? 0) >= files.editedAt)
      .map(({ text }) => stripAnsi(text)).join("").trim();
  const telling = status === 404 ? "" : text;
  const printed = findingsIn([{ text: telling, time: null }], files).find((it) => it.isInProject);
  const lines = telling.split("\n", 2000).filter((text) => !isRequestLine({ text }));
  const place = likeliest(mentionsIn(lines, "", files), files);
  const problem = problemFrom({
    message: `GET ${url} ${status === null ? `failed: ${error}` : `answered ${status}`}`,
    file: path ?? null,
    text: text.slice(0, EXCERPT_LENGTH),
    ...printed?.problem,
    ...(!printed || (!printed.isInEdit && files.isEdited(place?.file ?? ""))) && place,
    level: "error",
  });
  return { url, status, problem, isInEdit: files.isEdited(problem.file ?? "") };
}
