// What one check leaves for the next, in a file beside the log. Without it, a check only knows less.

import type { Finding } from "../../problems/standing.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { replaceFile } from "../../system/runtime/files.ts";
import { attempt } from "../../util/errors.ts";
import { readyTime } from "../store/record.ts";
import { type Claim, fileBeside } from "../store/store.ts";

/** What earlier checks saw of this start of the server. Times are in milliseconds. */
export interface Notes {
  startedAt: string;
  /** The server has taken every edit up to this time. */
  takenUpTo: number;
  /** It has also taken these later ones, by path. */
  taken: Record<string, number>;
  /** When a check first found that the server had dealt with all of those. */
  settledAt: number;
  /** The position in the log up to which it has been read, with nothing missed since the latest edit. */
  readUpTo: number;
  /** When checks made their latest requests. What changed meanwhile was written by the server. */
  requestTimes: [from: number, to: number, didFail: boolean][];
  /** What the server printed in this time did not come back when the same pages were loaded again. */
  notRepeated: [from: number, to: number];
  /** By URL, a digest of the last answer, and when that was. */
  answers: Record<string, [digest: string, time: number]>;
  /** The errors that stood, which the log may drop. */
  errors: Finding[];
  /** The files that were at fault, to be requested again. */
  suspects: string[];
}

/** The notes on this run since it last started. */
export function readNotes({ file, record }: Claim): Notes {
  const stored = attempt(() =>
    JSON.parse(builtin("fs").readFileSync(fileBeside(file, "log.checked"), "utf8"))
  );
  const readyAt = readyTime(record);
  return {
    startedAt: record.started_at,
    takenUpTo: readyAt,
    taken: {},
    settledAt: readyAt,
    readUpTo: -1,
    requestTimes: [],
    notRepeated: [0, 0],
    answers: {},
    errors: [],
    suspects: [],
    ...stored?.startedAt === record.started_at && stored,
  };
}

/** Saves the notes, if there is room. */
export function saveNotes({ file }: Claim, notes: Notes): void {
  attempt(() => replaceFile(fileBeside(file, "log.checked"), JSON.stringify(notes)));
}
