// Finds the files that a pattern matches on disk.

import type { Dirent } from "node:fs";
import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";
import { nameBudget } from "./limits.ts";
import { textOf } from "./patterns.ts";

const TOKEN = /\\[^]|[?*+@!]\(.{0,255}\)|\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,255}\]|[^]/gu;
const LONGEST_NAME = 1000;
/** `**` does not go into these, which are large and hold no file of the project's own. */
const SKIPPED = ["node_modules", ".git", ".venv", "site-packages"];
/** Reading a name from the disk takes as long as this many comparisons. */
const READING_COST = 5;

/** Whether this pattern has a wildcard that is not quoted. */
export function hasWildcard(pattern: string): boolean {
  return /[*?[(]/.test(pattern.replace(/\\[^]/g, ""));
}

function matcher(pattern: string): RegExp {
  const parts = [""];
  for (const token of pattern.match(TOKEN) ?? []) {
    // A group such as `@(a|b)` is taken for `*`, which shows too much.
    if (token === "*" || /^[^\\[]\(/.test(token)) parts.push("");
    else if (/^\[.|^\?/.test(token)) {
      const set = token.replace(/^\[!/, "[^");
      const isPlain = /^\[\^?[^[\]\\]+\]$/.test(set) && attempt(() => new RegExp(set, "u"));
      parts.push(`${parts.pop()}${isPlain ? set : "."}`);
    } else parts.push(parts.pop() + textOf(token).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  }
  const [first, ...rest] = parts;
  const last = rest.pop();
  // A look-ahead never backtracks, so many stars cost no more than one.
  const middle = rest.map((part, at) => `(?=(.*?${part}))(?:\\${at + 1})`).join("");
  return new RegExp(`^${first}${middle}${last === undefined ? "" : `.*${last}`}$`, "su");
}

/** Whether a shell would take this name for one part of a pattern. */
export function matchesName(part: string, name: string, seesHidden = false): boolean {
  if (!hasWildcard(part) || part.length > LONGEST_NAME) return textOf(part) === name;
  return (seesHidden || name[0] !== "." || /^\\?\./.test(part)) && matcher(part).test(name);
}

/** Gives the paths that a pattern matches from a folder. With `seesHidden`, a wildcard matches a leading dot. */
export type Expand = (folder: string, pattern: string, seesHidden: boolean) => string[];

/** Returns the function that expands one call's wildcards. It throws once they have passed the limit. */
export function wildcardExpander(): Expand {
  const fs = builtin("fs");
  const spend = nameBudget();
  const listings = new Map<string, Dirent[]>();
  function list(folder: string): Dirent[] {
    const entries = listings.get(folder) ??
      attempt(() => fs.readdirSync(`${folder}/`, { withFileTypes: true })) ?? [];
    spend((entries.length + 1) * (listings.has(folder) ? 1 : READING_COST));
    listings.set(folder, entries);
    return entries;
  }
  return (folder, pattern, seesHidden) => {
    let paths = [folder.replace(/\/$/, "")];
    for (const part of pattern.replace(/(^|\/)\*\*$/, "$&/*").split("/").filter(Boolean)) {
      const isSeen = ({ name }: Dirent): boolean =>
        seesHidden || name[0] !== "." || /^\\?\./.test(part);
      if (part === "**") {
        // An array's iterator also visits what is added on the way.
        for (const path of paths) {
          for (const entry of list(path).filter((it) => it.isDirectory() && isSeen(it))) {
            if (!SKIPPED.includes(entry.name)) paths.push(`${path}/${entry.name}`);
          }
        }
        paths = [...new Set(paths)];
      } else if (hasWildcard(part) && part.length <= LONGEST_NAME) {
        const wanted = matcher(part);
        paths = paths.flatMap((path) =>
          list(path)
            .filter((it) => isSeen(it) && wanted.test(it.name)).map(({ name }) => `${path}/${name}`)
        );
      } else {
        spend(paths.length * READING_COST);
        paths = paths.map((path) => `${path}/${textOf(part)}`).filter(fs.existsSync);
      }
    }
    return paths;
  };
}
