// Answers "did my edit work?" for a detached server. It says OK only on evidence from after the edit.

import { bytesAsJson, withinBounds } from "../../problems/bounds.ts";
import { isError, type Problem, problemFrom } from "../../problems/problem.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { deadlineIn, waitUntil, withAnyOf } from "../../util/time.ts";
import { describeRun } from "../control/status.ts";
import { ServerError } from "../errors.ts";
import { hasLostOutput, logEnd, logFiles, readLog } from "../log/log.ts";
import { noteEnd, oldestTime } from "../log/times.ts";
import { detachedRun } from "../observe/lookup.ts";
import { readRun, type Run } from "../observe/runs.ts";
import { waitForPhase } from "../observe/wait.ts";
import { type ServerOptions, type Signal, timeoutProblem } from "../options.ts";
import { readyTime } from "../store/record.ts";
import type { Claim } from "../store/store.ts";
import { type BrowserRun, chosenBrowser, runInBrowser, skippedRun } from "./in_browser.ts";
import { AFTER_REQUEST_MS, Inspection, type Round } from "./inspection.ts";
import { readNotes, saveNotes } from "./notes.ts";
import { MOST_FILES, projectFiles } from "./project_files.ts";
import { type CheckResponse, hasFailed, requirePaths } from "./requests.ts";
import { hasScripts } from "./sources.ts";
import {
  answerProblem,
  endProblem,
  failedAnswers,
  logFindings,
  withPlaceFromPage,
} from "./verdict.ts";

const DEFAULT_TIMEOUT_MS = 15_000;
/** The part of that time, counted from the edit, for which we wait for a sign that it was taken. */
const PATIENCE = 0.4;
/** Most watchers react within this time. After it we also ask the server, as often as this. */
const NOTICE_MS = 400;
/** Reloaders that poll look once a second. */
const POLL_MS = 1300;
/** The whole answer as JSON. */
const ANSWER_BYTES = 31_800;
const MOST_NAMED = 10;
const STILL_AT_WORK = "the server was still at work. A longer --timeout allows more";

/** Which server {@linkcode checkServer} checks, and how. */
export interface CheckOptions extends ServerOptions {
  /** The paths to request, such as `/about`. The default is every URL that the server announced. */
  paths?: readonly string[] | undefined;
  /** How long the whole check may take. The default is 15 s. */
  timeoutMs?: number | undefined;
  /** With false, no page is loaded in a browser. */
  browser?: boolean | undefined;
  /** Ends the check, which then throws the signal's reason. */
  signal?: Signal | undefined;
}

/** The state of a server after the latest edit. */
export interface CheckResult {
  /** The server has taken every edit, and nothing that was looked at has an error. */
  ok: boolean;
  /** False if we cannot tell. `reason` then says why, and the rest may not be final. */
  settled: boolean;
  /** One for each page, and for each script or file that failed. It is empty for a server with no URL. */
  responses: CheckResponse[];
  /** Errors first: at most 20, and 32 kB. */
  problems: Problem[];
  /** What was looked at, besides the log and the pages. */
  looked: {
    /** How many scripts of the pages were requested. */
    scripts: number;
    /** How many of the project's files were requested. */
    files: number;
    /** Whether a browser ran the pages' scripts. */
    browser: boolean;
    /** If it did not, why. */
    skipped: string | null;
  };
  /** Why we cannot tell, and what to do. */
  reason?: string;
  /** How many more problems there are, if any were left out. */
  omitted?: number;
}

interface Request {
  paths: readonly string[];
  timeoutMs: number;
  /** The browser's path, or the run that says why there is none. */
  browser: string | BrowserRun;
  deadline: AbortSignal;
}

function resultOf(
  all: Problem[],
  doubt: string | undefined,
  seen?: Partial<CheckResult>,
): CheckResult {
  const looked = { scripts: 0, files: 0, browser: false, skipped: "the server is not running" };
  const result: CheckResult = {
    ok: !doubt && !all.some(isError),
    settled: !doubt,
    responses: [],
    problems: [],
    looked,
    ...seen,
    ...doubt && { reason: doubt },
  };
  const sorted = [...all.filter(isError), ...all.filter((problem) => !isError(problem))];
  const problems = withinBounds(sorted, ANSWER_BYTES - bytesAsJson(result));
  return {
    ...result,
    problems,
    ...all.length > problems.length && { omitted: all.length - problems.length },
  };
}

/** The run once it is neither starting nor stopping, or as it is at the deadline. */
async function steadyRun(claim: Claim, deadline: AbortSignal): Promise<Run> {
  await waitForPhase(claim, ["running"], deadline);
  const run = readRun(claim.file);
  // A supervisor records the end a moment after it happens, once the last output is in the log.
  if (run.state === "ended") await waitForPhase(claim, ["ended"], deadline);
  return run.state === "ended" ? readRun(claim.file) : run;
}

function urlsOf({ file, record }: Claim, paths: readonly string[]): URL[] {
  const { urls = [] } = describeRun(readRun(file)) ?? {};
  const [first] = urls;
  if (!first) return [];
  if (paths.length > 0) return paths.map((path) => new URL(path, first));
  return urls.filter((url) => url === first || record.printed.includes(url)).map((url) =>
    new URL(url)
  );
}

