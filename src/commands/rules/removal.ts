import { requireChoice } from "../../util/checks.ts";
import { displayValue } from "../../util/text.ts";
import { projectOf, type ToolCall } from "../call.ts";
import { patternOf } from "../shell/patterns.ts";
import { hasWildcard, matchesName } from "../shell/wildcards.ts";
import {
  comparable,
  type Folders,
  foldersOf,
  isIn,
  matcherOf,
  temporaryFoldersOf,
} from "./places.ts";
import { type Removal, removalsIn } from "./removals.ts";
import { reasonFor, shown } from "./rule.ts";

/** The parts of `.git` that hold a repository's history. The rest of `.git` is such things as locks and hooks. */
const HISTORY = ["objects", "refs", "logs", "modules", "HEAD", "head", "packed-refs"];

/** How {@linkcode removesOutside} judges. */
export interface RemovalOptions {
  /** Paths outside the project that may be removed, written as for `touchesSecret`. */
  exempt?: readonly string[] | undefined;
}

function namesIn(path: string): string[] {
  return path.split("/").filter(Boolean);
}

/** Whether this part of a pattern matches every name, or every hidden one. */
function isEverything(part: string): boolean {
  return /^(\.?[*?]*\*[*?]*|\*\.\*)$/.test(part);
}

/** What removing this real path would take that must be kept, if anything. */
function harmOf(
  real: string,
  { hasWildcards, isRecursive }: Removal,
  folders: Folders,
  isExempt: (path: string) => boolean,
): string | undefined {
  const { project, home, job } = folders;
  const path = comparable(real);
  const parts = namesIn(path).map((part) => hasWildcards ? part : patternOf(part));
  const partsBelow = (folder: string): string[] => parts.slice(namesIn(folder).length);
  const takes = (folder: string): boolean =>
    isRecursive && parts.length <= namesIn(folder).length &&
    parts.every((part, at) => matchesName(part, namesIn(folder)[at] ?? ""));
  if (takes(project)) return "the whole project";
  if (takes(home)) return "the home folder";
  if (isIn(path, project)) {
    const [first = "", second] = partsBelow(project);
    const isHistory = second ? HISTORY.some((name) => matchesName(second, name)) : isRecursive;
    if (matchesName(first.toLowerCase(), ".git") && isHistory) return "the project's history";
    return isRecursive && partsBelow(project).every(isEverything) ? "the whole project" : undefined;
  }
  if (isExempt(real) || (job && isIn(path, job) && !isIn(home, job))) return undefined;
  const temporary = temporaryFoldersOf(path, folders);
  if (temporary.some((folder) => partsBelow(folder).every(isEverything))) {
    return "the whole temporary folder";
  }
  return temporary.length > 0 ? undefined : "something outside the project";
}

/**
 * The reason to deny a removal of a folder, or by a wildcard, that takes something outside the project,
 * the project itself or its history. What lies below the temporary folder passes. A folder whose path
 * cannot be known is denied.
 *
 * @example
 * ```ts
 * import { removesOutside } from "@sdairs/is-ai-agent/commands";
 * import { assert } from "@std/assert";
 *
 * assert(removesOutside({ command: 'rm -rf "$DIR/build"', cwd: "/app" }));
 * assert(!removesOutside({ command: 'DIR=out; rm -rf "$DIR/build"', cwd: "/app" }));
 * assert(!removesOutside({ command: "rm -rf ~/.cache/app", cwd: "/app" }, { exempt: ["~/.cache"] }));
 * ```
 */
export function removesOutside(tool: ToolCall, options: RemovalOptions = {}): string | undefined {
  for (const key of Object.keys(options)) requireChoice("option", key, ["exempt"]);
  return reasonFor(tool, `removal ${JSON.stringify(options)}`, () => {
    const isExempt = matcherOf(options.exempt, tool, "removesOutside's exempt");
    for (const removal of removalsIn(tool)) {
      const { match: { fields }, target, path, isRecursive, realPaths } = removal;
      // Removing a single file by its name is no accident, wherever the file is.
      if (!isRecursive && !hasWildcard(target?.pattern ?? "")) continue;
      if (!path && (isRecursive || isEverything(namesIn(target?.pattern ?? "").at(-1) ?? ""))) {
        return `${shown(fields)} removes a path that cannot be known before it runs. ` +
          "Give a plain path, without variables from outside this line.";
      }
      const [harm] = realPaths.flatMap((real) =>
        harmOf(real, removal, foldersOf(tool), isExempt) ?? []
      );
      if (!harm) continue;
      const project = displayValue(projectOf(tool));
      return `${shown(fields)} would remove ${harm}: ${displayValue(path ?? "")}. ` +
        `Remove only what you name inside ${project} or the temporary folder, or ask the user.`;
    }
    return undefined;
  });
}
