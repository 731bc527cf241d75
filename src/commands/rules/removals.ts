// Lists what a line removes on this machine, or on one that it logs in to. Three rules need that.

import { builtin } from "../../system/runtime/builtins.ts";
import { remembered, type ToolCall } from "../call.ts";
import type { Match } from "../match.ts";
import { valuesOf } from "../programs/options.ts";
import { programOf } from "../programs/wrappers.ts";
import { canRemove, removedBy } from "../programs/writes.ts";
import { realPath } from "../shell/disk.ts";
import { type Field, pathFrom } from "../shell/field.ts";
import { patternOf } from "../shell/patterns.ts";
import { type Expand, hasWildcard, wildcardExpander } from "../shell/wildcards.ts";
import { isIn } from "./places.ts";
import { commandsRun, elsewhereOf } from "./rule.ts";

/** One thing that a command removes. */
export interface Removal {
  match: Match;
  /** It takes whole folders, and not only the files that it names. */
  isRecursive: boolean;
  /** The word that names it. There is none for what `xargs` adds. */
  target: Field | undefined;
  /** The target's absolute path, or null if the path cannot be known. */
  path: string | null;
  hasWildcards: boolean;
  /** The target's path with its links followed, and each path that a wildcard in a folder's name gives. */
  realPaths: string[];
}

/** The path on this machine of one in a container, if a folder is mounted there. */
function mountedPath(
  path: string,
  wrapper: readonly Field[],
  cwd: string | null,
): string | undefined {
  const inside = pathFrom(valuesOf(wrapper, /^(-w|--workdir)$/)[0]?.text ?? null, path);
  for (const { text, isKnown } of valuesOf(wrapper, /^(-v|--volume)$/)) {
    const [, source, folder = ""] = /^(?:--volume=)?([./][^:]*):([^:]+)/.exec(text) ?? [];
    if (inside && source && isKnown && isIn(inside, folder)) {
      return pathFrom(cwd, `${source}/${inside.slice(folder.length)}`) ?? undefined;
    }
  }
  return undefined;
}

/** The real paths that a remover is given. A link is removed itself, unless the path goes on through it. */
function realPathsOf(path: string, target: Field, hasWildcards: boolean, expand: Expand): string[] {
  const { basename, dirname } = builtin("path").posix;
  const real = (each: string): string =>
    /(^|\/)\.{0,2}$/.test(target.text)
      ? realPath(each)
      : `${realPath(dirname(each)).replace(/\/$/, "")}/${basename(each)}`;
  // A wildcard in a folder's name may match a link.
  const [root = ""] = path.split("/", 1);
  const isThroughWildcard = hasWildcards &&
    /[*?[]/.test(target.text.endsWith("/") ? path : dirname(path));
  const pattern = patternOf(path.slice(root.length)).replace(/\\([*?[\]])/g, "$1");
  return [path, ...isThroughWildcard && !path.startsWith("//") ? expand(root, pattern, false) : []]
    .map(real);
}

function removalsBy(match: Match, expand: Expand): Removal[] {
  const { fields, wrapper, run, place, command } = match;
  const removed = removedBy(fields);
  const isRecursive = removed.isRecursive || !!run.isFound;
  // What `find` puts in the place of `{}` is listed as a removal by `find` itself.
  const isFindsOwn = ({ text }: Field): boolean =>
    programOf(wrapper) === "find" && text.startsWith("{}") && !text.includes("..");
  const hasMore = command.program !== "find" && run.isFed && (wrapper.length > 0 || run.isGuess);
  const targets = [
    ...removed.targets.filter((it) => !isFindsOwn(it)),
    ...hasMore ? [undefined] : [],
  ];
  const elsewhere = elsewhereOf(match);
  return targets.flatMap((target) => {
    const isKnown = target?.isKnown && target.text && !target.text.includes("{}");
    const text = fields[0]?.isForWindows ? target?.text.replaceAll("\\", "/") : target?.text;
    const path = elsewhere?.place === "container"
      ? isKnown ? mountedPath(text ?? "", elsewhere.wrapper, run.cwd) : undefined
      : isKnown
      ? pathFrom(place.cwd, text ?? "")
      : null;
    if (path === undefined) return [];
    const hasWildcards = hasWildcard(target?.pattern ?? "") || !!place.isVague;
    const realPaths = path && target ? realPathsOf(path, target, hasWildcards, expand) : [];
    return { match, isRecursive, target, path, hasWildcards, realPaths };
  });
}

/** All that a call removes. What is removed only inside a container is left out. */
export function removalsIn(tool: ToolCall): Removal[] {
  return remembered(tool, "removals", () => {
    // A `find` may run `rm`, and each of the two may name something to remove.
    const matches = [
      ...commandsRun(tool, (field) => canRemove(field) && programOf([field]) !== "find"),
      ...commandsRun(tool, "find"),
    ];
    const expand = matches.length > 0 ? wildcardExpander() : () => [];
    return matches.flatMap((match) => removalsBy(match, expand));
  });
}