/** Requests the pages until the server has taken every edit, or has had its time. Undefined if it never was idle. */
async function lastRound(
  inspection: Inspection,
  { paths, timeoutMs, deadline }: Request,
): Promise<Round | undefined> {
  const { claim, files, editedAt } = inspection;
  const hasReacted = (): boolean => inspection.reactedAt() >= editedAt;
  const patience = deadlineIn(editedAt + PATIENCE * timeoutMs - Date.now());
  // A harmless change may still start a build, so it too gets a moment.
  let notice = deadlineIn(
    Math.min(NOTICE_MS, (files.edits.at(-1)?.time ?? 0) + NOTICE_MS - Date.now()),
  );
  while (true) {
    await inspection.awaitReaction(notice);
    if (!await inspection.settle(deadline)) return undefined;
    const hadReacted = hasReacted();
    const round = await inspection.requestRound(urlsOf(claim, paths), deadline);
    // Python reads the new file to print the old code's stack. So after a failure, that read
    // proves nothing until a reloader has had its turn.
    if (round.pages.some(hasFailed) && !hasReacted()) {
      await waitUntil(
        () => hasReacted() || deadline.aborted,
        deadlineIn(editedAt + POLL_MS - Date.now()),
      );
    }
    const isTaken = inspection.untaken().length === 0;
    // A reaction that came during the requests may not be over.
    const hasJustReacted = !hadReacted && inspection.reactedAt() >= round.startedAt;
    if (deadline.aborted || (isTaken ? !hasJustReacted : patience.aborted)) return round;
    notice = deadlineIn(NOTICE_MS);
  }
}

async function browserRun(
  inspection: Inspection,
  round: Round,
  { browser, deadline }: Request,
): Promise<BrowserRun> {
  const urls = round.pages.filter(hasScripts).map(({ finalUrl }) => finalUrl);
  if (urls.length === 0) return skippedRun("no page has any");
  if (typeof browser !== "string") return browser;
  const load = (): Promise<BrowserRun> =>
    runInBrowser(browser, [...new Set(urls)], inspection.files, deadline);
  const startedAt = Date.now();
  let run = await load();
  // Vite hands its last error to the next browser that comes, even after a repair, and that browser
  // reports it back. So an error from before the edit must come a second time.
  if (run.isFinished && !run.problems.some(isError) && inspection.hasOnlyOldErrors()) {
    await inspection.settle(deadline, AFTER_REQUEST_MS);
    inspection.notes.notRepeated = [startedAt, Date.now()];
    run = await load();
  }
  inspection.noteRequests(startedAt, run.problems.some(isError));
  await inspection.takeLoaded(run.loaded, deadline);
  return run;
}

/** Why a server that shows no error may still have one. */
function doubtAbout(inspection: Inspection): string | undefined {
  const { claim: { file, record }, files, notes, editedAt } = inspection;
  if (hasLostOutput(file, true)) {
    return "the disk is or was full, so an error may be missing from the log. Free some space, and run restart";
  }
  if (!files.isWhole) {
    return `the project has over ${MOST_FILES} files, so an edit may have been missed`;
  }
  const untaken = inspection.untaken().map(({ path }) =>
    builtin("path").relative(record.project, path)
  );
  if (untaken.length > 0) {
    const more = untaken.length > MOST_NAMED ? ` and ${untaken.length - MOST_NAMED} more` : "";
    return `nothing shows that the server has taken the edit to ${
      untaken.slice(-MOST_NAMED).join(", ")
    }${more}. ` +
      "If the server uses that, run restart";
  }
  const hasGap = readLog(file, 0, 0).start > Math.max(notes.readUpTo, 0) &&
    oldestTime(file) > Math.max(editedAt, Date.parse(record.ready_at ?? ""));
  return hasGap && editedAt > notes.settledAt
    ? "the log no longer goes back to the latest edit. Save the file again, or run restart"
    : undefined;
}

function remember(inspection: Inspection, round: Round, isCertain: boolean): void {
  const { claim, notes, editedAt } = inspection;
  const untaken = inspection.untaken();
  if (untaken.length === 0) {
    Object.assign(notes, { takenUpTo: Math.max(notes.takenUpTo, editedAt), taken: {} });
  }
  if (isCertain) notes.readUpTo = logEnd(claim.file);
  if (isCertain && editedAt >= notes.settledAt) notes.settledAt = round.startedAt;
  saveNotes(claim, notes);
  noteEnd(claim.file);
}

