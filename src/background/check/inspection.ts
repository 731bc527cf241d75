// Gathers the observations of one check. It decides nothing, but asks the judge what is still in doubt.

import { burstsOf } from "../../problems/bursts.ts";
import { findingsIn } from "../../problems/findings.ts";
import { endsInBar, linesOf } from "../../problems/lines.ts";
import { isError } from "../../problems/problem.ts";
import { progressIn } from "../../problems/progress.ts";
import { startTimeOf } from "../../system/processes/processes.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { waitUntil, withAnyOf } from "../../util/time.ts";
import { logEnd } from "../log/log.ts";
import { logPieces, noteEnd } from "../log/times.ts";
import { idleMeter } from "../observe/idle.ts";
import { endpointsOf, type Observer, observer } from "../observe/look.ts";
import { readyTime } from "../store/record.ts";
import type { Claim } from "../store/store.ts";
import { failureOf } from "./failures.ts";
import { type BrowserRun, runInBrowser } from "./in_browser.ts";
import { IN_BROWSER, judge, type Verdict } from "./judge.ts";
import { type Notes, readNotes, saveNotes } from "./notes.ts";
import type { Observations, Visit } from "./observations.ts";
import { changeTime, type ProjectFiles } from "./project_files.ts";
import { visitAt } from "./proofs.ts";
import { type Answer, hasFailed, request } from "./requests.ts";
import { requestRound, type Round } from "./round.ts";
import { heldIn, phrasesIn, readWatcher } from "./served.ts";
import { fileAt } from "./sources.ts";

/** A server is idle after this long with no output and little processor time. tsc waits 250 ms before it builds. */
const IDLE_MS = 300;
/** The same after a request, for what the server prints once it has answered. */
const AFTER_REQUEST_MS = 100;
/** How long a server may stay silent after an edit, a progress bar or its start, and still go on. */
export const PATIENCE_MS = 2800;
/** The log's times are those of its file, whose clock moves in steps. So a line may seem older than its request. */
const CLOCK_LAG_MS = 20;

/** One check of one server. */
export class Inspection {
  readonly claim: Claim;
  readonly files: ProjectFiles;
  readonly notes: Notes;
  readonly seen: Observations;
  round: Round = { pages: [], guesses: [], scripts: [], sources: [], served: [] };
  /** The answers of that round that make a check fail, or came too late. */
  failed: Answer[] = [];
  readonly #look: Observer;
  #position = -1;
  #buildsUntil = 0;
  #listenerPids = "";

  constructor(claim: Claim, files: ProjectFiles) {
    [this.claim, this.files, this.notes] = [claim, files, readNotes(claim)];
    const { loaded, used, findings, suspects, visits } = this.notes;
    this.seen = {
      ...{ loaded, used, findings, suspects, visits, edits: files.edits },
      ...{ served: [], startLines: [], bursts: [], failures: [], missing: [], inBrowser: [] },
      ...{ listenerAt: 0, askedAt: Infinity, doPagesAnswer: false, isIdle: false },
    };
    this.#look = observer({ ...claim, record: { ...claim.record } });
  }

  #readLog(): void {
    const { claim: { file, record }, seen, notes } = this;
    const end = logEnd(file);
    if (this.#position === end) return;
    this.#position = end;
    const recent = logPieces(file, -1_000_000);
    seen.bursts = [...burstsOf(recent)];
    seen.findings = findingsIn(logPieces(file, notes.position), this.files, notes.findings);
    const editTimes = [this.files.editedAt, ...seen.visits.map(({ editedAt }) => editedAt)].filter(
      Boolean,
    );
    const startEnd = Math.min(readyTime(record) + PATIENCE_MS, ...editTimes);
    seen.startLines = [
      ...linesOf(
        logPieces(file, 0, 100_000).filter(({ time }) =>
          (time ?? 0) < startEnd && !visitAt(seen.visits, time ?? 0)
        ),
      ),
    ]
      .map(({ text }) => text.slice(0, 500));
    const lines = seen.bursts.flat().filter(({ text }) => text).map((it) => ({
      ...it,
      text: it.text.slice(0, 500),
    }));
    const kinds = new Map(lines.flatMap(({ text, source }) => {
      const kind = progressIn(text)?.kind;
      return kind && kind !== "working" ? [[source, kind] as const] : [];
    }));
    // A progress bar has a percentage, or leaves its line open.
    const { text = "", time = 0 } = lines.at(-1) ?? {};
    const isWorking = progressIn(text)?.kind === "working" || /\d ?%(?![\dA-F]{2})/.test(text) ||
      endsInBar(recent.at(-1)?.text ?? "");
    this.#buildsUntil = [...kinds.values()].includes("started")
      ? Infinity
      : isWorking
      ? (time ?? 0) + PATIENCE_MS
      : 0;
  }

