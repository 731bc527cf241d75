// Changes a person's own files, and keeps their permissions, owners and links.

import { builtin } from "../system/runtime/builtins.ts";
import { createFile, ifExists, replaceFile } from "../system/runtime/files.ts";
import { linkTarget } from "../system/runtime/platform.ts";
import { GUARDS_FOLDER } from "../system/runtime/project.ts";
import { attempt } from "../util/errors.ts";
import { sleepSync } from "../util/time.ts";
import type { Scope } from "./guard.ts";

/** A lock is held for milliseconds, so a lock of this age was left by a command that was killed. */
const ABANDONED_MS = 10_000;
const MOST_LINKS = 40;

/** One file, before and after. Undefined is a file that does not exist. */
export interface Change {
  file: string;
  before: string | undefined;
  after: string | undefined;
  /** What the person may have set, and the change takes away. */
  replaced?: string[];
  /** Why it must be left alone. */
  problem?: string;
}

/** A file's text. Throws unless it is UTF-8, since we could not write it back as it was. */
export function readText(file: string): string | undefined {
  const bytes = ifExists(() => builtin("fs").readFileSync(file));
  return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
}

/** Runs `work` while no other install or uninstall changes this scope's files. */
export function withLock<T>({ top }: Scope, work: () => T): T {
  const fs = builtin("fs");
  const lock = builtin("path").join(top, `${GUARDS_FOLDER}.lock`);
  while (!createFile(lock, "")) {
    const age = Date.now() - (fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    if (Math.abs(age) > ABANDONED_MS) fs.rmSync(lock, { force: true });
    else sleepSync(10);
  }
  try {
    return work();
  } finally {
    fs.rmSync(lock, { force: true });
  }
}

/** Where a file's links end, even if nothing is there yet. Each link starts from the real folder that holds it. */
function endOfLinks(file: string, followed = 0): string {
  const { basename, dirname, isAbsolute, join } = builtin("path");
  const link = attempt(() => builtin("fs").readlinkSync(file));
  if (link === undefined) return file;
  // join() would drop a `..` in the link before the system has followed what precedes it.
  const folder = linkTarget(
    isAbsolute(link) ? dirname(link) : `${linkTarget(dirname(file))}/${dirname(link)}`,
  );
  if (!folder || followed > MOST_LINKS) {
    throw new Error(`it is a link to ${link}, which leads nowhere`);
  }
  return endOfLinks(join(folder, basename(link)), followed + 1);
}

/** Makes one change. It removes the folders that this leaves empty, up to `top`. */
export function applyChange({ file, before, after }: Change, top: string | undefined): void {
  const fs = builtin("fs");
  const { dirname } = builtin("path");
  const target = endOfLinks(file);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  if (old && !(old.mode & 0o200)) throw new Error("it is read-only");
  if (readText(target) !== before) {
    throw new Error("another program has just changed it. Try again");
  }
  const hasOtherNames = (old?.nlink ?? 1) > 1;
  if (after === undefined && target === file && !hasOtherNames) {
    fs.unlinkSync(file);
    // An empty folder would be taken for a sign that the project uses this host.
    for (let folder = dirname(file); top && folder !== top; folder = dirname(folder)) {
      if (!attempt(() => (fs.rmdirSync(folder), true))) break;
    }
    return;
  }
  const text = after ?? (file.endsWith(".json") ? "{}\n" : "");
  // A rename would part the file from its other names.
  if (hasOtherNames) fs.writeFileSync(target, text);
  else replaceFile(target, text, old ?? { mode: text.startsWith("#!") ? 0o777 : 0o666 });
}
