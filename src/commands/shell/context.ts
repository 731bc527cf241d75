// What the walk over a line carries from one part of it to the next.

import type { Assignment } from "unbash";
import type { Surroundings } from "./line.ts";
import type { State } from "./states.ts";
import type { Listing } from "../programs/streams.ts";

/** What a part of the line inherits from the parts around it. */
export interface Context extends Surroundings {
  /** The script that the parser's positions refer to. */
  source: string;
  /** Where that script starts in the call's line. Undefined if the line has it only in another form, as with escapes. */
  offset: number | undefined;
  depth: number;
  /** How many rounds the loops around this part make in all. */
  rounds: number;
  /** Set if this part has input. Its input is the notebook's printed texts from this index on. */
  inputAt?: number | undefined;
  listing?: Listing | undefined;
  /** The states in which its shell exits, and the scripts that it then runs. */
  shell?: { exits: State[]; traps: ((states: State[]) => void)[] };
  /** The states in which a round of the loops around it is cut short. */
  breaks?: State[];
  /** The states in which its function returns, and that function's local variables. */
  call?: { returns: State[]; locals: string[] };
}

/** Text that is printed or given as input, which a shell may then run. */
export interface Text {
  text: string;
  offset: number | undefined;
}

/** What reaches a command beside its arguments. */
export interface Feed {
  /** Takes its input out of the notebook, since a shell that runs the text uses it up. */
  input(): Text[];
  /** What the substitutions in its words print. */
  substituted: Text[];
  /** The assignments before it, which hold only while it runs. */
  prefix: Assignment[];
}
