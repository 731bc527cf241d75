// Decides which edits the server has loaded. Only a proof that is tied to the edit counts.

import { isRequestLine } from "../../problems/bursts.ts";
import type { Line } from "../../problems/lines.ts";
import { isFrame } from "../../problems/places.ts";
import { progressIn } from "../../problems/progress.ts";
import type { Edit, Observations, Visit } from "./observations.ts";

/** Output that comes this evenly is from a timer. */
const EVEN_MS = 40;

/** A line without its times and counts. */
export function shapeOf(text: string): string {
  return text.slice(0, 500).replace(/0x[\da-f]+|\d[\d.,]*(?: ?[mµn]?s\b)?/g, "0");
}

/** The visit of ours in which something happened. */
export function visitAt(visits: readonly Visit[], time: number): Visit | undefined {
  return visits.filter(({ from, to }) => time >= from && time <= to).at(-1);
}

/**
 * The shapes of the lines that the server prints by itself, or for any request. Such a line has come
 * twice in a time that we know had no edit, or three times by a timer.
 */
function noiseIn({ bursts, visits, edits }: Observations): Set<string> {
  const calmTimes = [...new Map(visits.map(({ editedAt, to }) => [editedAt, to]))].slice(-2);
  const editTimes = [...visits.map(({ editedAt }) => editedAt), edits.at(-1)?.time ?? 0];
  const hasEdit = (from: number, to: number): boolean =>
    editTimes.some((at) => at > from && at <= to);
  const [noise, lastTimes] = [new Set([""]), new Map<string, number[]>()];
  for (const burst of bursts) {
    for (const [shape, time] of new Map(burst.map((it) => [shapeOf(it.text), it.time ?? 0]))) {
      const [first = NaN, second = NaN] = lastTimes.get(shape) ?? [];
      const isTimed = Math.abs(time - 2 * second + first) <= EVEN_MS &&
        !(hasEdit(first, second) && hasEdit(second, time));
      if (isTimed || calmTimes.some(([from, to]) => second >= from && time <= to)) noise.add(shape);
      lastTimes.set(shape, [second, time]);
    }
  }
  return noise;
}

/** Whether a word of this line is the file's path, or the end of it. */
function namesFile(text: string, path: string): boolean {
  const whole = path.replaceAll("\\", "/");
  const name = whole.slice(whole.lastIndexOf("/") + 1);
  return text.includes(name) && text.replaceAll("\\", "/").split(/[\s"'`<>|,=]/).some((word) => {
    const end = word.lastIndexOf(name) + name.length;
    if (!word.includes(name) || /^\.?[\w/-]/.test(word.slice(end))) return false;
    return [word.slice(0, end), word.slice(0, end).replace(/^.*?[([]|^\w\w+:/, "")]
      .map((each) => each.replace(/^(?:\.{0,2}\/|@fs\/)+/, ""))
      .some((each) => each.includes("/") ? whole.endsWith(each) : each === name);
  });
}

/** A line that may be the server's answer to an edit. */
interface Reaction extends Line {
  time: number;
  isFinishedBuild: boolean;
}

/** Lines from our last requests on are left out, since only further requests can show what caused them. */
function reactionsIn(seen: Observations): Reaction[] {
  const [noise, startShapes] = [noiseIn(seen), new Set(seen.startLines.map(shapeOf))];
  return seen.bursts.flatMap((burst) => {
    const isForOthers = burst.some((line) =>
      isRequestLine(line) && !visitAt(seen.visits, line.time ?? 0)
    );
    return burst.flatMap((line) => {
      const [text, time] = [line.text.slice(0, 500), line.time ?? 0];
      if (time >= seen.askedAt || visitAt(seen.visits, time)?.isBrowser) return [];
      const kind = progressIn(text)?.kind;
      if (kind === "passed" || kind === "ended") {
        return { ...line, text, time, isFinishedBuild: true };
      }
      // A stack names the file even if the code that ran is the old one.
      if (kind || isForOthers || isRequestLine(line) || isFrame(text) || noise.has(shapeOf(text))) {
        return [];
      }
      return {
        ...line,
        text,
        time,
        isFinishedBuild: /\p{L}|%/u.test(text) && startShapes.has(shapeOf(text)),
      };
    });
  });
}

/** How an edit was shown to be loaded. With neither key set, an earlier check or an answer showed it. */
export interface Proof {
  /** The process that listens is newer. */
  isRestart: boolean;
  /** The programs that have named the file or finished a build since. */
  sources: string[];
}

/** The edits that the server has loaded. */
export function proofsOf(seen: Observations): Map<Edit, Proof> {
  const [reactions, served] = [reactionsIn(seen), new Set(seen.served)];
  const builtAt = new Map(
    reactions.filter((it) => it.isFinishedBuild).map((it) => [it.source, it.time]),
  );
  const [latest, used] = [reactions.slice(-500), new Set(seen.used)];
  const proofs = new Map<Edit, Proof>();
  for (const edit of seen.edits) {
    const { path, time, kind } = edit;
    const naming = kind === "ignored" && !used.has(path)
      ? []
      : latest.filter((it) => it.time >= time && namesFile(it.text, path));
    const sources = [...builtAt].filter(([, at]) => at >= time).map(([source]) => source)
      .concat(naming.map(({ source }) => source));
    const isRestart = seen.listenerAt >= time;
    if (isRestart || sources.length > 0 || served.has(path) || seen.loaded[path] === time) {
      proofs.set(edit, { isRestart, sources });
    }
  }
  return proofs;
}

/** The edits that need proof. */
export function countingEdits({ edits, used, startLines }: Observations): Edit[] {
  const [usedPaths, startText] = [new Set(used), startLines.join("\n")];
  return edits.filter(({ kind, path }) =>
    kind === "source" || (kind === "ignored" && (usedPaths.has(path) || namesFile(startText, path)))
  );
}
