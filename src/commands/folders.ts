// Follows the commands and the options that change the folder.

import { LONGEST_PATH } from "./disk.ts";
import type { Branches, State } from "./states.ts";
import { type Field, pathFrom, programIn } from "./field.ts";

/** The folder that this word names, if it is plain enough to tell. */
export function folderAt(
  cwd: string | null,
  { text, isKnown }: Pick<Field, "text" | "isKnown">,
): string | null {
  const isPlain = isKnown && text.length < LONGEST_PATH && !/^[+-]|[*?]/.test(text);
  const path = isPlain ? pathFrom(cwd, text) : null;
  return path && path.length < LONGEST_PATH ? path : null;
}

/** What `cd`, `pushd` or `popd` does. `isThere` says whether a folder exists by then. */
export function moved(
  program: string,
  args: Field[],
  state: State,
  isThere: (folder: string) => boolean,
): Branches {
  const [given] = args.filter(({ text }) => !/^(-[LPe@]+|--)$/.test(text));
  const target = given ?? (program === "cd" ? state.variables.get("HOME")?.words[0] : undefined);
  const to = (
    cwd: string | null,
    below = state.below,
  ): State[] => [{ ...state, cwd, previous: state.cwd, below }];
  if (program === "popd") {
    const { cwd = null, below } = given ? {} : state.below ?? {};
    return { ok: [{ ...state, cwd, previous: state.cwd, below }], failed: [] };
  }
  const cwd = target?.text === "-"
    ? state.previous ?? null
    : target
    ? folderAt(state.cwd, target)
    : null;
  // After a `cd` that fails, the rest of the line runs where it was.
  const mayFail = cwd && state.cwd && isThere(state.cwd) && !isThere(cwd);
  return { ok: to(cwd, program === "pushd" ? state : state.below), failed: mayFail ? [state] : [] };
}

/** The folder in which these words, such as `sudo -D web`, run what follows them. */
export function folderBehind(wrapper: readonly Field[], cwd: string | null): string | null {
  let isSudo = false;
  for (const [at, field] of wrapper.entries()) {
    isSudo ||= programIn(field) === "sudo";
    const [, option, attached] =
      /^(-[a-zA-Z]*?[CD]|--chdir|--cwd|--dir(?:ectory)?)=?(.*)/s.exec(field.text) ?? [];
    const value = attached ? { ...field, text: attached } : wrapper[at + 1];
    if (field.text === "-execdir" || (isSudo && /^(-i|--login)$/.test(field.text))) cwd = null;
    else if (option && (isSudo || !option.endsWith("D"))) cwd = value ? folderAt(cwd, value) : null;
  }
  return cwd;
}
