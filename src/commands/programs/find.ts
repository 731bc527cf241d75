// Reads the arguments of `find`.

import { type Field, joined, plainField } from "../shell/field.ts";
import { textOf } from "../shell/patterns.ts";

/** The actions that run a command on what is found. */
export const RUNS: RegExp = /^-(exec|ok)(dir)?$/;
const BY_NAME = /^-i?(name|path|wholename)$/;
/** These tests pick files by an attribute and not by name, so they pick the files in `.git` too. */
const BY_ATTRIBUTE = /^-([acm](time|min|newer)|newer\w*|size|user|group|perm)$/;
/** These tests pick only a few files, but do not say what the files are called. */
const BY_OTHER = /^-(i?regex|empty|lname|xtype|inum|samefile)$/;

/** Stands for some of the names in a folder. */
export const SOME_NAMES: Field = plainField("…");
/** Stands for all of them. */
export const ALL_NAMES: Field = { text: "*", pattern: "*", isKnown: true };

/** What a `find` does. */
export interface Search {
  /** The folders that it starts from. */
  starts: Field[];
  /** A path for each kind of thing that it may find: a start with a name, or with `*` for everything. */
  found: Field[];
  /** Nothing keeps it from finding the files in a folder such as `.git`. */
  entersHidden: boolean;
  /** The commands that it runs on what it finds. */
  commands: Field[][];
  deletes: boolean;
}

/** Reads the arguments that follow `find`. */
export function searchOf(args: readonly Field[]): Search {
  const words = args.filter(({ text }, at) => at > 1 || !/^-[HLPEx]$/.test(text));
  const textAt = (at: number): string => words[at]?.text ?? "";
  const end = words.findIndex(({ text }) => /^(-.|[(!]$)/.test(text));
  const given = end < 0 ? words : words.slice(0, end);
  const commands: Field[][] = [];
  const names: Field[] = [];
  /** Whether each open bracket is negated. */
  const brackets: boolean[] = [];
  let command: Field[] | undefined;
  let deletes = false;
  let isNarrowed = false;
  let sparesHidden = false;
  /** How many names there were at the last `-o` outside brackets. */
  let branchStart = 0;
  for (let at = given.length; at < words.length; at++) {
    const text = textAt(at);
    const isNegated = /^(!|-not)$/.test(textAt(at - 1));
    if (command) {
      if (text === ";" || (text === "+" && textAt(at - 1) === "{}")) command = undefined;
      else command.push(words[at] as Field);
    } else if (RUNS.test(text)) commands.push(command = []);
    else if (text === "(") brackets.push(isNegated);
    else if (text === ")") brackets.pop();
    else if (text === "-delete") deletes = true;
    else if (/^-or?$/.test(text) && brackets.length === 0) {
      // What is pruned is left out of the search.
      if (textAt(at - 1) === "-prune") names.length = branchStart;
      branchStart = names.length;
    } else if (BY_NAME.test(text) && words[at + 1]) {
      const pattern = textAt(++at).split("/").filter((part) => part !== "*").at(-1) ?? "*";
      sparesHidden ||= /^\*?\.(git\*?|\*)$/.test(pattern);
      if (!isNegated && !brackets.includes(true)) {
        names.push({ text: textOf(pattern), pattern, isKnown: true });
      }
    } else {
      isNarrowed ||= BY_ATTRIBUTE.test(text) || BY_OTHER.test(text);
      sparesHidden ||= BY_OTHER.test(text) || (text === "-maxdepth" && textAt(at + 1) === "1");
    }
  }
  const entersHidden = names.length === 0 && !sparesHidden;
  if (names.length === 0) names.push(isNarrowed ? SOME_NAMES : ALL_NAMES);
  const starts = given.length > 0 ? given : [plainField(".")];
  const found = starts.flatMap((start) => names.map((name) => joined([start, name], "/")));
  return { starts, found, entersHidden, commands, deletes };
}