  /** What the observations mean now. */
  verdict(): Verdict {
    this.#readLog();
    return judge(this.seen);
  }

  /** Waits until the server has been idle for this long, and is in no build. False if the deadline comes first. */
  async awaitIdle(deadline: AbortSignal, idleMs = IDLE_MS): Promise<boolean> {
    const idleFor = idleMeter(this.claim.file, "members");
    this.seen.isIdle = await waitUntil(
      () => idleFor(this.#look()) >= idleMs && (this.#readLog(), Date.now() >= this.#buildsUntil),
      deadline,
    );
    const snapshot = this.#look();
    const listening = endpointsOf(this.claim, snapshot)?.flatMap(({ pids }) => pids) ?? [];
    const listeners = snapshot?.members.filter(({ pid }) => listening.includes(pid)) ?? [];
    // A start time is worked out from two clocks, so it differs a little from one look to the next.
    const pids = listeners.map(({ pid }) => pid).join();
    if (pids !== this.#listenerPids) {
      this.seen.listenerAt = Math.max(0, ...listeners.map(startTimeOf));
    }
    this.#listenerPids = pids;
    return this.seen.isIdle;
  }

  /** The files that an answer could give proof for. */
  #unproven(): string[] {
    const { proofs, unproven } = this.verdict();
    const ignored = this.seen.edits.filter((edit) => edit.kind === "ignored" && !proofs.has(edit));
    return [...ignored, ...unproven].slice(-1000).map(({ path }) => path);
  }

