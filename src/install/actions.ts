// What the hooks commands report: each change that they make, and each step that is left to the person.

import type { HostId } from "../hooks/mod.ts";
import { messageOf } from "../util/errors.ts";
import { applyChange, type Change } from "./write.ts";

/** What was done for one host, or is left to do. */
export interface Action {
  /** Null for the files that all hosts share, such as the bundle. */
  host: HostId | null;
  kind: "wrote" | "removed" | "unchanged" | "left-alone" | "to-do" | "note";
  file: string | null;
  /** Why a file was left alone, or what the person must do or know. */
  text: string | null;
}

/** Something that the person must do or know. */
export function remark(host: HostId | null, kind: "to-do" | "note", text: string): Action {
  return { host, kind, file: null, text };
}

/** Makes a change, unless this is a dry run, and says what came of it. */
export function act(
  host: HostId | null,
  change: Change,
  top: string | undefined,
  isDryRun: boolean,
): Action[] {
  const { file, before, after, problem, replaced = [] } = change;
  try {
    if (problem) throw new Error(problem);
    if (after === before) return [{ host, kind: "unchanged", file, text: null }];
    if (!isDryRun) applyChange(change, top);
    return [
      { host, kind: after ? "wrote" : "removed", file, text: null },
      ...replaced.map((what) => remark(host, "note", `in ${file}, this replaces ${what}`)),
    ];
  } catch (error) {
    return [{ host, kind: "left-alone", file, text: messageOf(error) }];
  }
}
