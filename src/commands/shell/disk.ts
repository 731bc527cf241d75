// The looks at the disk that reading a line needs.

import { builtin } from "../../system/runtime/builtins.ts";
import { windowsForm } from "../../system/runtime/paths.ts";
import { attempt } from "../../util/errors.ts";

/** No system takes a longer path. */
export const LONGEST_PATH = 4096;

/** Whether this path is on this machine. On Windows, a look at `//host/share` would send a password there. */
export function isLocal(path: string): boolean {
  return !path.startsWith("//");
}

/** Whether this path is on this machine, and something is there. */
export function exists(path: string): boolean {
  return isLocal(path) && builtin("fs").existsSync(path);
}

/** Where a path really leads, even if its last parts are still to be made. */
export function realPath(path: string): string {
  const fs = builtin("fs");
  const { dirname, posix, resolve } = builtin("path");
  if (!isLocal(path)) return path;
  const found = attempt(() => {
    if (exists(path)) return fs.realpathSync.native(path);
    if (fs.lstatSync(path, { throwIfNoEntry: false })) {
      return resolve(realPath(dirname(path)), fs.readlinkSync(path));
    }
    // We go down from the top, since a long path that is missing ends early.
    let end = 0;
    for (let next; (next = path.indexOf("/", end + 1)) > 0 && exists(path.slice(0, next));) {
      end = next;
    }
    return end > 0 ? posix.join(fs.realpathSync.native(path.slice(0, end)), path.slice(end)) : path;
  }) ?? path;
  return windowsForm(found) ?? found;
}
