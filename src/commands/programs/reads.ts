// Tells the arguments that a command opens from those that it only names.

import type { Field } from "../shell/field.ts";
import { searchOf } from "./find.ts";
import { gitSubcommand, onlyNamesFiles } from "./git.ts";
import { hasWord, operandsOf, optionAt, SLASH_OPTION, takesProse, valuesOf } from "./options.ts";
import { nameOf, searches, traitsOf } from "./table.ts";
import { unwrapped } from "./wrappers.ts";

/** Options that mean the same for any program: the file that follows is left out, or is used without being shown. */
const PASSING_OPTION =
  /^--(exclude(?!-from)[\w-]*|ignore[\w-]*|filter|env-?file[\w-]*|dotenv[\w-]*|kubeconfig)$/;
const SEARCH_VALUE =
  /^(-[ABCmdtTg]|--(include|i?glob|type|context|max-count|max-depth|(after|before)-context|indent))$/;
const SEARCH_GLOB = /^(-g|--include|--i?glob)$/;

/** The arguments that a command opens, and the globs that pick more files for it to open. */
export interface Opened {
  files: Field[];
  globs: string[];
}

const NOTHING: Opened = { files: [], globs: [] };

/** The patterns and the files of a command such as `grep`, `sed` or `jq`. */
export function searchIn(command: readonly Field[]): Opened & { patterns: Field[] } {
  const [program, ...args] = command;
  const { operands: kind, hasWindowsOptions } = traitsOf(program);
  const givesPattern = hasWindowsOptions
    ? /^-pattern$/i
    : ["jq", "yq"].includes(nameOf(program))
    ? /^(-f|--from-file)$/
    : /^(-[a-zA-Z]{0,4}[ef]|--(regexp|file|expression|files))$/;
  function isValue(at: number): boolean {
    const option = args[at - 1]?.text ?? "";
    if (givesPattern.test(option) || PASSING_OPTION.test(option)) return true;
    if (kind !== "filtered") return SEARCH_VALUE.test(option);
    // jq's `--arg` takes a name and a value.
    return /^(-[vF]|--indent)$/.test(option) ||
      hasWord(args.slice(Math.max(0, at - 2), at), /^--arg(json)?$/);
  }
  const isOption = (text: string): boolean =>
    text.startsWith("-") || (nameOf(program) === "findstr" && SLASH_OPTION.test(text));
  const operands = hasWindowsOptions
    ? operandsOf(command)
    : args.filter(({ text }, at) => text && !isOption(text) && !isValue(at));
  const hasPattern = args.some(({ text }) => givesPattern.test(text.split("=")[0] ?? ""));
  if (hasWord(args, /^--files$/)) return { ...NOTHING, patterns: [] };
  return {
    patterns: hasPattern ? valuesOf(args, givesPattern) : operands.slice(0, 1),
    files: [...operands.slice(hasPattern ? 0 : 1), ...valuesOf(args, /^(-f|--file)$/)],
    globs: valuesOf(args, SEARCH_GLOB).map(({ text }) => text.replace(/^--[\w-]+=/, "")),
  };
}

/** The arguments of any other program, without prose and without what it is told to pass over. */
function argumentsRead(command: readonly Field[]): Field[] {
  const [program, ...args] = command;
  // A runner such as npx may come before the program whose option it is.
  const passing = [PASSING_OPTION, traitsOf(program).passes, traitsOf(args[0]).passes];
  let option = "";
  return args.filter(({ text }, at) => {
    // Every word after zip's `-x` is an exclusion, up to the next option.
    const goesOn = nameOf(program) === "zip" && option === "-x" && !text.startsWith("-");
    if (!goesOn) option = optionAt(args, at);
    return !takesProse(option) && !passing.some((each) => each?.test(option));
  });
}

function openedByGit(args: readonly Field[]): Opened {
  // Git leaves out a path that starts with `:!`.
  const command = gitSubcommand(args).filter(({ text }) => !/^:[!^(]/.test(text));
  if (onlyNamesFiles(command)) return NOTHING;
  return command[0]?.text === "grep"
    ? searchIn(command)
    : { files: argumentsRead(command), globs: [] };
}

/** What this command opens. A program that we do not know is assumed to read its arguments. */
export function openedBy(fields: readonly Field[]): Opened {
  const command = unwrapped(fields);
  const [program, ...args] = command;
  const { operands, writes, hasWindowsOptions } = traitsOf(program);
  if (operands === "names" || operands === "printed") return NOTHING;
  if (searches(program)) return searchIn(command);
  if (hasWindowsOptions) {
    // What follows the file of `Add-Content` is the text to add.
    return { files: operandsOf(command).slice(0, writes === "first" ? 1 : undefined), globs: [] };
  }
  if (nameOf(program) === "command" && hasWord(args.slice(0, 1), /^-[vV]$/)) return NOTHING;
  if (nameOf(program) === "git") return openedByGit(args);
  if (nameOf(program) !== "find") return { files: argumentsRead(command), globs: [] };
  const { found, commands } = searchOf(args);
  const each = commands.map((words) =>
    openedBy(words.flatMap((word) => word.text === "{}" ? found : word))
  );
  return { files: each.flatMap(({ files }) => files), globs: each.flatMap(({ globs }) => globs) };
}

/** Whether this command surely takes its operands for files. To any other, a word may be a branch or a URL. */
export function surelyReads(fields: readonly Field[]): boolean {
  const [program, ...args] = unwrapped(fields);
  const subcommand = nameOf(program) === "git" ? gitSubcommand(args) : [];
  // `git show main:a` reads a file that need not be on the disk.
  const readsHistory = hasWord(subcommand.slice(0, 1), /^(show|cat-file)$/) && hasWord(args, /:/);
  return traitsOf(program).operands === "read" || searches(program) || readsHistory;
}
