// What is learnt from a shell line.

import type { Spend } from "./limits.ts";
import type { Field } from "./words.ts";

/** One command, in one of the folders where it may run. */
export interface Run {
  fields: Field[];
  cwd: string | null;
  /** It has input from a pipe or a redirection, from which a wrapper such as `xargs` may add operands. */
  isFed: boolean;
  /** It is a guess, from a line that we could not parse. */
  isGuess: boolean;
}

/** A line's commands, and the words outside them that may name files. */
export interface Reading {
  runs: Run[];
  named: { field: Field; cwd: string | null }[];
  spend: Spend;
}
