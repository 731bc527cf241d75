// What we know of common programs. One that is missing here is assumed to run, and to read, its arguments.

import { type Field, programIn } from "./field.ts";

/** These run the command that follows their own options, here and as it is. */
const WRAPPER =
  /^(sudo|doas|env|exec|command|builtin|time|timeout|nice|nohup|setsid|stdbuf|xargs|cross-env)$/;
const WRAPPERS_VALUE = /^(-[ugInCDPLsk]|--user|--chdir)$/;

/** Their arguments may be code, but never a line for a shell. */
export const INTERPRETER = /^(python[\d.]*|node|deno|bun|ruby|perl|php)$/;
/** Their first operand says what to look for, and the others are the files to look in. */
export const SEARCHES = /^([efz]?grep|rg|ag|ack|sed|[gm]?awk|jq|yq)$/;
/** These look at a file's name or its attributes at most. */
export const ONLY_NAMES =
  /^(ls|tree|test|\[|stat|du|file|touch|chmod|chown|mkdir|cd|pushd|basename|dirname|realpath|readlink|which|type|man|echo|printf|true|:|export|unset|local|declare|readonly|venv|virtualenv|ssh-add)$/;
/** These show, copy or change the files that they are given. */
export const OPENS_FILES =
  /^(cat|tac|bat|head|tail|less|more|nl|strings|xxd|od|base64|cut|sort|diff|tee|cp|mv|scp|rsync|tar|zip|source|\.)$/;

/** A command without the well-known wrappers before it. */
export function unwrapped(fields: readonly Field[]): Field[] {
  let at = 0;
  while (WRAPPER.test(programIn(fields[at])) && at + 1 < fields.length) {
    let next = at + 1;
    for (let text; /^(-|\d|\w+=)/.test(text = fields[next]?.text ?? "");) {
      // `command -v` only looks a program up, `env -S` takes a whole line, and `xargs -a` reads a file.
      if (/^(-[vVa]$|-S|--split-string|--arg-file)/.test(text)) return fields.slice(at);
      next += WRAPPERS_VALUE.test(text) ? 2 : 1;
    }
    if (next >= fields.length) break;
    at = next;
  }
  return fields.slice(at);
}

/** The name of the program that a command runs, behind the well-known wrappers. */
export function programOf(fields: readonly Field[]): string {
  return programIn(unwrapped(fields)[0]);
}

/** Whether `xargs` is among these words. */
export function hasXargs(fields: readonly Field[]): boolean {
  return fields.some((field) => programIn(field) === "xargs");
}

/** Whether these words run what follows them in a container or on another machine. */
export function runsElsewhere(wrapper: readonly Field[]): boolean {
  return /^(ssh|docker(-compose)?|podman|nerdctl|kubectl|oc|lxc|vagrant|fly(ctl)?|heroku|gcloud|devcontainer|wsl)$/
    .test(programOf(wrapper));
}

/** Whether what follows this option is prose, such as the message of a commit. */
export function takesProse(option: string): boolean {
  return /^(-[a-z]?m|--([\w-]+-)?(message|title|body|description|notes?|comment|reason|summary|subject|text|prompt|grep))$/
    .test(option);
}

/** The subcommand of git and its arguments, after git's own options. */
export function gitSubcommand(args: readonly Field[]): Field[] {
  const at = args.findIndex(({ text }, at) =>
    !text.startsWith("-") &&
    !/^(-[Cc]|--(git-dir|work-tree|namespace))$/.test(args[at - 1]?.text ?? "")
  );
  return at < 0 ? [] : args.slice(at);
}
