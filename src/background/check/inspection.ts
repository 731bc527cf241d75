// Gathers the observations of one check of one start of a server. It decides nothing itself, but
// asks the judge whether another look could change the verdict.

import { findingsIn } from "../../problems/findings.ts";
import { isError } from "../../problems/problem.ts";
import { startTimeOf } from "../../system/processes/processes.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { commandLine } from "../../system/runtime/command_line.ts";
import { sleep, waitUntil, withAnyOf } from "../../util/time.ts";
import { hasLostOutput, logEnd, readLog } from "../log/log.ts";
import { logPieces, noteEnd, oldestTime } from "../log/times.ts";
import { idleMeter } from "../observe/idle.ts";
import { endpointsOf, type Observer, observer } from "../observe/look.ts";
import { readyTime } from "../store/record.ts";
import type { Claim } from "../store/store.ts";
import { failureOf, noUrlFailure } from "./failures.ts";
import { type BrowserRun, runInBrowser, skippedRun } from "./in_browser.ts";
import { isBootStatus, judge, unprovenEdits, type Verdict } from "./judge.ts";
import { type Notes, saveNotes } from "./notes.ts";
import { IN_BROWSER, type Observations, type Visit } from "./observations.ts";
import { isPartOfPage } from "./pages.ts";
import type { ProjectFiles } from "./project_files.ts";
import { hasFailed } from "./requests.ts";
import { announcedUrls, NO_ROUND, requestRound, type Round } from "./round.ts";
import { isEnvFile, MOST_FILES } from "./scan.ts";
import { phrasesIn } from "./served.ts";
import { hasScripts } from "./sources.ts";

/** A server is idle after this long with no output and little processor time. tsc waits 250 ms before it builds. */
const IDLE_MS = 300;
/** A shorter idle time after a request, for what the server prints once it has answered. */
const AFTER_REQUEST_MS = 100;
/** How long a server has to load an edit by itself. Reloaders that poll look once a second. */
const PATIENCE_MS = 1500;
/** How long a server that stays at work has to load an edit. It may be stuck in a loop of the old code. */
const BUSY_PATIENCE_MS = 20_000;
/** How long after its start or an edit an idle app may still be booting. */
const BOOT_MS = 10_000;
/** A server may listen before it has finished its start, so after a restart we leave it this long. */
const AFTER_START_MS = 400;
/** The log's times come from its file, whose clock moves in steps. So a line may seem older than its request. */
const CLOCK_LAG_MS = 20;

/** What a check was asked to do. */
export interface Request {
  paths: readonly string[];
  /** The browser's path, or the run that says why there is none. */
  browser: string | BrowserRun;
  deadline: AbortSignal;
}

/** One check of one start of a server. */
export class Inspection {
  round: Round = NO_ROUND;
  browserRun: BrowserRun = skippedRun("the server was still at work");
  readonly #claim: Claim;
  readonly #files: ProjectFiles;
  readonly #notes: Notes;
  readonly #request: Request;
  readonly #seen: Observations;
  readonly #look: Observer;
  #position = -1;
  #listenerPids = "";