  #beginVisit(isBrowser: boolean): Visit {
    noteEnd(this.claim.file);
    const from = Date.now() - CLOCK_LAG_MS;
    const visit = {
      from,
      to: Infinity,
      editedAt: this.files.edits.filter(({ kind }) => kind !== "ignored").at(-1)?.time ?? 0,
      isBrowser,
      passed: [],
      failed: [],
    };
    this.seen.visits.push(visit);
    return visit;
  }

  /** Many servers compile a page only when it is asked for, and report on it a moment later. */
  async #endVisit(
    visit: Visit,
    served: string[],
    loaded: string[],
    deadline: AbortSignal,
  ): Promise<void> {
    const { seen, files } = this;
    visit.to = Date.now() + AFTER_REQUEST_MS;
    await this.awaitIdle(deadline, AFTER_REQUEST_MS);
    if (visit.isBrowser || visit.failed.length > 0) visit.to = Date.now();
    seen.served.push(...served);
    seen.used = [
      ...new Set([...seen.used, ...served, ...loaded.flatMap((url) => fileAt(url, files) ?? [])]),
    ];
    // A file that changes whenever we ask is one that the server writes itself.
    const ownWrites = seen.edits.filter(({ path, time }) =>
      visitAt(seen.visits, time) && visitAt([visit], changeTime(path)) && time < visit.from
    );
    seen.served.push(...ownWrites.map(({ path }) => path));
  }

  /** Makes a round of requests. It gives up on an idle server that has shown an error, or has not loaded an edit. */
  async request(
    urls: URL[],
    roots: URL[],
    arePagesNamed: boolean,
    deadline: AbortSignal,
  ): Promise<void> {
    const { seen, files, claim } = this;
    seen.askedAt = Date.now() - CLOCK_LAG_MS;
    if (urls.length === 0) return;
    const [targets, giveUp] = [{ urls, roots, unproven: this.#unproven() }, new AbortController()];
    const [visit, idleFor] = [this.#beginVisit(false), idleMeter(claim.file, "members")];
    const watching = waitUntil(() => {
      const snapshot = this.#look();
      const idleMs = idleFor(snapshot);
      if (idleMs < IDLE_MS) return snapshot?.members.length === 0;
      const { hasOwnError, unproven } = this.verdict();
      return hasOwnError || (unproven.length > 0 && idleMs >= PATIENCE_MS);
    }, giveUp.signal).then(() => giveUp.abort());
    const { pages, guesses, scripts, sources, served } = this.round = await withAnyOf(
      [deadline, giveUp.signal],
      (signal) => requestRound(targets, files, this.notes, signal),
    ).finally(() => giveUp.abort());
    await watching;
    const all = [...pages, ...guesses, ...scripts, ...sources];
    const needed = [...arePagesNamed ? pages : [], ...scripts];
    this.failed = all.filter((it) => hasFailed(it) || (it.status === 404 && needed.includes(it)));
    visit.failed = this.failed.filter(({ isLate }) => !isLate).map(({ url }) => url);
    visit.passed = all.filter((it) => !this.failed.includes(it)).map(({ url }) => url);
    await this.#endVisit(
      visit,
      served,
      [...pages, ...scripts].map(({ finalUrl }) => finalUrl),
      deadline,
    );
    seen.doPagesAnswer = this.failed.length === 0;
    seen.failures = this.failed.filter(({ isLate }) => !isLate).map((it) =>
      failureOf(it, files, claim.file)
    );
    seen.missing = [...arePagesNamed ? [] : pages, ...guesses].filter(({ status }) =>
      status === 404
    )
      .map((page) => ({ url: page.url, isGuess: guesses.includes(page) }));
  }

  /** Loads these pages in the browser. */
  async browse(program: string, urls: string[], deadline: AbortSignal): Promise<BrowserRun> {
    const unproven = this.#unproven();
    const wasRead = readWatcher(unproven);
    const visit = this.#beginVisit(true);
    const run = await runInBrowser(program, urls, this.files, deadline);
    this.seen.inBrowser = run.problems;
    if (!run.doubt) (run.problems.some(isError) ? visit.failed : visit.passed).push(IN_BROWSER);
    // For each visitor Streamlit runs its main file anew. It reads the modules too, but only to watch them.
    const served = unproven.filter(wasRead).filter((path) =>
      !path.endsWith(".py") || this.claim.record.command.some((word) => path.endsWith(`/${word}`))
    );
    const left = unproven.filter((path) => !served.includes(path));
    const own = run.loaded.filter((url) =>
      left.includes(fileAt(url, this.files) ?? "") &&
      urls.some((it) => new URL(it).origin === new URL(url).origin)
    );
    const answers = await Promise.all(own.map((url) => request(new URL(url), "script", deadline)));
    served.push(...await heldIn(answers, left, this.files, deadline));
    await this.#endVisit(visit, served, run.loaded, deadline);
    return run;
  }

  /** Saves what the next check needs. The log counts as read only if nothing of it was cut off or still to come. */
  remember({ proofs, unproven, standing, problems }: Verdict, isLogWhole: boolean): void {
    const { seen, notes, round } = this;
    const pages = [...round.pages, ...round.guesses].filter(({ status }) => status === 200);
    const faulty = [
      ...problems.filter(isError).map(({ file }) => file),
      ...round.sources.filter(hasFailed).map(({ path }) => path),
    ]
      .filter((file): file is string => !!file && builtin("fs").existsSync(file));
    const failedPages = round.guesses.some(hasFailed) ? notes.suspects : [];
    saveNotes(this.claim, {
      ...notes,
      ...seen.isIdle && isLogWhole && {
        position: this.#position,
        checkedAt: seen.askedAt,
        findings: standing.slice(0, 200).map(({ visit: _, ...finding }) => finding),
      },
      loaded: Object.fromEntries([...proofs.keys()].map(({ path, time }) => [path, time])),
      used: [...new Set([...seen.used, ...faulty])].slice(-1000),
      suspects: [...new Set([...failedPages, ...unproven.map(({ path }) => path), ...faulty])]
        .slice(-20),
      visits: seen.visits.slice(-50),
      phrases: {
        ...notes.phrases,
        ...Object.fromEntries(pages.map(({ url, body }) => [url, phrasesIn(body)])),
      },
    });
    noteEnd(this.claim.file);
  }
}
