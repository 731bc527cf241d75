// What git's subcommands do.

import type { Field } from "../shell/field.ts";
import { hasWord } from "./options.ts";

/** The subcommands that open no file which they are given. */
// deno-fmt-ignore
const ONLY_NAME = [
  "check-ignore", "check-attr", "ls-files", "ls-tree", "status", "update-index", "reset", "rev-list", "branch",
  "tag", "config",
];
/** The subcommands that change no file of the working tree. A missing one, such as an alias, is assumed to change some. */
// deno-fmt-ignore
const KEEP_FILES = [
  ...ONLY_NAME.filter((name) => name !== "reset"), "add", "commit", "push", "fetch", "log", "diff", "show",
  "blame", "grep", "remote", "rev-parse", "merge-base", "describe", "reflog", "shortlog", "cat-file", "clone",
  "init", "ls-remote", "show-ref", "for-each-ref", "symbolic-ref", "diff-tree", "help", "version",
];

/** The subcommand of git and its arguments, after git's own options. */
export function gitSubcommand(args: readonly Field[]): Field[] {
  const at = args.findIndex(({ text }, at) =>
    !text.startsWith("-") &&
    !/^(-[Cc]|--(git-dir|work-tree|namespace))$/.test(args[at - 1]?.text ?? "")
  );
  return at < 0 ? [] : args.slice(at);
}

/** Whether this subcommand, with its arguments, only names the files that it is given. */
export function onlyNamesFiles([subcommand, ...args]: readonly Field[]): boolean {
  const name = subcommand?.text ?? "";
  // `git clean` is judged in cleaned.ts, which asks git what the command would remove.
  if (name === "clean") return true;
  if (name === "rm") return hasWord(args, /^--cached$/);
  if (name === "restore") {
    return hasWord(args, /^(--staged|-S)$/) && !hasWord(args, /^(--worktree|-W)$/);
  }
  const showsLines = hasWord(args, /^(-p|-u|--patch|-L.*)$/);
  if (name === "log") return !showsLines;
  const isSummary = hasWord(args, /^--(stat|name-only|name-status|quiet)$/) && !showsLines;
  return ONLY_NAME.includes(name) || (isSummary && (name === "diff" || name === "show"));
}

/** Whether this subcommand may change the working tree or drop a stash. Its options are not looked at. */
export function mayDiscard([name, action]: readonly Field[]): boolean {
  const onlyLists = /^(stash|worktree|submodule) (list|show|status)$/
    .test(`${name?.text} ${action?.text}`);
  return !!name && !KEEP_FILES.includes(name.text) && !onlyLists;
}
