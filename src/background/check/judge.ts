// What a check's observations mean, as one pure function.

import { type Finding, withoutEchoes } from "../../problems/findings.ts";
import { isError, type Problem, problemFrom } from "../../problems/problem.ts";
import { progressIn } from "../../problems/progress.ts";
import type { Edit, Observations, Visit } from "./observations.ts";
import { countingEdits, type Proof, proofsOf, shapeOf, visitAt } from "./proofs.ts";

/** The entry that stands for a browser's pages in a visit. */
export const IN_BROWSER = "browser";

/** A finding that has not ended, with the visit of ours in which it was last printed. */
export interface Standing extends Finding {
  visit: Visit | undefined;
}

/** What the observations show. */
export interface Verdict {
  /** There is an error that no unproven edit may have repaired. */
  isBroken: boolean;
  /** One of those is in the log, and no failed request caused it. So no answer can end it. */
  hasOwnError: boolean;
  problems: Problem[];
  proofs: Map<Edit, Proof>;
  unproven: Edit[];
  /** The time of the latest of those, or 0. */
  doubtedAt: number;
  standing: Standing[];
  /** The errors among those, as far as they make a check fail. */
  errors: Standing[];
}

function pathOf(url: string): string {
  return url.replace(/^\w+:\/\/[^/]*/, "");
}

/**
 * Vite hands its last error to the next browser that comes, even after a repair, and that browser
 * reports it back. So an error in a file that was at fault before must come a second time.
 */
export function mayBeReplay({ visit, problem }: Standing, { suspects }: Observations): boolean {
  return !!visit?.isBrowser && suspects.includes(problem.file ?? "");
}

/** Whether the request that caused this has since succeeded, or was answered by a process that is gone. */
function isRequestPast(finding: Standing, seen: Observations): boolean {
  const { visit, request, lastAt } = finding;
  const later = seen.visits.filter(({ from }) => from > lastAt);
  const asked = mayBeReplay(finding, seen)
    ? [IN_BROWSER]
    : visit?.failed ?? (request ? [request] : []);
  return asked.length > 0 && (seen.listenerAt > lastAt ||
    later.some(({ passed }) =>
      asked.every((it) => passed.some((url) => url === it || pathOf(url) === it))
    ));
}

/** A line in which a known tool said that its build was over. */
interface BuildReport {
  builder: string;
  source: string;
  time: number;
}

function reportsIn({ bursts }: Observations): BuildReport[] {
  return bursts.flat().flatMap(({ text, source, time }) => {
    const builder = progressIn(text.slice(0, 500))?.builder;
    return builder ? { builder, source, time: time ?? 0 } : [];
  });
}

/** Whether the server has loaded a later edit, and the program that printed this has had its say on that. */
function isEditedAway(
  finding: Standing,
  seen: Observations,
  proofs: Map<Edit, Proof>,
  reports: readonly BuildReport[],
): boolean {
  const { build, source, lastAt, problem, visit, request } = finding;
  if (build) {
    return seen.edits.some(({ time }) => time > build.startedAt) &&
      reports.some((it) =>
        it.time > lastAt && (!source || it.source === source) && it.builder === build.builder
      );
  }
  return [...proofs].some(([{ path, time, kind }, { isRestart, sources }]) => {
    const isSourcesSay = source
      ? sources.includes(source) || (isRestart && finding.hasStack)
      : isRestart || sources.length > 0;
    return time > lastAt &&
      (path === problem.file || (kind === "source" && (isSourcesSay || !!(visit ?? request))));
  });
}

/**
 * While the pages answer, some errors are only warnings. One is a line of the start, or a report of a
 * 404, that names no file of the project. Another came from somebody else's request, in a file that
 * was not just edited.
 */
function isHarmless(
  finding: Standing,
  seen: Observations,
  startShapes: readonly string[],
): boolean {
  const { problem, isInProject, isInEdit, visit, request, hasStack, lastAt } = finding;
  const shape = shapeOf(problem.message);
  const isOfStart = !isInProject && startShapes.some((line) => line.includes(shape));
  // Not every server logs its requests. A stack that comes after a check, with no edit since, is from one too.
  const lastVisit = seen.visits.filter(({ to }) => to < lastAt).at(-1);
  const isAfterCheck = !!lastVisit &&
    lastVisit.editedAt === seen.visits.at(-1)?.editedAt &&
    lastAt < seen.askedAt;
  const isStray = !visit && !isInEdit && (!!request || (hasStack && isAfterCheck));
  return seen.doPagesAnswer && (isOfStart || isStray || (!isInProject && !!finding.isNotFound));
}