  constructor(claim: Claim, files: ProjectFiles, notes: Notes, request: Request) {
    this.#claim = claim;
    this.#files = files;
    this.#notes = notes;
    this.#request = request;
    this.#look = observer({ ...claim, record: { ...claim.record } });
    this.#seen = {
      root: files.root,
      restartLine: commandLine("restart", claim.record),
      startedAt: Date.parse(claim.record.started_at),
      readyAt: readyTime(claim.record),
      listenerAt: 0,
      edits: files.edits,
      served: [],
      servedAlone: [],
      unloaded: [],
      findings: notes.findings,
      startErrors: notes.startErrors,
      visits: notes.visits,
      checkedAt: notes.checkedAt,
      begunAt: Date.now(),
      statuses: [],
      failures: [],
      missing: [],
      inBrowser: [],
      isIdle: false,
      isLogCut: false,
      gaps: [],
    };
  }

  #verdict(): Verdict {
    const { file } = this.#claim;
    const { position, findings, checkedAt } = this.#notes;
    const end = logEnd(file);
    if (end !== this.#position) {
      this.#seen.findings = findingsIn(logPieces(file, position), this.#files, findings);
      this.#seen.isLogCut = this.#files.editedAt > Math.max(this.#seen.startedAt, checkedAt) &&
        readLog(file, 0, 0).start > position && oldestTime(file) > this.#files.editedAt;
    }
    this.#position = end;
    return judge(this.#seen);
  }

  /** Whether a server that is still at work has had long enough to load the edits. */
  #isOverdue(): boolean {
    return Date.now() > this.#seen.begunAt + BUSY_PATIENCE_MS &&
      unprovenEdits(this.#seen).length > 0;
  }

  /** Waits until the server has been idle for this long, and says whether it has. */
  async #awaitIdle(idleMs: number): Promise<boolean> {
    const idleFor = idleMeter(this.#claim.file, "members");
    await waitUntil(() => {
      this.#seen.isIdle = idleFor(this.#look()) >= idleMs;
      return this.#seen.isIdle || this.#isOverdue();
    }, this.#request.deadline);
    this.#noteListeners();
    return this.#seen.isIdle;
  }

  #noteListeners(): void {
    const snapshot = this.#look();
    const listeners = (endpointsOf(this.#claim, snapshot) ?? [])
      .filter(({ announcement }, at) => at === 0 || announcement === "url")
      .map(({ pids }) => snapshot?.members.filter(({ pid }) => pids.includes(pid)) ?? []);
    // A start time is worked out from two clocks, so it differs a little from one look to the next.
    const pids = listeners.flat().map(({ pid }) => pid).join();
    if (pids === this.#listenerPids) return;
    this.#listenerPids = pids;
    // A reloader's parent may hold a port beside its child, so the newest holder of each port counts.
    const times = listeners.map((holders) => Math.max(0, ...holders.map(startTimeOf)));
    this.#seen.listenerAt = times.length > 0 ? Math.min(...times) : 0;
  }

  #beginVisit(): Visit {
    noteEnd(this.#claim.file);
    const from = Date.now() - CLOCK_LAG_MS;
    const visit = { from, to: Infinity, passed: [], failed: [], hasNotFound: false };
    this.#seen.visits.push(visit);
    return visit;
  }

  /** Many servers compile a page only when it is asked for, and report on the page a moment later. */
  async #endVisit(visit: Visit): Promise<void> {
    visit.to = Date.now() + AFTER_REQUEST_MS;
    await this.#awaitIdle(AFTER_REQUEST_MS);
    if (visit.failed.length > 0 || visit.passed.includes(IN_BROWSER)) visit.to = Date.now();
  }

  #unprovenPaths(): string[] {
    return unprovenEdits(this.#seen).slice(-1000).map(({ path }) => path);
  }

  /** Makes a round of requests. It gives up on an idle server that has logged an error, or needs a restart. */
  async #requestPages(roots: URL[]): Promise<Round> {
    const { paths, deadline } = this.#request;
    const idleFor = idleMeter(this.#claim.file, "members");
    const giveUp = new AbortController();
    const watching = waitUntil(() => {
      const snapshot = this.#look();
      const idleMs = idleFor(snapshot);
      if (idleMs < IDLE_MS) return snapshot?.members.length === 0 || this.#isOverdue();
      const { hasOwnError, unproven } = this.#verdict();
      return hasOwnError || (unproven.length > 0 && idleMs >= PATIENCE_MS);
    }, giveUp.signal).then(() => giveUp.abort());
    const targets = { roots, paths, unproven: this.#unprovenPaths() };
    const round = await withAnyOf(
      [deadline, giveUp.signal],
      (signal) => requestRound(targets, this.#files, this.#notes, signal),
    ).finally(() => giveUp.abort());
    await watching;
    return round;
  }

  async #visitPages(): Promise<void> {
    const seen = this.#seen;
    const roots = announcedUrls(this.#claim);
    this.#notes.hadUrl ||= roots.length > 0;
    if (roots.length === 0) {
      seen.failures = this.#notes.hadUrl ? [noUrlFailure(this.#claim.file, this.#files)] : [];
      return;
    }
    const visit = this.#beginVisit();
    const round = this.round = await this.#requestPages(roots);
    const failed = round.failed.filter(({ isLate }) => !isLate);
    visit.failed = failed.map(({ url }) => url);
    visit.passed = round.answers.filter((it) => !round.failed.includes(it)).map(({ url }) => url);
    visit.hasNotFound = round.answers.some(({ status }) => status === 404);
    seen.served.push(...round.served);
    seen.servedAlone.push(...round.servedAlone);
    await this.#endVisit(visit);
    seen.statuses = round.pages.map(({ status }) => status);
    seen.failures = failed.map((answer) => failureOf(answer, this.#files, this.#claim.file));
    seen.missing = round.pages.filter((it) => it.status === 404 && !failed.includes(it))
      .map(({ url }) => url);
  }

  /** Whether the server may yet load an edit, or finish booting, if we wait. */
  #deservesMoreTime(): boolean {
    const { failures, startedAt, readyAt } = this.#seen;
    const { editedAt } = this.#files;
    const { unproven, hasOwnError } = this.#verdict();
    if (unproven.length > 0) {
      return !unproven.some(({ path }) => isEnvFile(path)) && Date.now() < editedAt + PATIENCE_MS;
    }
    const isBooting = failures.some(({ status }) =>
      isBootStatus(status) || (status === null && this.#seen.listenerAt === 0)
    );
    const bootedFrom = Math.max(editedAt, this.#seen.listenerAt ? readyAt : startedAt);
    return isBooting && !hasOwnError && Date.now() < bootedFrom + BOOT_MS;
  }

  /** The browser is slow, so it does not run if the check has its answer or must restart the server anyway. */
  async #visitInBrowser(): Promise<BrowserRun> {
    const { browser, deadline } = this.#request;
    const { round } = this;
    const unproven = this.#unprovenPaths();
    const servedAsSource = round.sources.filter(({ status }) => status === 200)
      .map(({ path }) => path);
    if (unproven.some((path) => !isPartOfPage(path) && !servedAsSource.includes(path))) {
      return skippedRun("the server may not run the edit");
    }
    if (this.#seen.failures.length > 0 || this.#verdict().hasOwnError) {
      return skippedRun("an error was found before that");
    }
    // The guessed pages go first, since they load the edited scripts that every page would wait for.
    const pages = round.pages.filter(hasScripts).reverse();
    const urls = [...new Set(pages.map(({ finalUrl }) => finalUrl))];
    if (urls.length === 0) return skippedRun("no page has any");
    if (typeof browser !== "string") return browser;
    const visit = this.#beginVisit();
    const targets = { urls, unproven, servedAsSource, suspects: this.#notes.suspects };
    const run = await runInBrowser(browser, targets, this.#files, deadline);
    if (!run.doubt) (run.problems.some(isError) ? visit.failed : visit.passed).push(IN_BROWSER);
    this.#seen.served.push(...run.served);
    this.#seen.servedAlone.push(...run.servedAlone);
    await this.#endVisit(visit);
    return run;
  }

  /** Waits until a server that this check has restarted has finished its start. */
  async awaitRest(): Promise<void> {
    await sleep(AFTER_START_MS);
    await this.#awaitIdle(IDLE_MS);
  }

  /** Looks until more could not change the verdict or the server has had its time, and saves the notes. */
  async conclude(): Promise<Verdict> {
    const seen = this.#seen;
    while (await this.#awaitIdle(IDLE_MS)) {
      const { listenerAt } = seen;
      seen.inBrowser = [];
      await this.#visitPages();
      if (seen.listenerAt !== listenerAt || this.#deservesMoreTime()) continue;
      this.browserRun = await this.#visitInBrowser();
      seen.inBrowser = this.browserRun.problems;
      seen.unloaded = this.browserRun.unloaded;
      // The process that answered must be the one that listens now.
      if (seen.listenerAt === listenerAt) break;
    }
    if (this.round.failed.some(({ isLate }) => isLate) && !this.#verdict().hasOwnError) {
      seen.isIdle = false;
    }
    if (hasLostOutput(this.#claim.file, true)) {
      seen.gaps.push(
        "the disk is or was full, so an error may be missing from the log. Free some space, and run restart",
      );
    }
    if (!this.#files.isWhole) {
      seen.gaps.push(`the project has over ${MOST_FILES} files, so an edit may have been missed`);
    }
    if (this.browserRun.doubt) seen.gaps.push(this.browserRun.doubt);
    const verdict = this.#verdict();
    this.#remember(verdict);
    return verdict;
  }

  #remember({ unproven, standing, startErrors, problems, needsRestart }: Verdict): void {
    const { round } = this;
    const notes = this.#notes;
    const faulty = [
      ...problems.filter(isError).flatMap(({ file }) => file ?? []),
      ...round.sources.filter(hasFailed).map(({ path }) => path),
    ];
    const pages = round.pages.filter(({ status }) => status === 200);
    const doubted = new Set(unproven);
    // The log counts as read only if no part of it was cut off or is still to come.
    if (this.#seen.isIdle && !(needsRestart && this.#seen.isLogCut)) {
      notes.position = this.#position;
      notes.checkedAt = Date.now();
      notes.findings = standing.slice(0, 200);
    }
    Object.assign(notes, {
      edits: this.#files.edits.map((edit) => ({ ...edit, isLoaded: !doubted.has(edit) })),
      sources: this.#files.sources,
      suspects: [...new Set(faulty)].filter(builtin("fs").existsSync).slice(-20),
      startErrors,
      visits: this.#seen.visits.slice(-50),
    });
    for (const { url, body } of pages) notes.phrases[url] = phrasesIn(body);
    saveNotes(this.#claim, notes);
    noteEnd(this.#claim.file);
  }
}
