// Finds the top of the project that a folder is in.

import { attempt } from "../../util/errors.ts";
import { builtin } from "./builtins.ts";
import { foldersFrom } from "./paths.ts";
import { linkTarget } from "./platform.ts";

/** The folder that holds installed guards, at the top of a project or in the home folder. */
export const GUARDS_FOLDER = ".agent-guards";

/** Whether a folder has this entry. On Windows, a look at `//host/share` would send a password there. */
export function has(folder: string, path: string): boolean {
  return !/^[\\/]{2}/.test(folder) &&
    !!attempt(() => builtin("fs").existsSync(`${folder}/${path}`));
}

/**
 * The top of the repository that this folder is in. Outside one, it is the nearest folder with installed
 * guards or a package.json, or else the folder itself. A repository of dotfiles in `home` is no project.
 */
export function projectTop(folder: string, home: string): string {
  const folders = foldersFrom(folder).filter((each) => each !== home && each !== linkTarget(home));
  return folders.find((each) => has(each, ".git")) ??
    folders.find((each) => has(each, GUARDS_FOLDER)) ??
    folders.find((each) => has(each, "package.json")) ?? folder;
}

/** The checkout of which this one is a linked worktree, or else this one. */
export function mainCheckoutOf(top: string): string {
  const link = attempt(() => builtin("fs").readFileSync(`${top}/.git`, "utf8")) ?? "";
  const main = /^gitdir: (.*)[\\/]\.git[\\/]worktrees[\\/]/.exec(link)?.[1];
  return main ? builtin("path").resolve(top, main) : top;
}
