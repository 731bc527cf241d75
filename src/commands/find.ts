// Reads the arguments of `find`.

import { type Field, joined, plainField } from "./field.ts";
import { textOf } from "./patterns.ts";

const RUNS = /^-(exec|ok)(dir)?$/;
const BY_NAME = /^-i?(name|path|wholename)$/;
/** These pick some files, but do not say what those are called. */
const BY_OTHER =
  /^-(i?regex|[acm](time|min|newer)|newer\w*|empty|size|user|group|perm|lname|xtype|inum|samefile)$/;

/** What a `find` does. */
export interface Search {
  /** A path for each kind of thing that it may find: a start with a name, or with `*` for everything. */
  found: Field[];
  /** The commands that it runs on those. */
  commands: Field[][];
  deletes: boolean;
}

/** Reads the arguments that follow `find`. */
export function searchOf(args: readonly Field[]): Search {
  const words = args.filter(({ text }, at) => at > 1 || !/^-[HLPEx]$/.test(text));
  const end = words.findIndex(({ text }) => /^(-.|[(!]$)/.test(text));
  const starts = end < 0 ? words : words.slice(0, end);
  const [commands, names]: [Field[][], Field[]] = [[], []];
  let [isNarrowed, command, deletes]: [boolean, Field[] | undefined, boolean] = [
    false,
    undefined,
    false,
  ];
  /** The tests since the last `-o` outside brackets, and whether each open bracket is negated. */
  const [brackets, textAt]: [boolean[], (at: number) => string] = [
    [],
    (at) => words[at]?.text ?? "",
  ];
  let branchStart = 0;
  for (let at = starts.length; at < words.length; at++) {
    const [text, field] = [textAt(at), words[at] as Field];
    const isNegated = /^(!|-not)$/.test(textAt(at - 1));
    if (command) {
      if (text === ";" || (text === "+" && textAt(at - 1) === "{}")) command = undefined;
      else command.push(field);
    } else if (RUNS.test(text)) commands.push(command = []);
    else if (text === "(") brackets.push(isNegated);
    else if (text === ")") brackets.pop();
    else if (text === "-delete") deletes = true;
    else if (/^-or?$/.test(text) && brackets.length === 0) {
      // What is pruned is left out of the search.
      if (textAt(at - 1) === "-prune") names.length = branchStart;
      branchStart = names.length;
    } else if (BY_NAME.test(text) && words[at + 1]) {
      const name = words[++at] as Field;
      const pattern = name.text.split("/").filter((part) => part !== "*").at(-1) ?? "*";
      if (!isNegated && !brackets.includes(true)) {
        names.push({ text: textOf(pattern), pattern, isKnown: true });
      }
    } else isNarrowed ||= BY_OTHER.test(text);
  }
  if (names.length === 0) {
    names.push(isNarrowed ? plainField("…") : { text: "*", pattern: "*", isKnown: true });
  }
  const found = (starts.length > 0 ? starts : [plainField(".")])
    .flatMap((start) => names.map((name) => joined([start, name], "/")));
  return { found, commands, deletes };
}
