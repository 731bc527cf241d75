// Answers "did my edit work?" for a detached server. It says OK only on proof that the server has loaded the edit.

import { bytesAsJson, withinBounds } from "../../problems/bounds.ts";
import { isError, type Problem } from "../../problems/problem.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { deadlineIn, withAnyOf } from "../../util/time.ts";
import { ServerError } from "../errors.ts";
import { logFiles } from "../log/log.ts";
import { detachedRun } from "../observe/lookup.ts";
import { readRun, type Run } from "../observe/runs.ts";
import { waitForPhase } from "../observe/wait.ts";
import { type ServerOptions, type Signal, timeoutProblem } from "../options.ts";
import { readyTime } from "../store/record.ts";
import type { Claim } from "../store/store.ts";
import { doubtAbout, isLogCut, stillAtWork } from "./doubts.ts";
import { endProblem } from "./failures.ts";
import { gather, type Request } from "./gather.ts";
import { chosenBrowser, skippedRun } from "./in_browser.ts";
import { Inspection } from "./inspection.ts";
import { projectFiles } from "./project_files.ts";
import { type CheckResponse, requirePaths } from "./requests.ts";
import { pagesOf } from "./round.ts";
import { readSources, saveSources } from "./scan.ts";

const DEFAULT_TIMEOUT_MS = 15_000;
/** The whole answer as JSON. */
const ANSWER_BYTES = 31_800;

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
  /** The server has loaded every edit, and nothing that was looked at has an error. */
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

async function inspect(inspection: Inspection, request: Request): Promise<CheckResult> {
  const { skipped, doubt: browsersDoubt } = await gather(inspection, request);
  const verdict = inspection.verdict();
  const doubt = verdict.isBroken ? undefined : doubtAbout(inspection, verdict) ?? browsersDoubt;
  inspection.remember(verdict, verdict.isBroken || !isLogCut(inspection));
  const { round, failed } = inspection;
  const { scripts, sources } = round;
  return resultOf(verdict.problems, doubt, {
    responses: [...new Set([...pagesOf(round), ...failed.slice(0, 20)])]
      .map(({ url, status, error }) => ({ url: url.slice(0, 500), status, ...error && { error } })),
    looked: { scripts: scripts.length, files: sources.length, browser: !skipped, skipped },
  });
}

async function check(claim: Claim, request: Request): Promise<CheckResult> {
  const { file } = claim;
  const before = await steadyRun(claim, request.deadline);
  const record = before.record ?? claim.record;
  const files = projectFiles(record.project, readyTime(record), readSources(file));
  saveSources(file, files.sources);
  if (before.state === "ended") return resultOf([endProblem(before, files)], undefined);
  if (before.state !== "running") return resultOf([], stillAtWork(record));
  if (!builtin("fs").existsSync(logFiles(file).newer)) {
    throw new ServerError(
      "no-logs",
      `the log of the server "${record.name}" has been deleted. Stop the server, and run its command again`,
    );
  }
  const result = await inspect(
    new Inspection({ file, record }, files),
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
 * loaded the edit, requests its pages, loads them in an installed browser, and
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
    (deadline) => check(run, { paths, browser, deadline }),
  );
  signal?.throwIfAborted();
  return result;
}