/** Whether this failed before that time too. Then code that is older than the edit may be the cause. */
function failedBefore(url: string, time: number, visits: readonly Visit[]): boolean {
  const last = visits.filter(({ to, passed, failed }) =>
    to < time && [...passed, ...failed].includes(url)
  ).at(-1);
  return !!last?.failed.includes(url);
}

/** One fault may show in an answer, in the browser and in the log. It is given once, with its best place. */
function problemsOf(seen: Observations, inLog: Standing[], fresh: Standing[]): Problem[] {
  // A template's fault is logged with the code that used the template, and only the page names it.
  const inPage = !fresh.some(({ isInEdit }) => isInEdit) &&
    seen.failures.find(({ isInEdit }) => isInEdit);
  const { file, line, column } = inPage ? inPage.problem : fresh[0]?.problem ?? {};
  const logged = withoutEchoes(
    [...fresh, ...inLog.filter((it) => !fresh.includes(it))]
      .map((it) =>
        it === fresh[0] ? { ...it, problem: { ...it.problem, file, line, column } as Problem } : it
      ),
  ).filter(({ file, line }) =>
    !file || !seen.inBrowser.some((it) => it.file === file && it.line === line)
  );
  const isExplained = fresh.length > 0 &&
    (!!inPage || fresh.some(({ isInProject }) => isInProject));
  const answered = seen.failures.filter(({ status, problem }) =>
    status === 404 || (!isExplained && (problem.file || fresh.length === 0))
  );
  const missing = seen.missing.filter(({ isGuess }) => !isGuess)
    .map(({ url }) => problemFrom({ level: "warning", message: `GET ${url} answered 404` }));
  const all = [...answered.map(({ problem }) => problem), ...seen.inBrowser, ...logged, ...missing];
  return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
}

/** Says which edits the server has loaded, which problems stand, and whether it is surely broken. */
export function judge(seen: Observations): Verdict {
  const proofs = proofsOf(seen);
  const unproven = countingEdits(seen).filter((edit) => !proofs.has(edit));
  const reports = seen.findings.some(({ build }) => build) ? reportsIn(seen) : [];
  const startShapes = seen.startLines.map(shapeOf);
  const wrongGuesses = seen.missing.filter(({ isGuess }) => isGuess).map(({ url }) => pathOf(url));
  const standing = seen.findings.map((finding) => ({
    ...finding,
    visit: visitAt(seen.visits, finding.lastAt),
  }))
    .filter((it) => !isRequestPast(it, seen) && !isEditedAway(it, seen, proofs, reports))
    .filter((it) =>
      it.isInProject || !it.visit || !wrongGuesses.some((path) => it.problem.text.includes(path))
    );
  const inLog = standing.map((it): Standing =>
    isHarmless(it, seen, startShapes) ? { ...it, problem: { ...it.problem, level: "warning" } } : it
  );
  const errors = inLog.filter(({ problem }) => isError(problem));
  // An error from before an unproven edit shows nothing either way. Nor does one that the old code
  // prints whenever we ask it.
  const doubtedAt = unproven.at(-1)?.time ?? 0;
  const fresh = errors.filter(({ lastAt }) => lastAt >= doubtedAt)
    .sort((one, other) => Number(other.isInProject) - Number(one.isInProject));
  const sure = fresh.filter(({ visit, firstAt }) => !visit || firstAt >= doubtedAt);
  const isNew = (url: string): boolean => !failedBefore(url, doubtedAt, seen.visits);
  const isBroken = seen.failures.some(({ url }) => isNew(url)) ||
    (seen.inBrowser.some(isError) && isNew(IN_BROWSER)) ||
    (seen.isIdle && sure.some(({ visit }) => (visit?.failed ?? []).every(isNew)));
  const hasOwnError = sure.some(({ visit, request }) =>
    visit ? visit.failed.length === 0 : !request
  );
  return {
    isBroken,
    hasOwnError,
    problems: problemsOf(seen, inLog, fresh),
    proofs,
    unproven,
    doubtedAt,
    standing,
    errors,
  };
}
