// Tells a command's options from its operands.

import type { Field } from "../shell/field.ts";
import { traitsOf } from "./table.ts";

/** The options of cmdlets whose value is no path. */
const CMDLET_VALUE =
  /^-(erroraction|ea|encoding|value|exclude|filter|include|pattern|depth|tail|head|totalcount|first|last|itemtype|context)$/i;
/** An option of cmd, such as `/s`. In Git Bash it is written with two slashes. */
export const SLASH_OPTION = /^\/\/?[a-z]{1,3}(:[\w-]*)?$/i;

/** Whether what follows this option is prose, such as the message of a commit. */
export function takesProse(option: string): boolean {
  return /^(-[a-z]?m|--([\w-]+-)?(message|title|body|description|notes?|comment|reason|summary|subject|text|prompt|grep))$/
    .test(option);
}

/** The option that an argument is the value of: the word before it, or its own start as in `--exclude=a`. */
export function optionAt(args: readonly Field[], at: number): string {
  return /^--[\w-]+(?==)/.exec(args[at]?.text ?? "")?.[0] ?? args[at - 1]?.text ?? "";
}

/** The values of the options that match. */
export function valuesOf(args: readonly Field[], option: RegExp): Field[] {
  return args.filter((_, at) => option.test(optionAt(args, at)));
}

/** Whether one of these arguments matches. */
export function hasWord(args: readonly Field[], word: RegExp): boolean {
  return args.some(({ text }) => word.test(text));
}

/** A command's arguments without its options. For a cmdlet, the options' values are left out too. */
export function operandsOf([program, ...args]: readonly Field[]): Field[] {
  if (!traitsOf(program).hasWindowsOptions) {
    const end = args.findIndex(({ text }) => text === "--");
    return args.filter(({ text }, at) => (end >= 0 && at > end) || !/^-./.test(text));
  }
  let option = "";
  return args.filter(({ text, continuesList }, at) => {
    if (!continuesList) option = args[at - 1]?.text ?? "";
    // A cmdlet takes `/tmp` for a path, and the commands of cmd have only one letter after the slash.
    return !/^(-.|\/[a-z](:|$))/i.test(text) && !CMDLET_VALUE.test(option);
  });
}
