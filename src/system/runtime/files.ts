// Writes files so that other processes see either all of the new content or none of it.

import { attempt, errorCode } from "../../util/errors.ts";
import { sleepSync } from "../../util/time.ts";
import { builtin } from "./builtins.ts";

const RENAME_ATTEMPTS = 50;

/** Who may use a file. Without an owner, the mode is limited by the umask as usual. */
export interface Access {
  mode: number;
  uid?: number;
  gid?: number;
}

function viaTemporaryFile(
  path: string,
  text: string,
  access: Access | undefined,
  publish: (from: string) => void,
): void {
  const fs = builtin("fs");
  const { mode = 0o600, uid, gid } = access ?? {};
  const temporary = `${path}.${Math.random().toString(36).slice(2)}.tmp`;
  fs.mkdirSync(builtin("path").dirname(path), { recursive: true, mode: access ? 0o777 : 0o700 });
  try {
    fs.writeFileSync(temporary, text, { flag: "wx", mode });
    if (uid !== undefined && gid !== undefined) {
      attempt(() => fs.chownSync(temporary, uid, gid));
      fs.chmodSync(temporary, mode);
    }
    publish(temporary);
  } finally {
    attempt(() => fs.unlinkSync(temporary));
  }
}

/** Creates or replaces a file, and its folder. They are private unless `access` is given. */
export function replaceFile(path: string, text: string, access?: Access): void {
  viaTemporaryFile(path, text, access, (temporary) => {
    for (let attempts = 1;; attempts++) {
      try {
        return builtin("fs").renameSync(temporary, path);
      } catch (error) {
        // Windows refuses for a moment while another process has the file open.
        const isBusy = ["EPERM", "EACCES", "EBUSY"].includes(errorCode(error) ?? "");
        if (!isBusy || attempts === RENAME_ATTEMPTS) throw error;
        sleepSync(5);
      }
    }
  });
}

/** Creates a private file, and its folder. Of many callers, only one gets true. */
export function createFile(path: string, text: string): boolean {
  let isCreated = true;
  viaTemporaryFile(path, text, undefined, (temporary) => {
    const fs = builtin("fs");
    try {
      // Where hard links do not work, as on Android, we create the file directly. It is then empty
      // for a moment.
      if (!attempt(() => (fs.linkSync(temporary, path), true))) {
        fs.writeFileSync(path, text, { flag: "wx", mode: 0o600 });
      }
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
      isCreated = false;
    }
  });
  return isCreated;
}

/** The result of `action`, or undefined if its file does not exist. Other errors are thrown. */
export function ifExists<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Whether the disk that holds this path has no room for another write. False where that cannot be told. */
export function isDiskFull(path: string): boolean {
  // Bun 1.1 lacks this function, and crashes on the error for calling it.
  const { bavail, bfree, blocks } = attempt(() => builtin("fs").statfsSync?.(path)) ?? {};
  // Some blocks are kept for root. A file system with no size, such as ramfs, has no blocks at all.
  return !!blocks && (globalThis.process.getuid?.() === 0 ? bfree : bavail) === 0;
}
