// Follows one server during a check: what it prints, what it answers, and which edits it has taken.

import { isError } from "../../problems/problem.ts";
import { type Finding, type Reading, readProblems } from "../../problems/standing.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { deadlineIn, sleep, waitUntil, withAnyOf } from "../../util/time.ts";
import { logEnd } from "../log/log.ts";
import { logPieces } from "../log/times.ts";
import { idleMeter } from "../observe/idle.ts";
import { type Observer, observer } from "../observe/look.ts";
import type { Claim } from "../store/store.ts";
import type { Notes } from "./notes.ts";
import type { Edit, ProjectFiles } from "./project_files.ts";
import { lastProcessStart, outputReactions, readTimeOf } from "./reaction.ts";
import { type Answer, hasFailed, request } from "./requests.ts";
import { fileAt, isCompiledFrom, scriptsOf, textOf, urlOfFile } from "./sources.ts";

/** A server is idle after this long with no output and little processor time. tsc waits 250 ms before it builds. */
const IDLE_MS = 300;
/** The same after a request, for what the server prints once it has answered. */
export const AFTER_REQUEST_MS = 100;
/** How long a tool that says it is at work, or refuses connections, may take to go on. */
const WORKING_MS = 2500;
/** The log's times are those of its file, whose clock moves in steps. So a line may seem older than its request. */
const CLOCK_LAG_MS = 20;
const REACTION_BYTES = 1_000_000;
const MOST_SCRIPTS = 40;
const MOST_SOURCES = 40;

/** One set of requests. */
export interface Round {
  startedAt: number;
  pages: Answer[];
  scripts: Answer[];
  /** The files of the project that were asked for directly. */
  sources: { path: string; answer: Answer }[];
}

function digestOf({ status, body }: Answer): string {
  return builtin("crypto").createHash("sha256").update(`${status}${body}`).digest("base64");
}

/** What a check has seen so far. It adds what it learns to the notes. */
export class Inspection {
  readonly claim: Claim;
  readonly files: ProjectFiles;
  readonly notes: Notes;
  /** The changes that the server must show that it has taken, the oldest first. */
  readonly edits: Edit[];
  /** The time of the latest of them, or 0. */
  readonly editedAt: number;
  readonly #look: Observer;
  readonly #wasAskedBefore: boolean;
  readonly #rounds: [from: number, to: number][] = [];
  #reactions = { version: "", bySource: new Map<string, number>() };
  #reading: { version: string; reading: Reading } | undefined;
  #processStartedAt = 0;

  constructor(claim: Claim, files: ProjectFiles, notes: Notes) {
    [this.claim, this.files, this.notes] = [claim, files, notes];
    this.edits = files.edits.filter(({ isHarmless, time }) =>
      !isHarmless && !notes.requestTimes.some(([from, to]) => time >= from && time <= to)
    );
    this.editedAt = this.edits.at(-1)?.time ?? 0;
    this.#wasAskedBefore = notes.requestTimes.length > 0;
    this.#look = observer({ ...claim, record: { ...claim.record } });
  }

