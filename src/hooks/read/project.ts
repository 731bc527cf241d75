// Finds the project that a call belongs to.

import { builtin } from "../../system/runtime/builtins.ts";
import { absolutePath, foldersFrom, type PathBase } from "../../system/runtime/paths.ts";
import { linkTarget } from "../../system/runtime/platform.ts";
import { has, projectTop } from "../../system/runtime/project.ts";
import { attempt } from "../../util/errors.ts";

/**
 * The top of the project, spelt as the agent's folder is. `start` is the folder in which the host was
 * started, if we know it. That folder still decides when the agent has moved, unless the agent moved to a
 * worktree.
 */
export function projectOf(base: PathBase, start: string | undefined): string {
  const folder = absolutePath(".", base);
  const home = attempt(base.home) ?? "";
  const nearest = projectTop(folder, home);
  if (!start) return nearest;
  const top = projectTop(absolutePath(start, base), home);
  const real = has(top, ".") && linkTarget(top);
  const above = foldersFrom(folder).find((it) =>
    it === top || (has(it, ".") && linkTarget(it) === real)
  );
  const isWorktree = (): boolean =>
    has(nearest, ".git") && builtin("fs").statSync(`${nearest}/.git`).isFile();
  return above ?? (isWorktree() ? nearest : top);
}
