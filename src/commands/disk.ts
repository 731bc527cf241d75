// The looks at the disk that reading a line needs.

import { builtin } from "../system/runtime/builtins.ts";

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