  #reactionsBySource(): Map<string, number> {
    const version = `${logEnd(this.claim.file)} ${this.#rounds.at(-1)}`;
    if (this.#reactions.version !== version) {
      const pieces = logPieces(this.claim.file, -REACTION_BYTES);
      this.#reactions = {
        version,
        bySource: outputReactions(pieces, this.edits, this.#rounds, this.#wasAskedBefore),
      };
    }
    return this.#reactions.bySource;
  }

  /** When the server last showed that it was dealing with an edit. */
  reactedAt(): number {
    return Math.max(this.#processStartedAt, ...this.#reactionsBySource().values());
  }

  /** The edits that nothing shows the server to have taken. */
  untaken(): Edit[] {
    const { taken, takenUpTo } = this.notes;
    const upTo = Math.max(takenUpTo, this.reactedAt());
    return this.edits.filter(({ path, time }) => time > upTo && taken[path] !== time);
  }

  /** The time of the latest edit that the server has taken, or 0. */
  takenAt(): number {
    const untaken = new Set(this.untaken());
    return this.edits.filter((edit) => !untaken.has(edit)).at(-1)?.time ?? 0;
  }

  /** Whether the server has taken an edit since it last printed this problem. */
  isPast({ lastAt, source, problem }: Finding, takenAt = this.takenAt()): boolean {
    const [from, to] = this.notes.notRepeated;
    if (lastAt >= from && lastAt < to) return true;
    if (lastAt >= takenAt) return false;
    // Under a runner, one program's rebuild says nothing of another's problem.
    return !source || (this.#reactions.bySource.get(source) ?? 0) >= takenAt ||
      this.edits.some(({ path, time }) => path === problem.file && time > lastAt);
  }

  /** What the log says now. */
  read(): Reading {
    const takenAt = this.takenAt();
    const version = `${logEnd(this.claim.file)} ${takenAt} ${this.notes.notRepeated}`;
    if (this.#reading?.version !== version) {
      const isPast = (finding: Finding): boolean => this.isPast(finding, takenAt);
      const editedAt = this.edits.at(-1)?.time;
      this.#reading = {
        version,
        reading: readProblems(logPieces(this.claim.file), this.files, isPast, editedAt),
      };
    }
    return this.#reading.reading;
  }

  /** Whether the log has an error that no request caused, from after the last edit that was taken. */
  #hasFreshError(): boolean {
    const takenAt = this.takenAt() || Infinity;
    return this.read().findings.some(({ problem, lastAt, isFromRequest }) =>
      isError(problem) && lastAt >= takenAt && !isFromRequest
    );
  }

  /** Whether the log has errors, and all are in files that the last check found at fault. */
  hasOnlyOldErrors(): boolean {
    const errors = this.read().findings.map(({ problem }) => problem).filter(isError);
    return errors.length > 0 &&
      errors.every(({ file }) => this.notes.suspects.includes(file ?? ""));
  }

  #isBuilding(): boolean {
    const { activity, progressAt } = this.read();
    return activity === "started" ||
      (activity === "working" && Date.now() - progressAt < WORKING_MS);
  }

  /** Waits until the server has been idle for this long, and is in no build. False if the deadline comes first. */
  async settle(deadline: AbortSignal, idleMs = IDLE_MS): Promise<boolean> {
    const idleFor = idleMeter(this.claim.file, "members");
    const isIdle = await waitUntil(
      () => idleFor(this.#look()) >= idleMs && !this.#isBuilding(),
      deadline,
    );
    this.#processStartedAt = lastProcessStart(this.claim, this.#look());
    return isIdle;
  }

  /** Waits until the server shows that it has taken every edit. */
  async awaitReaction(deadline: AbortSignal): Promise<void> {
    await waitUntil(() => this.untaken().length === 0, deadline);
  }

  #take(edits: readonly Edit[]): void {
    for (const { path, time } of edits) this.notes.taken[path] = time;
  }

  /** Counts the edits to these files, which a page has loaded, if the server gives them out as they are. */
  async takeLoaded(urls: readonly string[], deadline: AbortSignal): Promise<void> {
    const untaken = this.untaken();
    for (const url of untaken.length > 0 ? urls : []) {
      const edit = untaken.find(({ path }) => path === fileAt(url, this.files));
      const isOwn = edit &&
        this.claim.record.urls.some((own) => new URL(own).origin === new URL(url).origin);
      if (isOwn && (await request(new URL(url), "script", deadline)).body === textOf(edit.path)) {
        this.#take([edit]);
      }
    }
  }

  /** Counts the edits since an answer that has now changed, unless it changes at every request. */
  async #takeChanged(
    answers: Answer[],
    as: "page" | "script",
    edits: Edit[],
    deadline: AbortSignal,
  ): Promise<void> {
    for (const answer of answers.filter(({ status }) => status !== null)) {
      const [before, time = Infinity] = this.notes.answers[answer.url] ?? [];
      const digest = digestOf(answer);
      const since = edits.filter((edit) => edit.time >= time);
      if (before !== digest && since.length > 0) {
        if (digestOf(await request(new URL(answer.url), as, deadline)) === digest) {
          this.#take(since);
        }
      }
      this.notes.answers[answer.url] = [digest, Date.now()];
    }
  }

  async #requestAll(
    urls: readonly URL[],
    startedAt: number,
    deadline: AbortSignal,
  ): Promise<Round> {
    const [untaken, retries] = [this.untaken(), deadlineIn(WORKING_MS)];
    const candidates = untaken.slice(-1000);
    const readTimes = candidates.map(readTimeOf);
    const newlyRead = (): Edit[] =>
      candidates.filter((edit, at) => readTimeOf(edit) !== readTimes[at]);
    const pages: Answer[] = [];
    for (const url of urls) pages.push(await request(url, "page", deadline, retries));
    const scriptUrls = [...new Set(pages.filter((page) => !hasFailed(page)).flatMap(scriptsOf))];
    const scripts = await Promise.all(
      scriptUrls.slice(0, MOST_SCRIPTS).map((url) => request(new URL(url), "script", deadline)),
    );
    // A server that reads a file in order to answer has taken it. That also explains a changed answer,
    // which then says nothing of the other files.
    const read = newlyRead();
    this.#take(read);
    await this.#takeChanged(pages, "page", read.length > 0 ? [] : untaken, deadline);
    await this.#takeChanged(scripts, "script", read.length > 0 ? [] : untaken, deadline);

    const recent = this.edits.filter(({ time }) => time > this.notes.takenUpTo).map(({ path }) =>
      path
    );
    const wanted = [...new Set([...recent, ...this.notes.suspects])].slice(-MOST_SOURCES);
    const sources: Round["sources"] = [];
    for (const path of wanted.filter(builtin("fs").existsSync)) {
      const url = urlOfFile(path, [...scripts, ...pages], this.files);
      if (!url) continue;
      const answer = await request(url, path.endsWith(".html") ? "page" : "script", deadline);
      sources.push({ path, answer });
      const wasRead = newlyRead().some((edit) => edit.path === path);
      // A script that is merely given out may also be the server's own code, so a page must load it.
      const isTaken = answer.body === textOf(path)
        ? !/\.m?js$/.test(path) || scriptUrls.includes(url.href)
        : wasRead || isCompiledFrom(answer, path);
      if (isTaken) this.#take(untaken.filter((edit) => edit.path === path));
    }
    return { startedAt, pages, scripts, sources };
  }

  /** Notes that we have made requests from this time until now. */
  noteRequests(from: number, didFail: boolean): void {
    this.notes.requestTimes = [...this.notes.requestTimes.slice(-100), [from, Date.now(), didFail]];
  }

  /** Requests the pages, their scripts and the edited files. It gives up on them once an idle server has shown an error. */
  async requestRound(urls: readonly URL[], deadline: AbortSignal): Promise<Round> {
    const giveUp = new AbortController();
    const idleFor = idleMeter(this.claim.file, "members");
    const isHopeless = (): boolean => {
      const snapshot = this.#look();
      return snapshot?.members.length === 0 ||
        (idleFor(snapshot) >= IDLE_MS && this.#hasFreshError());
    };
    const watching = waitUntil(() => giveUp.signal.aborted || isHopeless(), giveUp.signal)
      .then(() => giveUp.abort());
    const times: [number, number] = [Date.now() - CLOCK_LAG_MS, Infinity];
    if (urls.length > 0) this.#rounds.push(times);
    try {
      const round = await withAnyOf(
        [deadline, giveUp.signal],
        (signal) => this.#requestAll(urls, times[0], signal),
      );
      if (urls.length === 0) return round;
      await sleep(AFTER_REQUEST_MS);
      times[1] = Date.now();
      this.noteRequests(round.startedAt, [...round.pages, ...round.scripts].some(hasFailed));
      return round;
    } finally {
      giveUp.abort();
      await watching;
    }
  }
}
