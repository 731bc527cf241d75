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

/** The words that braces make of these items. A string is a part of a pattern, and any other item is kept whole. */
export function expandBracesIn<Item>(
  items: readonly (string | Item)[],
  spend: Spend,
): (string | Item)[][] {
  type Word = (string | Item)[];
  /** For each open brace, what came before it and the alternatives that it has so far. */
  const open: { before: Word[]; alternatives: Word[][] }[] = [];
  let words: Word[] = [[]];
  function append(starts: Word[], endings: Word[]): void {
    words = starts.flatMap((start) =>
      endings.map((ending) => {
        // With one ending we add to the word in place, or a long word would be copied at each step.
        const word = endings.length === 1 ? start : [...start];
        spend(1 + ending.length + (word === start ? 0 : start.length));
        for (const item of ending) word.push(item);
        return word;
      })
    );
  }
  function insideOf(word: Word): Word[] {
    const [only, more] = word;
    const values = typeof only === "string" && more === undefined && sequence(only, spend);
    return values ? values.map((value) => [value]) : [["{", ...word, "}"]];
  }
  const tokens = items.flatMap((item): Word =>
    typeof item === "string" ? item.match(/\\[^]|[^{},\\]+|[^]/g) ?? [] : [item]
  );
  for (const token of tokens) {
    const brace = open.at(-1);
    if (token === "{") {
      open.push({ before: words, alternatives: [] });
      words = [[]];
    } else if (brace && token === ",") {
      brace.alternatives.push(words);
      words = [[]];
    } else if (brace && token === "}") {
      const { before, alternatives } = open.pop() ?? brace;
      append(
        before,
        alternatives.length > 0 ? [...alternatives, words].flat() : words.flatMap(insideOf),
      );
    } else append(words, [[token]]);
  }
  // A brace that is never closed is text.
  for (const { before, alternatives } of open.reverse()) {
    const start = ["{", ...alternatives.flat().flatMap((word) => [...word, ","])];
    append(before, words.map((word) => [...start, ...word]));
  }
  return words;
}

/** The words that a pattern's braces make of it. */
export function expandBraces(pattern: string, spend: Spend): string[] {
  return expandBracesIn([pattern], spend).map((word) => word.join(""));
}
