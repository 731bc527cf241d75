// Tells git and GitHub about the files that are wholly ours, in a .gitattributes beside them.

import { builtin } from "../system/runtime/builtins.ts";
import { type Change, readText } from "./write.ts";

/** A script for sh cannot start with the line ends that `core.autocrlf` would give it. */
function lineFor(file: string): string {
  return `${builtin("path").basename(file)} text eol=lf linguist-generated`;
}

/** The changes to `.gitattributes` that mark the files in `kept` as generated, and unmark the files in `removed`. */
export function attributeChanges(kept: readonly string[], removed: readonly string[]): Change[] {
  const { dirname, join } = builtin("path");
  return [...new Set([...kept, ...removed].map(dirname))].map((folder) => {
    const linesOf = (files: readonly string[]): string[] =>
      files.filter((file) => dirname(file) === folder).map(lineFor);
    const file = join(folder, ".gitattributes");
    const before = readText(file);
    const lines = before?.match(/.*\r?\n|.+/g) ?? [];
    const rest = lines.filter((line) => !linesOf(removed).includes(line.trim())).join("");
    const added = linesOf(kept).filter((ours) => !lines.some((line) => line.trim() === ours));
    const separator = added.length > 0 && /[^\n]$/.test(rest) ? "\n" : "";
    const after = rest + separator + added.map((line) => `${line}\n`).join("");
    return { file, before, after: after === (before ?? "") ? before : after || undefined };
  });
}
