// Picks the commands that a guard asks for, and describes them.

import { placeAfter } from "./shell/folders.ts";
import { type Spend, textBudget } from "./shell/limits.ts";
import type { LineContents, Run } from "./shell/line.ts";
import { unwrapped } from "./programs/wrappers.ts";
import { nameOf, onlyPrints } from "./programs/table.ts";
import type { Place } from "./shell/states.ts";
import { programsEnd, segmentsOf } from "./programs/scripts.ts";
import { type Field, pathFrom, plainField, programIn } from "./shell/field.ts";

/** One command that a line would run. */
export interface Command {
  /** The program's name, without its folder. */
  program: string;
  /** Everything after the program, without quotes. What cannot be expanded is as it was written. */
  args: string[];
  /** The options before any `--`, without their values. `-rf` is `-r` and `-f`. */
  flags: string[];
  /** The folder in which the command runs, or null if the folder cannot be known. */
  cwd: string | null;
  /** Each operand as an absolute path, or null where the path cannot be known. */
  paths: (string | null)[];
  /** The text that it is fed by a here-document or by a pipe from `echo`. It is left out if the line has none. */
  input?: string;
}

/** A command, with the words that it was made from. */
export interface Match {
  command: Command;
  run: Run;
  /** The words before the program, such as `sudo`. */
  wrapper: Field[];
  /** The program and its arguments. */
  fields: Field[];
  /** Where it runs, after what its wrapper changes. */
  place: Place;
}

/** Says whether a word, or one of the names in it, is a program that is wanted. */
export type ProgramTest = (field: Field) => boolean;

function flagsIn({ text, isForWindows }: Field): string[] {
  if (text.startsWith("--")) return text.split("=", 1);
  // PowerShell's options are words, in any letter case, and their first letter is often enough.
  if (isForWindows && /^-([A-Z][a-z]|\w{5})/.test(text)) {
    return [text, text.slice(0, 2).toLowerCase()];
  }
  return [.../^-(\w*)/.exec(text)?.[1] ?? ""].map((letter) => `-${letter}`);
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
  const place = placeAfter(wrapper, run);
  const cwd = place.isVague ? null : place.cwd;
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
  const flags = args.filter(isFlag).flatMap(flagsIn);
  const command: Command = { program, args: args.map(({ text }) => text), flags, cwd, paths };
  if (run.input?.length) command.input = run.input.join("\n");
  return { command, run, wrapper, fields, place };
}

/** The words that are these subcommands, if only options and their values come before each. */
function subcommandsAt(
  segment: Field[],
  from: number,
  wanted: (string | undefined)[],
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

/** The commands of one run that have a wanted program and these subcommands. `program` is the name to report. */
export function matchesIn(
  run: Run,
  isProgram: ProgramTest,
  [program, ...wanted]: (string | undefined)[],
  spend: Spend,
): Match[] {
  const segments = run.isGuess || onlyPrints(run.fields[0]) ? [run.fields] : segmentsOf(run.fields);
  return segments.flatMap((segment) => {
    // In text that may be prose, only the first word can be a program.
    const ownAt = run.isDoubtful ? segment.length - unwrapped(segment).length : Infinity;
    const end = Math.min(ownAt + 1, run.isGuess ? segment.length : programsEnd(segment));
    for (const [at, field] of segment.slice(0, end).entries()) {
      const isNamed = (at === 0 || !/\s/.test(field.text)) && isProgram(field);
      // `$GIT push` and `$(which rm)` may be the program too.
      const meant = at === 0 && !field.isKnown &&
        (field.text.split(/[^\w-]+|:-/, 20).map((word) => plainField(word)).find(isProgram) ??
          (wanted.length > 0 && field));
      const subcommands = (isNamed || meant) && subcommandsAt(segment, at + 1, wanted, spend);
      if (!subcommands) continue;
      const own = { ...field, ...meant && { text: meant.text } };
      const fields = [isNamed ? field : own, ...segment.slice(at + 1)];
      return describe(run, segment.slice(0, at), fields, program ?? nameOf(own), subcommands);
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
  // macOS and Windows find a program in any letter case.
  const isProgram: ProgramTest = (field) =>
    programIn(field).toLowerCase() === wanted?.[0]?.toLowerCase();
  return line?.runs.flatMap((run) =>
    wanted
      ? matchesIn(run, isProgram, wanted, spend)
      : run.fields.slice(0, run.isDoubtful ? 0 : 1).map((first) =>
        describe(run, [], run.fields, programIn(first))
      )
  ) ?? [];
}
