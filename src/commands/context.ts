// What the walk over a line carries from one part of it to the next.

import type { Assignment } from "unbash";
import type { State } from "./states.ts";
import type { Listing } from "./streams.ts";

/** What a part of the line inherits from the parts around it. */
export interface Context {
  /** The text that positions refer to, and where that starts in the whole line, if it is there as it is. */
  source: string;
  offset: number | undefined;
  depth: number;
  /** How often the loops around it go through it. */
  rounds: number;
  /** If there is input, how much had been printed before it began. */
  inputAt?: number | undefined;
  listing?: Listing | undefined;
  isDoubtful?: boolean | undefined;
  isElsewhere?: boolean | undefined;
  /** The states in which its shell exits, and the scripts that it then runs. */
  shell?: { exits: State[]; traps: ((states: State[]) => void)[] };
  /** The states in which a round of the loops around it is cut short. */
  breaks?: State[];
  /** The states in which its function returns, and the variables that end with that. */
  call?: { returns: State[]; locals: string[] };
}

/** Text that is printed or given as input, which a shell may then run. */
export interface Text {
  text: string;
  offset: number | undefined;
}

/** What reaches a command beside its arguments. */
export interface Feed {
  input(): Text[];
  /** What the substitutions in its words print. */
  substituted: Text[];
  /** The assignments before it, which hold only while it runs. */
  prefix: Assignment[];
}
