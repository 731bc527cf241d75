// What is learnt from a shell line.

import type { Traits } from "../programs/table.ts";
import type { Field } from "./field.ts";
import type { Spend } from "./limits.ts";
import type { Place } from "./states.ts";

/** Joins the commands on the two sides of a `|`. Output that goes to a file or a variable has no readers. */
export interface Pipe {
  writers: Run[];
  readers: Run[];
}

/** How the parts of the line around a command bear on it. */
export interface Surroundings {
  /** It is in quoted text that a program which we do not know may run, or may only print. */
  isDoubtful?: boolean | undefined;
  /** The words, such as `docker exec web`, that run it in a container or on another machine. */
  elsewhere?: { place: NonNullable<Traits["runsIn"]>; wrapper: readonly Field[] } | undefined;
  /** The pipe that it reads. */
  from?: Pipe | undefined;
  /** Where its output goes. With none, the model sees the output. */
  to?: Pipe | undefined;
}

/** One command, with one of the folders and the values that it may have. */
export interface Run extends Place, Surroundings {
  fields: Field[];
  /** The texts that it is fed, as far as the line has them. */
  input?: readonly string[];
  /** It has input that we cannot follow, from which a wrapper such as `xargs` may add operands. */
  isFed: boolean;
  /** It is a guess, from a line that we could not parse. */
  isGuess?: boolean;
  /** `xargs` or a pipe gives it what a search through a whole folder has found. */
  isFound?: boolean | undefined;
}

/** A word outside any command's arguments that may name a file. */
export interface NamedWord {
  field: Field;
  cwd: string | null;
  /** A redirection reads or writes the file, and an assignment only names it. */
  use: "named" | "read" | "written";
}

/** A script that is still to be read, in its own language. */
export interface Script extends Place, Surroundings {
  text: string;
  language: NonNullable<Traits["shell"]>;
  /** How many scripts it is inside. The call's own line has 0. */
  depth: number;
}

/** A line's commands, and the other words that may name files. */
export interface LineContents {
  runs: Run[];
  named: NamedWord[];
  /** The line itself, and each script in another language that has been found in it. */
  scripts: Script[];
  spend: Spend;
}

/** A pipe that nothing has joined yet. */
export function newPipe(): Pipe {
  return { writers: [], readers: [] };
}

/** Adds a command to a line's contents, and to its pipes. */
export function addRun({ runs }: LineContents, run: Run): void {
  runs.push(run);
  run.from?.readers.push(run);
  run.to?.writers.push(run);
}
