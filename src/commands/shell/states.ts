// Follows the state that a shell is in: its folder and its variables. After a branch it may be in one of
// several.

import type { Field } from "./field.ts";

/** Past these numbers, states are merged into ones that know less, so that the work stays linear. */
const MOST_STATES = 16;
const MOST_FOLDERS = 8;

/** A variable that the line has set. One that is not an array has one word. */
export interface Variable {
  words: readonly Field[];
  isExported?: boolean | undefined;
}

/** Where a shell is. */
export interface Place {
  /** Null if nothing is known of the folder. */
  cwd: string | null;
  /**
   * The shell is in some folder below `cwd`, which may have wildcards. A rule can still tell whether that
   * is in the project.
   */
  isVague?: boolean | undefined;
}

/** One state of a shell. A variable that is not listed is not known. */
export interface State extends Place {
  /** Where `cd -` goes. */
  previous?: Place | undefined;
  /** Where `popd` goes. */
  below?: Pick<State, "cwd" | "isVague" | "below"> | undefined;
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

function isWithin({ cwd, isVague }: Place, general: Place): boolean {
  if (general.cwd === null) return true;
  if (!general.isVague) return !isVague && cwd === general.cwd;
  return `${cwd}/`.startsWith(general.cwd.replace(/\/?$/, "/"));
}

/** The place that covers all of these: the deepest folder that holds them. */
export function commonPlace(first: Place, ...rest: Place[]): Place {
  if (rest.every((place) => isWithin(place, first))) {
    return { cwd: first.cwd, isVague: first.isVague };
  }
  let common = first.cwd?.split("/") ?? [];
  for (const { cwd } of rest) {
    const names = cwd?.split("/") ?? [];
    const end = common.findIndex((name, at) => name !== names[at]);
    if (end >= 0) common = common.slice(0, end);
  }
  const root = common.length === 1 ? "/" : "";
  return { cwd: common.length > 0 ? common.join("/") + root : null, isVague: true };
}

/** Whether all that is known in `general` also holds in `state`. */
export function isCovered(state: State, general: State): boolean {
  return isWithin(state, general) &&
    (general.variables === state.variables ||
      [...general.variables].every(([name, value]) =>
        isSameValue(value, state.variables.get(name))
      ));
}

/** The state that holds only what all the given states agree on. */
export function agreed(first: State, ...rest: State[]): State {
  const variables = rest.every((it) => it.variables === first.variables)
    ? first.variables
    : new Map(
      [...first.variables].filter(([name, value]) =>
        rest.every((it) => isSameValue(value, it.variables.get(name)))
      ),
    );
  return { ...commonPlace(first, ...rest), variables };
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
  // A vague state stands for all that it covers.
  const needed = states.filter((state) =>
    !states.some((other) => other !== state && other.isVague && isCovered(state, other))
  );
  const folders = new Set(needed.map(({ cwd }) => cwd));
  if (needed.length <= MOST_STATES && folders.size <= MOST_FOLDERS) return needed;
  onBlur?.();
  const groups = folders.size > MOST_FOLDERS
    ? [needed]
    : [...folders].map((folder) => needed.filter(({ cwd }) => cwd === folder));
  return groups.map((group) => agreed(...group as [State]));
}
