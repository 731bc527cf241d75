// A pattern is a word in which a backslash marks what was quoted, so that it is no brace or wildcard.

import type { Spend } from "./limits.ts";

/** The pattern that means just this text. */
export function patternOf(text: string): string {
  return text.replace(/[\\{},*?[\]()~]/g, "\\$&");
}

/** A pattern's text, with its wildcards as they were written. */
export function textOf(pattern: string): string {
  return pattern.replace(/\\([^])/g, "$1");
}

/** What `1..3` or `a..c` stands for between braces. */
function sequence(text: string, spend: Spend): string[] | undefined {
  const [, from = "", to = "", by = "1"] =
    /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i.exec(text) ?? [];
  const isNumber = /\d/.test(from);
  if (!from || isNumber !== /\d/.test(to)) return undefined;
  const [first = 0, last = 0] = [from, to].map((end) => isNumber ? Number(end) : end.charCodeAt(0));
  const step = (Number(by) || 1) * (last < first ? -1 : 1);
  const length = Math.floor((last - first) / step) + 1;
  const width = /(^| )0\d/.test(`${from} ${to}`) ? Math.max(from.length, to.length) : 0;
  spend(length * 10 || Infinity);
  return Array.from({ length }, (_, at) => first + at * step).map((value) =>
    isNumber ? String(value).padStart(width, "0") : patternOf(String.fromCharCode(value))
  );
}

/** The words that a pattern's braces make of it. */
export function expandBraces(pattern: string, spend: Spend): string[] {
  /** For each open brace, what came before it and the alternatives that it has so far. */
  const open: { before: string[]; alternatives: string[][] }[] = [];
  let words = [""];
  function append(starts: string[], endings: string[]): void {
    spend(starts.length * endings.length);
    words = starts.flatMap((start) => endings.map((ending) => start + ending));
  }
  for (const [token] of pattern.matchAll(/\\[^]|[^{},\\]+|[^]/g)) {
    const brace = open.at(-1);
    if (token === "{") {
      open.push({ before: words, alternatives: [] });
      words = [""];
    } else if (brace && token === ",") {
      brace.alternatives.push(words);
      words = [""];
    } else if (brace && token === "}") {
      const { before, alternatives } = open.pop() ?? brace;
      const inside = alternatives.length > 0
        ? [...alternatives, words].flat()
        : words.flatMap((word) => sequence(word, spend) ?? `{${word}}`);
      append(before, inside);
    } else append(words, [token]);
  }
  // A brace that is never closed is text.
  for (const { before, alternatives } of open.reverse()) {
    append(before, words.map((word) => `{${[...alternatives, word].join()}`));
  }
  return words;
}
