// Tells the arguments that a command opens from those that it only names.

import { type Field, programIn } from "../field.ts";
import { searchOf } from "../find.ts";
import { gitSubcommand, ONLY_NAMES, SEARCHES, takesProse, unwrapped } from "../programs.ts";

/** What follows one of these is left out, or is handed to a program that uses it without showing it. */
const PASSING_OPTION =
  /^--(exclude(?!-from)[\w-]*|ignore[\w-]*|filter|env-?file[\w-]*|dotenv[\w-]*|kubeconfig)$/;
/** The same for options that mean this to some programs only. */
const OWN_PASSING_OPTIONS: readonly [program: RegExp, option: RegExp][] = [
  [/^(ssh|scp|sftp|ssh-copy-id)$/, /^-[io]$/],
  [/^(dotenvx?|env-cmd)$/, /^-[ef]$/],
  [/^(zip|diff)$/, /^-x$/],
  [/^(python[\d.]*|uv)$/, /^(venv|virtualenv)$/],
];
const SEARCH_VALUE =
  /^(-[ABCmdtTgv]|--(include|i?glob|type|context|max-count|max-depth|(after|before)-context|indent))$/;
const SEARCH_GLOB = /^(-g|--include|--i?glob)$/;
const GIT_ONLY_NAMES =
  /^(check-ignore|check-attr|ls-files|ls-tree|status|update-index|reset|rev-list|branch|tag|config)$/;

/** The arguments that a command opens, and the globs that pick more files for it to open. */
export interface Opened {
  files: Field[];
  globs: string[];
}

const NOTHING: Opened = { files: [], globs: [] };

/** An argument's option: the word before it, or its own start as in `--exclude=a`. */
function optionAt(args: readonly Field[], at: number): string {
  return /^--[\w-]+(?==)/.exec(args[at]?.text ?? "")?.[0] ?? args[at - 1]?.text ?? "";
}

/** The same for `grep`, `sed` and `jq`, which take a pattern before their files. */
function searched(program: string, args: readonly Field[]): Opened {
  const isFilter = /^(jq|yq|sed|[gm]?awk)$/.test(program);
  const givesPattern = program.endsWith("q")
    ? /^(-f|--from-file)$/
    : /^(-[a-zA-Z]{0,4}[ef]|--(regexp|file|expression|files))$/;
  const isValue = (at: number): boolean =>
    givesPattern.test(args[at - 1]?.text ?? "") || PASSING_OPTION.test(args[at - 1]?.text ?? "") ||
    (isFilter
      ? /^(-[vF]|--indent)$/.test(args[at - 1]?.text ?? "") ||
        [1, 2].some((back) => /^--arg(json)?$/.test(args[at - back]?.text ?? ""))
      : SEARCH_VALUE.test(args[at - 1]?.text ?? "") && args[at - 1]?.text !== "-v");
  const operands = args.filter(({ text }, at) => text && !text.startsWith("-") && !isValue(at));
  const hasPattern = args.some(({ text }) => givesPattern.test(text.split("=")[0] ?? ""));
  const valuesOf = (option: RegExp): Field[] =>
    args.filter((_, at) => option.test(optionAt(args, at)));
  if (args.some(({ text }) => text === "--files")) return NOTHING;
  return {
    files: [...operands.slice(hasPattern ? 0 : 1), ...valuesOf(/^(-f|--file)$/)],
    globs: valuesOf(SEARCH_GLOB).map(({ text }) => text.replace(/^--[\w-]+=/, "")),
  };
}

function isOnlyNamedByGit(subcommand: string, texts: string[]): boolean {
  const has = (option: RegExp): boolean => texts.some((text) => option.test(text));
  if (subcommand === "rm") return has(/^--cached$/);
  if (subcommand === "restore") return has(/^(--staged|-S)$/) && !has(/^(--worktree|-W)$/);
  const showsLines = has(/^(-p|-u|--patch|-L.*)$/);
  if (subcommand === "log") return !showsLines;
  return GIT_ONLY_NAMES.test(subcommand) ||
    (has(/^--(stat|name-only|name-status|quiet)$/) && !showsLines &&
      /^(diff|show)$/.test(subcommand));
}

/** What this command opens. A program that we do not know is assumed to read its arguments. */
export function openedBy(fields: readonly Field[]): Opened {
  const [first, ...all] = unwrapped(fields);
  const program = programIn(first);
  if (ONLY_NAMES.test(program) || (program === "command" && /^-[vV]$/.test(all[0]?.text ?? ""))) {
    return NOTHING;
  }
  if (program === "find") {
    const { found, commands } = searchOf(all);
    const each = commands.map((command) =>
      openedBy(command.flatMap((it) => it.text === "{}" ? found : it))
    );
    return { files: each.flatMap(({ files }) => files), globs: each.flatMap(({ globs }) => globs) };
  }
  const [subcommand = "", ...rest] = program === "git"
    ? gitSubcommand(all).map(({ text }) => text)
    : [];
  if (subcommand && isOnlyNamedByGit(subcommand, rest)) return NOTHING;
  // Git leaves out a path that starts like this.
  const args = (subcommand ? gitSubcommand(all).slice(1) : all).filter(({ text }) =>
    !/^:[!^(]/.test(text)
  );
  if (SEARCHES.test(program) || subcommand === "grep") return searched(program, args);
  // A runner such as npx may come before the program whose option it is.
  const own = OWN_PASSING_OPTIONS.filter(([name]) =>
    [program, all[0]?.text ?? ""].some((it) => name.test(it))
  );
  let option = "";
  const files = args.filter(({ text }, at) => {
    // Every word after zip's `-x` is an exclusion, up to the next option.
    const goesOn = program === "zip" && option === "-x" && !text.startsWith("-");
    if (!goesOn) option = optionAt(args, at);
    return !PASSING_OPTION.test(option) && !takesProse(option) &&
      !own.some(([, passing]) => passing.test(option));
  });
  return { files, globs: [] };
}
