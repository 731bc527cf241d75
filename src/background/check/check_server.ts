// Answers "did my edit work?" for a detached server.

import { bytesAsJson, withinBounds } from "../../problems/bounds.ts";
import { isForeignFrame } from "../../problems/places.ts";
import type { Problem } from "../../problems/problem.ts";
import { type Files, readProblems } from "../../problems/standing.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";
import { deadlineIn } from "../../util/time.ts";
import { ServerError } from "../errors.ts";
import { lastOutput, logFiles } from "../log/log.ts";
import { detachedRun } from "../observe/lookup.ts";
import { type ServerOptions, timeoutProblem } from "../options.ts";
import { readRun, type Run } from "../observe/runs.ts";
import { describeRun } from "../control/status.ts";
import { readStored } from "../store/store.ts";
import { projectFiles } from "./project_files.ts";
import { type Answer, type CheckResponse, request, requirePaths } from "./requests.ts";
import { logPieces } from "../log/times.ts";
import { waitForPhase } from "../observe/wait.ts";
import { NOTICE_MS, watch } from "./settle.ts";

const DEFAULT_TIMEOUT_MS = 10_000;
/** The whole answer as JSON, with room for its own keys. */
const ANSWER_BYTES = 31_800;
/** How much of an ended server's output is given, and how recent an error must be to count as the cause. */
const LAST_CHARACTERS = 2000;
const LAST_MS = 1000;

/** Which server {@linkcode checkServer} checks, and how. */
export interface CheckOptions extends ServerOptions {
  /** The paths to request, such as `/about`. The default is the server's own URL. */
  paths?: readonly string[] | undefined;
  /** How long the whole check may take. The default is 10 s. */
  timeoutMs?: number | undefined;
}

/** The state of a server after the latest edit. */
export interface CheckResult {
  /** It has settled, no error stands, every request got an answer below 500, and it is still running. */
  ok: boolean;
  /** False if it was still at work when the time ran out. Then the rest may not be final. */
  settled: boolean;
  /** One for each path. It is empty for a server that has no URL. */
  responses: CheckResponse[];
  /** The problems that stand, errors first: at most 20, and 32 kB. */
  problems: Problem[];
  /** How many more there are, if any were left out. */
  omitted?: number;
}

function isError({ level }: Problem): boolean {
  return level === "error";
}

function resultOf(settled: boolean, responses: CheckResponse[], all: Problem[]): CheckResult {
  const problems = withinBounds(all, ANSWER_BYTES - bytesAsJson(responses));
  const omitted = all.length - problems.length;
  const ok = settled && !all.some(isError) &&
    responses.every(({ status }) => status !== null && status < 500);
  return { ok, settled, responses, problems, ...omitted > 0 && { omitted } };
}

/** The last output of a server that has ended, with the place of the last error in it. */
function endProblem({ file, record }: Run, files: Files): Problem {
  const lines = lastOutput(file).trimEnd().split("\n").filter((line) =>
    !isForeignFrame(line.slice(0, 500))
  );
  const text = lines.join("\n").slice(-LAST_CHARACTERS);
  const pieces = logPieces(file);
  const time = pieces.at(-1)?.time ?? null;
  // An error from long before the end is not its cause.
  const lastPieces = pieces.filter((piece) => (piece.time ?? 0) >= (time ?? 0) - LAST_MS);
  const last = readProblems(lastPieces, {
    ...files,
    hasChangedSince: () => false,
    hasTargetSince: () => false,
  }).problems.filter(
    isError,
  ).at(-1);
  const how = record?.end ? ` (${record.end.reason}, status ${record.end.status})` : "";
  return {
    time: time === null ? null : new Date(time).toISOString(),
    level: "error",
    message: `the server has ended${how}${last ? `: ${last.message}` : ""}`,
    file: last?.file ?? null,
    line: last?.line ?? null,
    column: last?.column ?? null,
    code: last?.code ?? null,
    text,
  };
}

/** Next prints some errors only in the page that it serves, as JSON that holds a stack. */
function problemsInPages(answers: readonly Answer[], files: Files): Problem[] {
  const stacks = answers.filter(({ response }) => (response.status ?? 0) >= 500).flatMap(
    ({ body }) => {
      const literal = /"stack":("(?:[^"\\]|\\.){0,20000}")/.exec(body)?.[1];
      return (literal && attempt<string>(() => JSON.parse(literal))) || [];
    },
  );
  return readProblems([{ text: stacks.join("\n"), time: null }], files).problems;
}

/** The run once it is no longer starting or stopping, or as it is at the deadline. */
async function steadyRun(run: Run, deadline: number): Promise<Run> {
  const { file, record } = run;
  // A supervisor records the end a moment after it happens, once the last output is in the log.
  const phases = run.state === "ended" ? [] : ["running"] as const;
  if (record) {
    await waitForPhase({ file, record }, phases, deadlineIn(deadline - performance.now()));
  }
  return readRun(run.file);
}

/**
 * Waits until a detached server has dealt with the latest edit, requests its
 * pages, and gives the problems that stand in its log. It throws a `ServerError`
 * when there is no server or no log to check.
 *
 * @example
 * ```ts
 * import { checkServer, getServer } from "@sdairs/is-ai-agent/background";
 *
 * if (getServer()?.logFile) {
 *   const { ok, problems } = await checkServer({ paths: ["/", "/about"] });
 *   if (!ok) for (const { file, line, message } of problems) console.log(`${file}:${line} ${message}`);
 * }
 * ```
 */
export async function checkServer(options?: CheckOptions): Promise<CheckResult> {
  const { paths = [], timeoutMs = DEFAULT_TIMEOUT_MS } = options ?? {};
  requirePaths(paths);
  const problem = timeoutProblem(timeoutMs);
  if (problem) throw new ServerError("bad-option", problem);
  const deadline = performance.now() + timeoutMs;
  const found = detachedRun(options, "checked");
  const { file } = found;
  const files = projectFiles(found.record.project);
  let run = await steadyRun(found, deadline);
  if (run.state === "ended") return resultOf(true, [], [endProblem(run, files)]);
  if (!builtin("fs").existsSync(logFiles(file).newer)) {
    throw new ServerError(
      "no-logs",
      `the log of the server "${found.record.name}" has been deleted`,
    );
  }

  const watcher = watch({ file, record: run.record ?? found.record }, files);
  let settled = run.state === "running" && await watcher.settle(deadline);
  const base = settled && describeRun(readRun(file))?.url;
  const answers: Answer[] = [];
  const retryUntil = Math.min(deadline, performance.now() + NOTICE_MS);
  const mayRetry = (): boolean =>
    performance.now() < retryUntil && !readStored(file).record?.end &&
    !watcher.read().problems.some(isError);
  if (base) {
    for (const path of paths.length > 0 ? paths : [""]) {
      answers.push(await request(new URL(path, base), deadline, mayRetry));
    }
    // Many servers compile a page only when it is asked for, and report on it a moment later.
    settled = !answers.some(({ isLate }) => isLate) && await watcher.settle(deadline);
  }
  const responses = answers.map(({ response }) => response);
  run = await steadyRun(readRun(file), deadline);
  if (run.state === "ended" || run.state === "stopping") {
    return resultOf(true, responses, [endProblem(run, files)]);
  }
  const { problems } = watcher.read();
  return resultOf(
    settled,
    responses,
    problems.some(isError) ? problems : [...problemsInPages(answers, files), ...problems],
  );
}
