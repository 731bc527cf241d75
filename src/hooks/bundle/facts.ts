// What `hooks install` writes into a guard's bundle, and what the bundle does with it at each call.

import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";
import type { HostId } from "../types.ts";

/** Every path is from the top of the project, or for the user's guard from the home folder. */
export interface BundleFacts {
  source: string;
  isUsers: boolean;
  /** The fingerprint of the source, and of each file of the project that it imports. */
  fingerprints: Record<string, string>;
  /** The hosts that read other hosts' settings, each with its own file. `NAME` is the plugin's name. */
  readers: { host: HostId; reads: readonly HostId[]; file: string }[];
}

/**
 * A hash that changes with an edit, but not with the kind of line ending. It is FNV-1a, since node:crypto
 * takes 5 ms to load.
 */
export function fingerprint(text: string): string {
  const plain = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  let hash = 0x811c9dc5;
  for (let at = 0; at < plain.length; at++) {
    hash = Math.imul(hash ^ plain.charCodeAt(at), 0x01000193);
  }
  return `${plain.length}-${(hash >>> 0).toString(16)}`;
}

/** The text of a file, if it can be read. */
export function textIn(top: string, path: string): string | undefined {
  return attempt(() => builtin("fs").readFileSync(builtin("path").resolve(top, path), "utf8"));
}

/** The first of the bundle's files that has changed or gone since it was made. */
export function editedFile({ fingerprints }: BundleFacts, top: string): string | undefined {
  return Object.keys(fingerprints).find((path) =>
    fingerprint(textIn(top, path) ?? "") !== fingerprints[path]
  );
}
