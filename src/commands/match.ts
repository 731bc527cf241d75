// Picks the commands that a guard asks for, and describes them.

import { folderBehind } from "./folders.ts";
import { type Spend, textBudget } from "./limits.ts";
import type { LineContents, Run } from "./line.ts";
import { unwrapped } from "./programs.ts";
import { onlyPrints, programsEnd, segmentsOf } from "./scripts.ts";
import { type Field, pathFrom, programIn } from "./field.ts";

/** One command that a line would run. */
export interface Command {
  /** The program's name, without its folder. */
  program: string;
  /** Everything after the program, without quotes. What cannot be expanded is as it was written. */
  args: string[];
  /** The options before any `--`, without their values. `-rf` is `-r` and `-f`. */
  flags: string[];
  /** The folder in which it runs, or null if that cannot be known. */
  cwd: string | null;
  /** Each operand as an absolute path, or null where that cannot be known. */
  paths: (string | null)[];
}

/** A command, with the words that it was made from. */
export interface Match {
  command: Command;
  run: Run;
  /** The words before the program, such as `sudo`. */
  wrapper: Field[];
  /** The program and its arguments. */
  fields: Field[];
  /** The word for each of `paths`. */
  operands: Field[];
}

function flagsIn(word: string, isGuess: boolean): string[] {
  if (word.startsWith("--")) return word.split("=", 1);
  const letters = [.../^-(\w*)/.exec(word)?.[1] ?? ""].map((letter) => `-${letter}`);
  // PowerShell's options are words, in any letter case.
  return isGuess ? [...new Set([word, ...letters, word.slice(0, 2).toLowerCase()])] : letters;
}

function describe(
  run: Run,
  wrapper: Field[],
  fields: Field[],
  program: string,
  subcommands: Field[] = [],
): Match {
  const args = fields.slice(1);
  const end = args.findIndex(({ text }) => text === "--");
  const isFlag = ({ text }: Field, at: number): boolean =>
    (end < 0 || at < end) && /^-./.test(text);
  const cwd = folderBehind(wrapper, run.cwd);
  const operands = args.filter((arg, at) =>
    !isFlag(arg, at) && at !== end && !subcommands.includes(arg)
  );
  const paths = operands
    // `find` and `xargs` put names in the place of `{}`.
    .map(({ text, isKnown }) =>
      isKnown && text && !text.includes("{}") ? pathFrom(cwd, text) : null
    );
  const mayHaveMore = run.isFed && (wrapper.length > 0 || run.isGuess);
  if (mayHaveMore && !paths.includes(null)) paths.push(null);
  const flags = args.filter(isFlag).flatMap(({ text }) => flagsIn(text, run.isGuess));
  return {
    command: { program, args: args.map(({ text }) => text), flags, cwd, paths },
    run,
    wrapper,
    fields,
    operands,
  };
}

/** The words that are these subcommands, if only options and their values come before each. */
function subcommandsAt(
  segment: Field[],
  from: number,
  wanted: string[],
  spend: Spend,
): Field[] | undefined {
  const found: Field[] = [];
  let mayBeValue = false;
  for (let at = from; found.length < wanted.length; at++) {
    const field = segment[at];
    if (!field) return undefined;
    spend(1);
    const isOption = /^[-+]/.test(field.text);
    if (field.text === wanted[found.length]) found.push(field);
    else if (!isOption && !mayBeValue && field.isKnown) return undefined;
    mayBeValue = isOption && !field.text.includes("=");
  }
  return found;
}

function matchesIn(run: Run, [program = "", ...wanted]: string[], spend: Spend): Match[] {
  const name = program.toLowerCase();
  const segments = run.isGuess || onlyPrints(run.fields[0]) ? [run.fields] : segmentsOf(run.fields);
  return segments.flatMap((segment) => {
    // Text that may be prose counts only where it starts as a command does.
    const ownAt = run.isDoubtful ? segment.length - unwrapped(segment).length : Infinity;
    const end = Math.min(ownAt + 1, run.isGuess ? segment.length : programsEnd(segment));
    for (const [at, field] of segment.slice(0, end).entries()) {
      // macOS and Windows find a program in any letter case.
      const isNamed = programIn(field).toLowerCase() === name &&
        (at === 0 || !/\s/.test(field.text));
      // `$GIT push` and `$(which rm)` may be the program too.
      const mayBe = at === 0 && !field.isKnown &&
        (wanted.length > 0 || field.text.toLowerCase().split(/[^\w-]+|:-/).includes(name));
      const subcommands = (isNamed || mayBe) && subcommandsAt(segment, at + 1, wanted, spend);
      if (subcommands) {
        return describe(run, segment.slice(0, at), segment.slice(at), program, subcommands);
      }
    }
    return [];
  });
}

/** The commands of a line that start with these words, or all of them. */
export function matchesOf(line: LineContents | undefined, words: string | undefined): Match[] {
  const wanted = typeof words === "string" ? words.match(/\S+/g) : null;
  if (words !== undefined && !wanted) {
    throw new TypeError('the words must be a program and its subcommands, such as "git push"');
  }
  const spend = textBudget();
  return line?.runs.flatMap((run) =>
    wanted
      ? matchesIn(run, wanted, spend)
      : run.fields.slice(0, run.isDoubtful ? 0 : 1).map((first) =>
        describe(run, [], run.fields, programIn(first))
      )
  ) ?? [];
}
