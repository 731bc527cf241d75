// Follows the state that a shell is in: its folder and its variables. After a branch it may be in one of
// several.

import type { Field } from "./field.ts";

/** Past this many we keep only what the states in each folder agree on, so that the work stays linear. */
const MOST_STATES = 16;
const MOST_FOLDERS = 8;

/** A variable that the line has set. One that is not an array has one word. */
export interface Variable {
  words: readonly Field[];
  isExported?: boolean | undefined;
}

/** One state of a shell. Null is a folder that is not known, and so is a variable that is not listed. */
export interface State {
  cwd: string | null;
  /** Where `cd -` goes. */
  previous?: string | null | undefined;
  /** Where `popd` goes. */
  below?: Pick<State, "cwd" | "below"> | undefined;
  /** `@` holds the arguments of a function or a script. */
  variables: ReadonlyMap<string, Variable>;
}

/** The states that a shell may be in after a command has succeeded, and after it has failed. */
export interface Branches {
  ok: State[];
  failed: State[];
}

/** The branches of a command whose success tells us nothing. */
export function staying(states: State[]): Branches {
  return { ok: states, failed: states };
}

function isSameValue(one: Variable, other: Variable | undefined): boolean {
  return one === other ||
    (one.isExported === other?.isExported && one.words.length === other?.words.length &&
      one.words.every(({ pattern, isKnown }, at) =>
        pattern === other.words[at]?.pattern && isKnown === other.words[at]?.isKnown
      ));
}

/** Whether all that is known in `general` also holds in `state`. */
export function isCovered(state: State, general: State): boolean {
  return (general.cwd === null || general.cwd === state.cwd) &&
    (general.variables === state.variables ||
      [...general.variables].every(([name, value]) =>
        isSameValue(value, state.variables.get(name))
      ));
}

/** The state that has only what all of these agree on. */
export function agreed(first: State, ...rest: State[]): State {
  const variables = rest.every((it) => it.variables === first.variables)
    ? first.variables
    : new Map(
      [...first.variables].filter(([name, value]) =>
        rest.every((it) => isSameValue(value, it.variables.get(name)))
      ),
    );
  return { cwd: rest.every(({ cwd }) => cwd === first.cwd) ? first.cwd : null, variables };
}

/** All of these states, each once. `onBlur` is told if there are too many to keep apart. */
export function merged(lists: State[][], onBlur?: () => void): State[] {
  const states: State[] = [];
  for (const state of new Set(lists.flat())) {
    const at = states.findIndex((it) => isCovered(it, state) && isCovered(state, it));
    // Two ways to one folder may have left different ways back.
    if (at >= 0) states[at] = agreed(state);
    else states.push(state);
  }
  const folders = [...new Set(states.map(({ cwd }) => cwd))];
  if (states.length <= MOST_STATES && folders.length <= MOST_FOLDERS) return states;
  onBlur?.();
  const groupOf = ({ cwd }: State): number => Math.min(folders.indexOf(cwd), MOST_FOLDERS - 1);
  return folders.slice(0, MOST_FOLDERS).map((_, group) =>
    agreed(...states.filter((state) => groupOf(state) === group) as [State])
  );
}
