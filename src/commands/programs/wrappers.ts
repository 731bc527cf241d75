// Finds the command behind the programs that run another.

import type { Field } from "../shell/field.ts";
import { RUNS } from "./find.ts";
import { hasWord } from "./options.ts";
import { nameOf, type Traits, traitsOf } from "./table.ts";

const TAKES_VALUE = /^(-[ugInCDPLsk]|--user|--chdir)$/;

/** A command without the well-known wrappers before it. */
export function unwrapped(fields: readonly Field[]): Field[] {
  let at = 0;
  while (traitsOf(fields[at]).wraps && at + 1 < fields.length) {
    let next = at + 1;
    for (let text; /^(-|\d|\w+=)/.test(text = fields[next]?.text ?? "");) {
      // `command -v` only looks a program up, `env -S` takes a whole line, and `xargs -a` reads a file.
      if (/^(-[vVa]$|-S|--split-string|--arg-file)/.test(text)) return fields.slice(at);
      next += TAKES_VALUE.test(text) ? 2 : 1;
    }
    if (next >= fields.length) break;
    at = next;
  }
  return fields.slice(at);
}

/** The name of the program that a command runs, behind the well-known wrappers. */
export function programOf(fields: readonly Field[]): string {
  return nameOf(unwrapped(fields)[0]);
}

/** Whether `xargs` is among these words. */
export function hasXargs(fields: readonly Field[]): boolean {
  return fields.some((field) => nameOf(field) === "xargs");
}

/** Where these words run the command that follows them, if not on this machine. */
export function placeBehind(wrapper: readonly Field[]): Traits["runsIn"] {
  return traitsOf(unwrapped(wrapper)[0]).runsIn;
}

/** Whether the word that follows these may be a program that they run. After `grep` or `cat` it is not. */
export function mayRunNext(wrapper: readonly Field[]): boolean {
  const [program, ...args] = unwrapped(wrapper);
  const { operands } = traitsOf(program);
  switch (nameOf(program)) {
    case "find":
      return hasWord(args, RUNS);
    case "git":
      return hasWord(args, /^(foreach|run)$/);
    case "command":
      return !hasWord(args, /^-[vV]$/);
    default:
      return !operands || operands === "code";
  }
}
