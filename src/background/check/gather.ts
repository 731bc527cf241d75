// Keeps a check looking until more could not change its verdict, or the server has had its time.

import { describeRun } from "../control/status.ts";
import { readRun } from "../observe/runs.ts";
import { printedUrls } from "../observe/urls.ts";
import type { Claim } from "../store/store.ts";
import { type BrowserRun, skippedRun } from "./in_browser.ts";
import { type Inspection, PATIENCE_MS } from "./inspection.ts";
import { mayBeReplay } from "./judge.ts";
import { isPartOfPage } from "./pages.ts";
import { pagesOf } from "./round.ts";
import { hasScripts } from "./sources.ts";

/** Reloaders that poll look once a second. */
const POLL_MS = 1300;

/** What a check was asked to do. */
export interface Request {
  paths: readonly string[];
  /** The browser's path, or the run that says why there is none. */
  browser: string | BrowserRun;
  deadline: AbortSignal;
}

/** The server's first URL, and each other that it has printed, even long after it was ready. */
function announcedUrls({ file }: Claim): URL[] {
  const run = readRun(file);
  const endpoints = run.findings?.endpoints;
  const printed = endpoints ? printedUrls(endpoints) : run.record?.printed ?? [];
  return (describeRun(run)?.urls ?? []).filter((url, at) => at === 0 || printed.includes(url))
    .map((url) => new URL(url));
}

/** Until when it is worth asking again. */
function patienceEnd(inspection: Inspection): number {
  const { seen, files } = inspection;
  const { errors, hasOwnError, unproven, doubtedAt, proofs } = inspection.verdict();
  // An error from our last requests on may be the server's answer to the edit, which another round would show.
  if (hasOwnError && errors.every(({ lastAt }) => lastAt < seen.askedAt)) return 0;
  if (unproven.length > 0) return doubtedAt + PATIENCE_MS;
  // A server that refuses connections may be restarting.
  if (seen.failures.some(({ status }) => status === null) && seen.listenerAt === 0) {
    return Math.max(files.editedAt, seen.bursts.at(-1)?.at(-1)?.time ?? 0) + PATIENCE_MS;
  }
  // Python reads the new file to print the old code's stack. So after a failure, a read is not
  // enough until we have asked after a reloader has had its turn.
  const isOnlyRead = [...proofs].some(([{ kind }, it]) =>
    kind === "source" && !it.isRestart && it.sources.length === 0
  );
  const isEarly = seen.askedAt < files.editedAt + POLL_MS;
  return seen.failures.length > 0 && isOnlyRead && isEarly ? Infinity : 0;
}

/** A browser is slow. So it runs only if nothing has failed, and for a server's own code a reloader first has its turn. */
function isBrowserDue(inspection: Inspection): boolean {
  const { failed, round } = inspection;
  const { errors, unproven, doubtedAt } = inspection.verdict();
  if (failed.length > 0 || errors.some((it) => it.lastAt >= doubtedAt && !it.visit?.isBrowser)) {
    return false;
  }
  return Date.now() >= doubtedAt + POLL_MS ||
    unproven.every(({ path }) =>
      isPartOfPage(path) || round.sources.some((it) => it.path === path && it.status === 200)
    );
}

async function browse(inspection: Inspection, { browser, deadline }: Request): Promise<BrowserRun> {
  const urls = [
    ...new Set(pagesOf(inspection.round).filter(hasScripts).map(({ finalUrl }) => finalUrl)),
  ];
  if (urls.length === 0) return skippedRun("no page has any");
  if (typeof browser !== "string") return browser;
  const run = await inspection.browse(browser, urls, deadline);
  const needsSecondLoad = run.problems.length === 0 &&
    inspection.verdict().errors.some((error) => mayBeReplay(error, inspection.seen));
  return needsSecondLoad ? await inspection.browse(browser, urls, deadline) : run;
}

/** Fills an inspection's observations, and says what came of the browser. */
export async function gather(inspection: Inspection, request: Request): Promise<BrowserRun> {
  const [{ seen, claim }, { paths, deadline }] = [inspection, request];
  let run = skippedRun("the server was still at work");
  /** What the server had loaded when the browser ran. */
  let browsedState = "";
  while (await inspection.awaitIdle(deadline)) {
    const roots = announcedUrls(claim);
    const urls = paths.length > 0 && roots[0]
      ? paths.map((path) => new URL(path, roots[0]))
      : roots;
    const { listenerAt } = seen;
    await inspection.request(urls, roots, paths.length > 0, deadline);
    const state = (): string => `${listenerAt} ${inspection.verdict().unproven.length}`;
    if (seen.listenerAt === listenerAt && browsedState !== state()) {
      [seen.inBrowser, run] = [[], skippedRun("an error was found before that")];
      if (isBrowserDue(inspection)) {
        [run, browsedState] = [await browse(inspection, request), state()];
      }
    }
    // The process that answered must be the one that listens now.
    if (seen.listenerAt === listenerAt && Date.now() >= patienceEnd(inspection)) break;
    seen.isIdle = false;
    if (deadline.aborted) break;
  }
  return run;
}
