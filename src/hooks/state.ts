// A plugin's mode on disk. docs/hooks.md describes the format, which must stay readable.

import { builtin } from "../system/builtins.ts";
import { ifExists, replaceFile } from "../system/files.ts";
import { attempt } from "../util/errors.ts";
import { decoderFor } from "../util/text.ts";

const UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

/** One line of text that a plugin keeps between hooks. */
export interface HookState {
  /** The mode, or null when none is set. */
  readMode(): string | null;
  /** Sets the mode atomically, and creates the folder. */
  setMode(mode: string): void;
  /** Unsets the mode. */
  clearMode(): void;
}

/** A file name that is the same on every file system, and differs for every id. */
function sessionKey(sessionId: string): string {
  if (/^[a-z\d-]{1,80}$/.test(sessionId)) return `id-${sessionId}`;
  return `sha256-${builtin("crypto").createHash("sha256").update(sessionId).digest("hex")}`;
}

function pruneSessions(folder: string): void {
  const fs = builtin("fs");
  for (const name of attempt(() => fs.readdirSync(folder)) ?? []) {
    if (!/^(id|sha256)-/.test(name)) continue;
    const file = builtin("path").join(folder, name);
    attempt(() => Date.now() - fs.statSync(file).mtimeMs > UNUSED_MS && fs.unlinkSync(file));
  }
}

/** The plugin's state: one for this session, or with a null id the one that all share. */
export function openState(stateDir: string, plugin: string, sessionId: string | null): HookState {
  const { join, dirname } = builtin("path");
  const file = sessionId === null
    ? join(stateDir, `.${plugin}-active`)
    : join(stateDir, `.${plugin}-sessions`, sessionKey(sessionId));
  let isUsed = false;
  function use(): string {
    if (sessionId !== null && !isUsed) {
      // Reading counts as use, so a session that is still going is never pruned.
      attempt(() => builtin("fs").utimesSync(file, new Date(), new Date()));
      pruneSessions(dirname(file));
    }
    isUsed = true;
    return file;
  }
  return {
    readMode(): string | null {
      const fs = builtin("fs");
      // Most hooks find no file, and making the error for that costs Node a millisecond.
      if (!fs.statSync(use(), { throwIfNoEntry: false })) return null;
      const bytes = ifExists(() => fs.readFileSync(file));
      // What `echo` leaves: a line break, under cmd with a space, and under PowerShell in UTF-16.
      return bytes ? decoderFor(bytes[0]).decode(bytes).replace(/ ?\r\n$|\n$/, "") : null;
    },
    setMode(mode: string): void {
      if (typeof mode !== "string" || mode.endsWith("\n")) {
        throw new TypeError("a mode must be a string that does not end in a line break");
      }
      replaceFile(use(), mode);
    },
    clearMode(): void {
      ifExists(() => builtin("fs").unlinkSync(use()));
    },
  };
}
