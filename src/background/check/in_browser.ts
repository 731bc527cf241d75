// Runs the scripts of a server's pages in a browser, and gives what went wrong as problems.

import type { SourcePlace } from "../../problems/places.ts";
import { isError, type Problem, problemFrom } from "../../problems/problem.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { variableReader } from "../../system/runtime/globals.ts";
import { findBrowser, openBrowser } from "../../system/spawning/browser.ts";
import { attempt, messageOf } from "../../util/errors.ts";
import { displayValue } from "../../util/text.ts";
import { ServerError } from "../errors.ts";
import { allowOnlyGet, type Frame, loadPage, type PageFault, type PageLoad } from "./load_page.ts";
import type { ProjectFiles } from "./project_files.ts";
import { request } from "./requests.ts";
import { originalPlace, sourceMapOf } from "./source_map.ts";
import { heldIn, timeWatcher } from "./served.ts";
import { fileAt, isBrowserModule } from "./sources.ts";

const MOST_FRAMES = 8;
const MOST_FAULTS = 20;
const STILL_LOADING = "a page was still loading in the browser. A longer --timeout allows more";

/** What came of running the pages' scripts. */
export interface BrowserRun {
  /** Why they were not run, or null if they were. */
  skipped: string | null;
  problems: Problem[];
  /** What the run showed of the edited files, as `Observations` describes it. */
  served: string[];
  servedAlone: string[];
  unloaded: string[];
  /** Why an error in the scripts may have been missed. */
  doubt?: string | undefined;
}

/** The run that did not happen, for this reason. */
export function skippedRun(skipped: string): BrowserRun {
  return { skipped, problems: [], served: [], servedAlone: [], unloaded: [] };
}

/** The browser to use, if there is one. Throws if `CHROME_PATH` names none. */
export function chosenBrowser(): string | undefined {
  const given = variableReader()("CHROME_PATH")?.trim().replace(/^"(.*)"$/, "$1");
  const program = findBrowser(given);
  if (program || !given) return program;
  throw new ServerError(
    "bad-option",
    `CHROME_PATH is "${displayValue(given)}", which is no program`,
  );
}

/** Returns a function that gives the source's place for a frame, if the place is in the project. */
function placeFinder(
  origins: readonly string[],
  files: ProjectFiles,
  deadline: AbortSignal,
): (frame: Frame) => Promise<SourcePlace | undefined> {
  const isOwn = (url: URL): boolean => origins.includes(url.origin);
  const maps = new Map<string, Promise<object | undefined>>();
  async function mapOf(url: URL): Promise<object | undefined> {
    const json = await sourceMapOf(await request(url, "script", deadline), deadline);
    return attempt(() => JSON.parse(json ?? ""));
  }
  return async ({ url: href, lineNumber = 0, columnNumber = 0 }) => {
    const url = attempt(() => new URL(href));
    if (!url || (url.protocol.startsWith("http") && !isOwn(url))) return undefined;
    if (isOwn(url) && !maps.has(href) && !href.includes("node_modules")) maps.set(href, mapOf(url));
    const map = await maps.get(href);
    const mapped = map && attempt(() => originalPlace(map, lineNumber, columnNumber));
    const file = fileAt(mapped ? attempt(() => new URL(mapped.file, url).href) ?? "" : href, files);
    return file ? { line: lineNumber + 1, column: columnNumber + 1, ...mapped, file } : undefined;
  };
}

/** Whether an error is in a script of another origin, or is about a name that such a script would have defined. */
function isOthersFault(
  { kind, url, frames, text }: PageFault,
  failed: string[],
  origins: string[],
): boolean {
  const isForeign = (href = ""): boolean =>
    href.startsWith("http") && !origins.some((origin) => href.startsWith(`${origin}/`));
  if (kind === "script") return isForeign(url);
  const missing = /^ReferenceError: (\S+) is not defined/.exec(text)?.[1]?.toLowerCase();
  return (frames.length > 0 && frames.every(({ url }) => isForeign(url))) ||
    failed.filter(isForeign).some((href) =>
      text.includes(href) || /^TypeError: Failed to fetch$/m.test(text) ||
      (missing && (missing.length < 3 || href.toLowerCase().includes(missing)))
    );
}

