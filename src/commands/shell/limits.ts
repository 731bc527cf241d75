// Past these limits we throw, so that a guard denies the call instead of seeing only part of it.

import { tooMuch } from "../../util/errors.ts";

/** How deep commands may be nested in one another. */
export const DEEPEST = 50;
/** Braces, functions and `eval` can multiply a line, so the limit is on the text after they are expanded. */
const MOST_CHARACTERS = 5_000_000;
/** A call of a function counts as this much text, or short ones that call each other would take seconds to refuse. */
export const CALL_CHARACTERS = 100;
const MOST_COMPARISONS = 5_000_000;

/** Counts work against a limit, and throws once the limit is passed. */
export type Spend = (amount: number) => void;

function budget(most: number, complaint: string): Spend {
  let spent = 0;
  return (amount) => {
    if ((spent += amount) > most) throw tooMuch(complaint);
  };
}

/** The limit on one line's text. */
export function textBudget(): Spend {
  return budget(MOST_CHARACTERS, `the shell line expands to over ${MOST_CHARACTERS} characters`);
}

/** The limit on how often one call's wildcards are compared with a name. */
export function nameBudget(): Spend {
  return budget(
    MOST_COMPARISONS,
    `its wildcards need over ${MOST_COMPARISONS} comparisons with names`,
  );
}

/** The error for a line that is nested too deeply. */
export function tooDeep(): Error {
  return tooMuch(`the shell line is nested over ${DEEPEST} deep`);
}
