// Follows the commands and the options that change the folder.

import { nameOf } from "../programs/table.ts";
import { LONGEST_PATH } from "./disk.ts";
import { type Field, pathFrom } from "./field.ts";
import type { Branches, Place, State } from "./states.ts";
import { hasWildcard } from "./wildcards.ts";

const UNKNOWN: Place = { cwd: null };

/** The place that this word names. One with a wildcard, as in a loop over `packages/*`, is vague. */
export function placeAt({ cwd, isVague }: Place, target: Field | undefined): Place {
  if (!target?.isKnown || target.text.length >= LONGEST_PATH || /^[+-]/.test(target.text)) {
    return UNKNOWN;
  }
  const text = target.isForWindows ? target.text.replaceAll("\\", "/") : target.text;
  const path = pathFrom(cwd, text);
  if (!path || path.length >= LONGEST_PATH) return UNKNOWN;
  const isRelative = pathFrom(null, text) === null;
  return { cwd: path, isVague: hasWildcard(target.pattern) || (isRelative && isVague) };
}

/** What `cd`, `pushd` or `popd` does. `isThere` says whether a folder exists by then. */
export function moved(
  program: string,
  args: Field[],
  state: State,
  isThere: (folder: string) => boolean,
): Branches {
  const [given] = args.filter(({ text }) => !/^(-[LPe@]+|--)$/.test(text));
  const previous: Place = { cwd: state.cwd, isVague: state.isVague };
  if (program === "popd") {
    const { cwd = null, isVague, below } = given ? {} : state.below ?? {};
    return { ok: [{ ...state, cwd, isVague, previous, below }], failed: [] };
  }
  const target = given ?? (program === "cd" ? state.variables.get("HOME")?.words[0] : undefined);
  const { cwd, isVague } = target?.text === "-"
    ? state.previous ?? UNKNOWN
    : placeAt(state, target);
  const below = program === "pushd" ? state : state.below;
  // After a `cd` that fails, the rest of the line runs where it was.
  const mayFail = cwd && state.cwd && isThere(state.cwd) && !isThere(cwd);
  return { ok: [{ ...state, cwd, isVague, previous, below }], failed: mayFail ? [state] : [] };
}

/** The place in which these words, such as `sudo -D web` or `git -C web`, run what follows them. */
export function placeAfter(wrapper: readonly Field[], start: Place): Place {
  let place: Place = { cwd: start.cwd, isVague: start.isVague };
  let isSudo = false;
  for (const [at, field] of wrapper.entries()) {
    isSudo ||= nameOf(field) === "sudo";
    const [, option, attached] =
      /^(-[a-zA-Z]*?[CD]|--chdir|--cwd|--dir(?:ectory)?)=?(.*)/s.exec(field.text) ?? [];
    const value = attached ? { ...field, text: attached } : wrapper[at + 1];
    if (field.text === "-execdir" || (isSudo && /^(-i|--login)$/.test(field.text))) place = UNKNOWN;
    else if (option && (isSudo || !option.endsWith("D"))) place = placeAt(place, value);
  }
  return place;
}