async function problemsOf(
  { faults, failed }: PageLoad,
  origins: string[],
  placeOf: (frame: Frame) => Promise<SourcePlace | undefined>,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const fault of faults.slice(0, MOST_FAULTS)) {
    const { kind, text, frames, url = "" } = fault;
    let place: SourcePlace | undefined;
    for (const frame of frames.slice(0, MOST_FRAMES)) place ??= await placeOf(frame);
    // A framework logs the errors that the project's code did not catch. What the project's code logs, it has handled.
    if (kind === "logged" && (!place || await placeOf({ url, lineNumber: 0 }))) continue;
    const lines = text.slice(0, 4000).split("\n").filter((line, at) =>
      at === 0 || !/node_modules/.test(line)
    );
    const problem = problemFrom({
      level: kind === "notice" || isOthersFault(fault, failed, origins) ? "warning" : "error",
      message: `in the browser: ${lines[0]?.slice(0, 500)}`,
      ...place,
      text: lines.join("\n"),
    });
    // A framework may log an error and throw it too, with another stack each time.
    const isRepeat = problems.some(({ message, file, line }) =>
      message === problem.message && (!place || (file === place.file && line === place.line))
    );
    if (!isRepeat) problems.push(problem);
  }
  return problems;
}

/** What a browser is to load, and to find proof for. */
interface Targets {
  urls: readonly string[];
  /** The edited files that the server has not been seen to load. */
  unproven: readonly string[];
  /** The edited files that the server gave out when we asked for them directly. */
  servedAsSource: readonly string[];
  /** The files that were at fault at the last check. */
  suspects: readonly string[];
}

/** Returns a function that gives the edited or suspect scripts which are not among these URLs, where the server serves source. */
function unloadedFinder(
  { servedAsSource, suspects }: Targets,
  files: ProjectFiles,
): (loaded: readonly string[]) => string[] {
  const edited = files.edits.map(({ path }) => path).filter(files.isEdited);
  const scripts = [...new Set([...edited, ...suspects])].filter(isBrowserModule)
    .filter(builtin("fs").existsSync);
  return (loaded) => {
    const isVite = loaded.some((url) => url.endsWith("/@vite/client"));
    const paths = new Set(scripts.length > 0 ? loaded.map((url) => fileAt(url, files)) : []);
    return scripts.filter((path) => !paths.has(path) && (isVite || servedAsSource.includes(path)));
  };
}

/** Loads the pages in this browser, one after the other. */
export async function runInBrowser(
  program: string,
  targets: Targets,
  files: ProjectFiles,
  deadline: AbortSignal,
): Promise<BrowserRun> {
  const { urls, unproven } = targets;
  const run: BrowserRun = { ...skippedRun(""), skipped: null };
  const origins = urls.map((url) => new URL(url).origin);
  const placeOf = placeFinder(origins, files, deadline);
  const unloadedAmong = unloadedFinder(targets, files);
  const wasRead = timeWatcher(unproven, "atimeMs");
  const loaded: string[] = [];
  const heldBack = new Set<string>();
  const expectsMore = (more: string[]): boolean => unloadedAmong([...loaded, ...more]).length > 0;
  let browser;
  try {
    browser = await openBrowser(program, deadline);
    await allowOnlyGet(browser, heldBack);
    for (const url of urls) {
      const load = await loadPage(browser, url, expectsMore, deadline);
      run.problems.push(...await problemsOf(load, origins, placeOf));
      loaded.push(...load.loaded);
      if (!load.isFinished) run.doubt = STILL_LOADING;
    }
    for (const line of [...heldBack].slice(0, MOST_FAULTS)) {
      const message = `the check held back ${
        line.slice(0, 500)
      }, so what waits for its answer did not run`;
      run.problems.push(problemFrom({ level: "warning", message }));
    }
    run.served = unproven.filter(wasRead);
    const ofEdits = loaded.filter((url) =>
      unproven.includes(fileAt(url, files) ?? "") && origins.includes(new URL(url).origin)
    );
    const answers = await Promise.all(
      ofEdits.map((it) => request(new URL(it), "script", deadline)),
    );
    run.servedAlone = await heldIn(answers, unproven, files, deadline);
    // A page that has failed may not have come as far as the edited script.
    if (!run.problems.some(isError)) run.unloaded = unloadedAmong(loaded);
    return run;
  } catch (error) {
    // Once the browser has started, a page may be what ended it.
    if (browser || deadline.aborted) return { ...run, doubt: STILL_LOADING };
    const skipped = `the browser did not start: ${displayValue(messageOf(error))}`;
    return { ...run, skipped, doubt: `${skipped}. With --no-browser, the check runs no scripts` };
  } finally {
    await browser?.close();
  }
}
