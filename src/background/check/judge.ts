// What a check's observations mean, as one pure function.

import { type Finding, withoutEchoes } from "../../problems/findings.ts";
import { isError, type Problem, problemFrom } from "../../problems/problem.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import type { Edit, Observations, Visit } from "./observations.ts";
import { isEnvFile } from "./scan.ts";
import { PLAIN_SCRIPT } from "./sources.ts";

const MOST_NAMED = 10;
/** What a server prints this soon after it is ready is still part of its start. */
const START_MS = 3000;

/** The reason for a server that did not come to rest, or did not answer. */
export const STILL_AT_WORK = "the server was still at work, and a longer --timeout allows more";

/** What the observations show. */
export interface Verdict {
  problems: Problem[];
  /** Why we cannot tell whether the edit works, if we cannot. */
  doubt: string | undefined;
  /** A restart would remove the doubt. */
  needsRestart: boolean;
  /** The edits that the server has not been seen to load. */
  unproven: Edit[];
  /** The log has an error since the latest edit that no request caused, so no better answer can end the error. */
  hasOwnError: boolean;
  /** What the next check needs as its `findings` and `startErrors`. */
  standing: Finding[];
  startErrors: string[];
}

/** Whether an edit is newer than the server's start, and no earlier check saw the server load it. */
export function isNewEdit({ time, isLoaded }: Edit, startedAt: number): boolean {
  return time > startedAt && !isLoaded;
}

/** The edits that the server has not been seen to load. */
export function unprovenEdits(seen: Observations): Edit[] {
  // A server may compile its own code for us too, so a plain script counts only if a page uses it.
  const usable = seen.servedAlone.filter((path) =>
    !(PLAIN_SCRIPT.test(path) && seen.unloaded.includes(path))
  );
  const served = new Set([...seen.served, ...usable]);
  // A reloader's parent, or the server itself, may keep an env file's old values.
  return seen.edits.filter((edit) => isNewEdit(edit, seen.startedAt))
    .filter(({ path, time }) => isEnvFile(path) || (time > seen.listenerAt && !served.has(path)));
}

/** The visit during which a finding was last printed. */
function visitOf({ lastAt }: Finding, { visits }: Observations): Visit | undefined {
  return visits.filter(({ from, to }) => lastAt >= from && lastAt <= to).at(-1);
}

/** The requests that failed as a finding was printed: ours as URLs, or somebody else's as a path. */
function requestsBehind(finding: Finding, seen: Observations): string[] {
  return visitOf(finding, seen)?.failed ??
    (finding.request ? [finding.request] : finding.failedWith ?? []);
}

/** Whether the requests that caused a finding have all succeeded since. */
function hasSucceededSince(finding: Finding, seen: Observations): boolean {
  const requests = requestsBehind(finding, seen);
  return requests.length > 0 && seen.visits.some(({ from, passed }) => {
    const paths = passed.map((url) => url.replace(/^\w+:\/\/[^/]*/, ""));
    return from > finding.lastAt &&
      requests.every((request) => passed.includes(request) || paths.includes(request));
  });
}

/** Whether a finding's file has been edited since, and the server has then compiled that file for us. */
function isRepaired({ problem: { file }, lastAt }: Finding, seen: Observations): boolean {
  return seen.servedAlone.includes(file ?? "") &&
    seen.edits.some(({ path, time }) => path === file && time > lastAt);
}

/** A finding's message without the numbers, which differ from one start to the next. */
function wordsOf({ problem }: Finding): string {
  return problem.message.replace(/\d+/g, "0");
}

/** The errors that the server printed as it started, before any edit, and that name no file of the project. */
function startErrorsIn(seen: Observations): string[] {
  const firstEditAt = seen.edits.find(({ time }) => time > seen.startedAt)?.time ?? Infinity;
  const startEnd = Math.min(seen.readyAt + START_MS, firstEditAt);
  return seen.findings.filter((it) =>
    it.firstAt < startEnd && !it.isInProject && !visitOf(it, seen)
  ).map(wordsOf);
}

/** Whether an error came from somebody else's request, in a file that was not just edited. */
function isStray(finding: Finding, seen: Observations, editedAt: number): boolean {
  // Not every server logs its requests. A stack between two checks with no edit is from a request too.
  const isBetweenChecks = editedAt < seen.checkedAt && finding.lastAt > seen.checkedAt &&
    finding.lastAt < seen.begunAt;
  return !visitOf(finding, seen) && !finding.isInEdit && finding.lastAt >= editedAt &&
    (!!finding.request || (finding.hasStack && isBetweenChecks));
}

/** Whether a finding is a framework's report of a 404. */
function reportsNotFound(finding: Finding, seen: Observations): boolean {
  const visit = visitOf(finding, seen);
  return !finding.isInProject &&
    (!!finding.isNotFound || (!!visit?.hasNotFound && visit.failed.length === 0));
}

