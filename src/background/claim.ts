// Claims a slot. A record is never replaced: a claim creates the next number, which
// only one process can do, so taking over from a stale record is as atomic as a first start.

import { builtin } from "../system/builtins.ts";
import { createFile } from "../system/files.ts";
import { attempt } from "../util/errors.ts";
import { logFiles } from "./log_file.ts";
import { type Claim, recordText, type ServerRecord } from "./record.ts";
import { recordFile, type Run, runNumbers, stateFolderError } from "./store.ts";

/** Whoever started a run that has just failed may not have read its output yet. */
const KEEP_ENDED_MS = 10_000;

function removeEnded(runs: readonly Run[]): void {
  const fs = builtin("fs");
  for (const { file, state } of runs) {
    const age = Date.now() - (attempt(() => fs.statSync(file).mtimeMs) ?? 0);
    if (state !== "ended" || age < KEEP_ENDED_MS) continue;
    for (const path of [...Object.values(logFiles(file)), file]) attempt(() => fs.unlinkSync(path));
  }
}

/** Records a run after `earlier`, the slot's runs. Undefined means that another caller won. */
export function tryClaim(
  folder: string,
  earlier: readonly Run[],
  record: ServerRecord,
): Claim | undefined {
  const number = (earlier[0]?.number ?? 0) + 1;
  const file = recordFile(folder, number);
  try {
    if (!createFile(file, recordText(record))) return undefined;
  } catch (error) {
    throw stateFolderError(error);
  }
  // We were held up for so long that this number was used, ended and removed.
  if (runNumbers(folder)[0] !== number) {
    attempt(() => builtin("fs").unlinkSync(file));
    return undefined;
  }
  removeEnded(earlier);
  return { file, record };
}
