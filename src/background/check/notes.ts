// What one check leaves for the next, in a file beside the log. Without it, a check only knows less.

import { builtin } from "../../system/runtime/builtins.ts";
import { replaceFile } from "../../system/runtime/files.ts";
import { attempt } from "../../util/errors.ts";
import { type Claim, fileBeside } from "../store/store.ts";
import type { Memory } from "./observations.ts";

/** What earlier checks saw of this start of the server. */
export interface Notes extends Memory {
  startedAt: string;
  /** The position in the log up to which `findings` go, and when it was reached. */
  position: number;
  checkedAt: number;
  /** By URL, digests of the phrases that a page had. */
  phrases: Record<string, string[]>;
}

/** The notes on this run since it last started. After a restart, only its suspects are kept. */
export function readNotes({ file, record }: Claim): Notes {
  const stored = attempt(() =>
    JSON.parse(builtin("fs").readFileSync(fileBeside(file, "log.checked"), "utf8"))
  );
  return {
    startedAt: record.started_at,
    ...{ position: 0, checkedAt: 0, phrases: {}, loaded: {}, used: [], findings: [], visits: [] },
    suspects: stored?.suspects ?? [],
    ...stored?.startedAt === record.started_at && stored,
  };
}

/** Saves the notes, if there is room. */
export function saveNotes({ file }: Claim, notes: Notes): void {
  attempt(() => replaceFile(fileBeside(file, "log.checked"), JSON.stringify(notes)));
}
