// Tells whether a run's folder is still the one in which it started. A process keeps its working
// folder when that is deleted or renamed, so it would go on serving files that nobody edits.

import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";
import type { Spec } from "../store/record.ts";

/** The number that a folder keeps when it is renamed. Null where every runtime would not give the same. */
export function folderNumber(path: string): number | null {
  const number = attempt(() => builtin("fs").statSync(path).ino);
  return number && Number.isSafeInteger(number) ? number : null;
}

/** What has become of a run's folder: nothing is at its path, or another folder is. */
export function folderChange({ project, folder_number }: Spec): "gone" | "replaced" | null {
  if (!builtin("fs").existsSync(project)) return "gone";
  return folder_number && (folderNumber(project) ?? folder_number) !== folder_number
    ? "replaced"
    : null;
}