async function inspect(inspection: Inspection, request: Request): Promise<CheckResult> {
  const { notes } = inspection;
  const { paths, deadline } = request;
  const found = await lastRound(inspection, request);
  const round = found ?? { startedAt: Date.now(), pages: [], scripts: [], sources: [] };
  const failed = failedAnswers(round, paths.length > 0);
  const doPagesAnswer = round.pages.length > 0 && failed.length === 0;
  const hasError = (): boolean =>
    logFindings(inspection, round, doPagesAnswer).some(({ problem }) => isError(problem));
  const inBrowser = !found || failed.length > 0 || hasError()
    ? skippedRun(found ? "an error was found before that" : "the server was still at work")
    : await browserRun(inspection, round, request);
  // Many servers compile a page only when it is asked for, and report on it a moment later.
  const isIdle = !!found &&
    (round.pages.length === 0 || await inspection.settle(deadline, AFTER_REQUEST_MS));

  const findings = withPlaceFromPage(
    logFindings(inspection, round, doPagesAnswer),
    failed,
    inspection.files,
  );
  // An error from before an edit that may have mended it proves nothing either way.
  const untakenAt = inspection.untaken().at(-1)?.time ?? 0;
  const errors = findings.filter(({ problem }) => isError(problem));
  const isExplained = errors.some(({ lastAt, isInProject }) => lastAt >= untakenAt && isInProject);
  const fileOf = (url: string): string | undefined =>
    round.sources.find(({ answer }) => answer.url === url)?.path;
  const answered = failed.filter(({ isLate }) => !isLate);
  const unexplained = answered.filter(({ status }) => !isExplained || status === 404)
    .map((answer) => answerProblem(answer, inspection, fileOf(answer.url)))
    .filter(({ file }) =>
      file || errors.length === 0 || answered.some(({ status }) => status === 404)
    );
  const missing = round.pages.filter((page) => page.status === 404 && !failed.includes(page))
    .map(({ url }) => problemFrom({ level: "warning", message: `GET ${url} answered 404` }));
  // Vite prints what the browser reports, so one fault may come from both.
  const inLog = findings.map(({ problem }) => problem).filter(({ file, line }) =>
    !file || !inBrowser.problems.some((other) => other.file === file && other.line === line)
  );
  const problems = [...new Map(
    [...unexplained, ...inBrowser.problems, ...inLog, ...missing].map((
      each,
    ) => [JSON.stringify(each), each]),
  ).values()];

  const isBroken = answered.length > 0 || inBrowser.problems.some(isError) ||
    (isIdle && errors.some(({ lastAt }) => lastAt >= untakenAt));
  const doubt = isBroken
    ? undefined
    : !isIdle || failed.length > 0
    ? (isIdle && doubtAbout(inspection)) || STILL_AT_WORK
    : !inBrowser.isFinished
    ? "a page was still loading in the browser. A longer --timeout allows more"
    : doubtAbout(inspection);
  notes.errors = errors.slice(0, 20);
  notes.suspects = [
    ...failed.map(({ url }) => fileOf(url)),
    ...problems.filter(isError).map(({ file }) => file),
  ]
    .filter((file): file is string => !!file).slice(0, 20);
  remember(inspection, round, !doubt);
  return resultOf(problems, doubt, {
    responses: [...new Set([...round.pages, ...failed.slice(0, 20)])]
      .map(({ url, status, error }) => ({ url: url.slice(0, 500), status, ...error && { error } })),
    looked: {
      scripts: round.scripts.length,
      files: round.sources.length,
      browser: !inBrowser.skipped,
      skipped: inBrowser.skipped,
    },
  });
}

async function check(claim: Claim, request: Request): Promise<CheckResult> {
  const { file } = claim;
  const before = await steadyRun(claim, request.deadline);
  const record = before.record ?? claim.record;
  const files = projectFiles(record.project, readyTime(record));
  if (before.state === "ended") return resultOf([endProblem(before, files)], undefined);
  if (before.state !== "running") return resultOf([], STILL_AT_WORK);
  if (!builtin("fs").existsSync(logFiles(file).newer)) {
    throw new ServerError("no-logs", `the log of the server "${record.name}" has been deleted`);
  }
  const result = await inspect(
    new Inspection({ file, record }, files, readNotes({ file, record })),
    request,
  );
  const after = await steadyRun(claim, request.deadline);
  if (after.state === "ended") {
    return resultOf([endProblem(after, files)], undefined, { responses: result.responses });
  }
  // What we saw is of a server that has been restarted since.
  const isSame = after.state === "running" && after.record?.started_at === record.started_at;
  return isSame ? result : await check(claim, request);
}

/**
 * Says whether the latest edit worked. It waits until a detached server has
 * taken the edit, requests its pages, loads them in an installed browser, and
 * reads its log. It throws a `ServerError` when there is no server or no log.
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
  const { paths = [], timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options ?? {};
  requirePaths(paths);
  const problem = timeoutProblem(timeoutMs);
  if (problem) throw new ServerError("bad-option", problem);
  const run = detachedRun(options, "checked");
  const browser = options?.browser === false
    ? skippedRun("the browser is switched off")
    : chosenBrowser() ??
      skippedRun("no Chrome, Chromium or Edge was found. CHROME_PATH can name one");
  const result = await withAnyOf(
    [signal, deadlineIn(timeoutMs)],
    (deadline) => check(run, { paths, timeoutMs, browser, deadline }),
  );
  signal?.throwIfAborted();
  return result;
}
