// What is learnt from a shell line.

import type { Spend } from "./limits.ts";
import type { Field } from "./field.ts";

/** One command, with one of the folders and the values that it may have. */
export interface Run {
  fields: Field[];
  cwd: string | null;
  /** It has input that we cannot follow, from which a wrapper such as `xargs` may add operands. */
  isFed: boolean;
  /** It is a guess, from a line that we could not parse. */
  isGuess: boolean;
  /** It is in quoted text that a program which we do not know may run, or may only print. */
  isDoubtful?: boolean | undefined;
  /** It runs in a container or on another machine. */
  isElsewhere?: boolean | undefined;
  /** `xargs` gives it what `find` has found. */
  isFound?: boolean | undefined;
}

/** A word outside any command's arguments that may name a file. */
export interface NamedWord {
  field: Field;
  cwd: string | null;
  /** The file is opened, as by a redirection, and not only named, as by an assignment. */
  isOpened: boolean;
}

/** A line's commands, and the other words that may name files. */
export interface LineContents {
  runs: Run[];
  named: NamedWord[];
  spend: Spend;
}
