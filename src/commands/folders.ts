// Follows the folder that a shell is in. After a branch it may be in one of several.

import { exists, LONGEST_PATH } from "./disk.ts";
import { type Field, pathFrom } from "./words.ts";

const MOST_SPOTS = 8;

/** A shell's folder, or null if that is not known, with the folders that it can go back to. */
export interface Spot {
  cwd: string | null;
  /** Where `cd -` goes. */
  previous?: string | null;
  /** Where `popd` goes. */
  below?: Spot | undefined;
}

/** Where the shell may be after a command has succeeded, and after it has failed. */
export interface Outcome {
  ok: Spot[];
  failed: Spot[];
}

/** The outcome of a command that changes no folder. */
export function staying(spots: Spot[]): Outcome {
  return { ok: spots, failed: spots };
}

/** All of these spots, each folder once. */
export function merged(...lists: Spot[][]): Spot[] {
  const byFolder = new Map<string | null, Spot>();
  for (const spot of lists.flat()) {
    const { cwd } = spot;
    const isSame = (byFolder.get(cwd) ?? spot) === spot;
    // Two ways to one folder may have left different ways back.
    byFolder.set(cwd, isSame ? spot : { cwd });
  }
  const spots = [...byFolder.values()];
  return spots.length > MOST_SPOTS ? [...spots.slice(0, MOST_SPOTS - 1), { cwd: null }] : spots;
}

/** The outcome of `cd`, `pushd` or `popd`. `home` is where a bare `cd` goes. */
export function moved(program: string, args: Field[], home: string | null, spot: Spot): Outcome {
  const [target] = args.filter(({ text }) => !/^(-[LPe@]+|--)$/.test(text));
  const below = program === "pushd" ? spot : spot.below;
  const to = (cwd: string | null): Spot[] => [{ cwd, previous: spot.cwd, below }];
  if (program === "popd") {
    return {
      ok: [!target && below ? { ...below, previous: spot.cwd } : { cwd: null }],
      failed: [],
    };
  }
  if (!target) return { ok: to(program === "cd" ? home : null), failed: [] };
  if (target.text === "-") return { ok: to(spot.previous ?? null), failed: [] };
  const isPlain = target.isKnown && target.text.length < LONGEST_PATH &&
    !/^[+-]|[*?]/.test(target.text);
  const path = isPlain ? pathFrom(spot.cwd, target.text) : null;
  const cwd = path && path.length < LONGEST_PATH ? path : null;
  // After a `cd` that fails, the rest of the line runs where it was.
  const mayFail = cwd && !exists(cwd) && spot.cwd && exists(spot.cwd);
  return { ok: to(cwd), failed: mayFail ? [spot] : [] };
}
