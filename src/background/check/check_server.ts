// Answers "did my edit work?" for a detached server.

import { bytesAsJson, withinBounds } from "../../problems/bounds.ts";
import { isError, type Problem } from "../../problems/problem.ts";
import { deadlineIn, withAnyOf } from "../../util/time.ts";
import { ServerError } from "../errors.ts";
import { detachedRun } from "../observe/lookup.ts";
import { type ServerOptions, type Signal, timeoutProblem } from "../options.ts";
import { chosenBrowser, skippedRun } from "./in_browser.ts";
import { type CheckResponse, requirePaths } from "./requests.ts";
import { NO_ROUND } from "./round.ts";
import { type Outcome, runCheck } from "./steps.ts";

const DEFAULT_TIMEOUT_MS = 60_000;
/** The whole answer as JSON. */
const ANSWER_BYTES = 31_800;

/** Which server {@linkcode checkServer} checks, and how. */
export interface CheckOptions extends ServerOptions {
  /** The paths to request, such as `/about`. The default is every URL that the server announced. */
  paths?: readonly string[] | undefined;
  /** How long the whole check may take. The default is 60 s. */
  timeoutMs?: number | undefined;
  /** With false, no page is loaded in a browser. */
  browser?: boolean | undefined;
  /** With false, the check cannot tell where it would otherwise restart the server. */
  restart?: boolean | undefined;
  /** Ends the check, which then throws the signal's reason. */
  signal?: Signal | undefined;
}

/** The state of a server after the latest edit. */
export interface CheckResult {
  /** The server has loaded every edit, and nothing that was looked at has an error. */
  ok: boolean;
  /** False if we cannot tell. `reason` then says why, and the rest may not be final. */
  settled: boolean;
  /** The check restarted the server, since nothing else showed that it ran the edit. Its URL may have changed. */
  restarted: boolean;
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

function resultOf({ problems: all, doubt, inspection, restarted = false }: Outcome): CheckResult {
  const { pages, failed, scripts, sources } = inspection?.round ?? NO_ROUND;
  const { skipped } = inspection?.browserRun ?? skippedRun("the server is not running");
  const result: CheckResult = {
    ok: !doubt && !all.some(isError),
    settled: !doubt,
    restarted,
    responses: [...new Set([...pages, ...failed.slice(0, 20)])]
      .map(({ url, status, error }) => ({ url: url.slice(0, 500), status, ...error && { error } })),
    problems: [],
    looked: { scripts: scripts.length, files: sources.length, browser: !skipped, skipped },
    ...doubt && { reason: doubt },
  };
  const sorted = [...all.filter(isError), ...all.filter((problem) => !isError(problem))];
  result.problems = withinBounds(sorted, ANSWER_BYTES - bytesAsJson(result));
  const omitted = all.length - result.problems.length;
  return omitted > 0 ? { ...result, omitted } : result;
}

/**
 * Says whether the latest edit worked. It makes sure that a detached server
 * runs the edit, and restarts the server if nothing else shows that. Then it
 * requests the pages, loads them in an installed browser, and reads the log.
 * It throws a `ServerError` when there is no server or no log.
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
  const outcome = await withAnyOf(
    [signal, deadlineIn(timeoutMs)],
    (deadline) => runCheck(run, { paths, browser, deadline }, options?.restart !== false),
  );
  signal?.throwIfAborted();
  return resultOf(outcome);
}