/** One fault may show in an answer, in the browser and in the log. It is given once, with its best place. */
function problemsOf(seen: Observations, findings: Finding[]): Problem[] {
  const nearness = ({ isInEdit, isInProject }: Finding): number => +isInEdit + +isInProject;
  const errors = findings.filter(({ problem }) => isError(problem))
    .sort((one, other) => nearness(other) - nearness(one));
  // A template's fault is logged with the code that used the template, and only the page names it.
  const inPage = !errors.some(({ isInEdit }) => isInEdit) &&
    seen.failures.find(({ isInEdit }) => isInEdit);
  const [first] = errors;
  if (first && inPage) {
    const { file, line, column } = inPage.problem;
    errors[0] = { ...first, problem: { ...first.problem, file, line, column } };
  }
  const logged = withoutEchoes([...errors, ...findings.filter((it) => !isError(it.problem))])
    .filter(({ file, line, message }) =>
      !seen.inBrowser.some((it) =>
        it.text.includes(message) || (file && it.file === file && it.line === line)
      )
    );
  const isExplained = !!first && (!!inPage || first.isInProject);
  const answered = seen.failures.filter(({ status, problem }) =>
    status === 404 || (!isExplained && (problem.file || !first))
  );
  const missing = seen.missing.map((url) =>
    problemFrom({ level: "warning", message: `GET ${url} answered 404` })
  );
  const unloaded = seen.unloaded.filter((file) => !seen.served.includes(file)).map((file) =>
    problemFrom({
      level: "warning",
      message: "no page loaded this script in the browser. If a page uses it, check that page",
      file,
    })
  );
  const all = [
    ...answered.map(({ problem }) => problem),
    ...first?.isInEdit ? [...logged, ...seen.inBrowser] : [...seen.inBrowser, ...logged],
    ...missing,
    ...unloaded,
  ];
  return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
}

function namesOf(edits: readonly Edit[], root: string): string {
  const names = edits.slice(-MOST_NAMED).map(({ path }) => builtin("path").relative(root, path));
  const more = edits.length - names.length;
  return `${names.join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}

/** Says whether the server runs every edit, and which problems it has. */
export function judge(seen: Observations): Verdict {
  const editedAt = seen.edits.at(-1)?.time ?? 0;
  const startErrors = seen.startErrors ?? startErrorsIn(seen);
  const isAnswering = seen.statuses.some((status) => status !== null);
  const isHarmless = (finding: Finding): boolean =>
    (isAnswering && !finding.isInProject && startErrors.includes(wordsOf(finding))) ||
    (isAnswering && seen.failures.length === 0 && isStray(finding, seen, editedAt)) ||
    reportsNotFound(finding, seen);
  const findings = seen.findings
    .filter((it) => !hasSucceededSince(it, seen) && !isRepaired(it, seen))
    // The browser reports its console itself, and with a place.
    .filter((it) => !(it.isFromConsole && visitOf(it, seen)))
    .map((it): Finding =>
      isHarmless(it) ? { ...it, problem: { ...it.problem, level: "warning" } } : it
    );
  // A process that has been replaced since it answered us may have run the old code.
  const isOfOldCode = (finding: Finding): boolean =>
    finding.lastAt < editedAt ||
    (editedAt > seen.startedAt && finding.lastAt < seen.listenerAt && !!visitOf(finding, seen));
  const current = findings.filter((it) => !isOfOldCode(it));
  const earlier = findings.filter((it) => isOfOldCode(it) && isError(it.problem));
  const errors = current.filter(({ problem }) => isError(problem));
  const unproven = unprovenEdits(seen);
  const isBroken = seen.inBrowser.some(isError) ||
    seen.failures.some(({ status }) => seen.isIdle || !isBootStatus(status)) ||
    (seen.isIdle && errors.length > 0);

  function reasonToRestart(): string | undefined {
    if (unproven.length > 0) {
      return `nothing shows that the server has loaded the edit to ${namesOf(unproven, seen.root)}`;
    }
    if (isBroken || !seen.isIdle) return undefined;
    if (earlier.length > 0) return "nothing shows that an error from before the edit has ended";
    return seen.isLogCut ? "the log no longer goes back to the latest edit" : undefined;
  }
  const toRestart = reasonToRestart();
  const gap = seen.isIdle
    ? seen.gaps[0]
    : `${STILL_AT_WORK}. If it is stuck, run ${seen.restartLine}`;
  return {
    problems: problemsOf(seen, toRestart ? [...current, ...earlier] : current),
    doubt: toRestart ?? (isBroken ? undefined : gap),
    needsRestart: !!toRestart,
    unproven,
    hasOwnError: errors.some((it) => requestsBehind(it, seen).length === 0),
    standing: [...current, ...earlier].map((it) => ({
      ...it,
      failedWith: visitOf(it, seen)?.failed ?? it.failedWith,
    })),
    startErrors,
  };
}

/** Whether a proxy or a server gives this status while the app behind it boots. */
export function isBootStatus(status: number | null): boolean {
  return status === 502 || status === 503;
}
