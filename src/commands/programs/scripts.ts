// Says which of a command's words are only text, and which are a script for a shell.

import { type Field, plainField } from "../shell/field.ts";
import { gitSubcommand } from "./git.ts";
import { hasWord, takesProse } from "./options.ts";
import { nameOf, onlyPrints, searches, traitsOf } from "./table.ts";
import { mayRunNext, unwrapped } from "./wrappers.ts";

/** For any program, a quoted argument after one of these options is a script. That covers shells that we do not know. */
const SCRIPT_OPTION = /^(-l?c|--(command|cmd|exec|call))$/;

/** What `echo` or `printf` prints, nearly. */
export function printedBy([program, ...args]: Field[]): string {
  const texts = args.map(({ text }) => text);
  while (/^(-[neE]+|--)$/.test(texts[0] ?? "")) texts.shift();
  const [format = "", ...values] = texts;
  let used = 0;
  const lines = nameOf(program) === "printf"
    ? [format.replace(/%[sbq]/g, () => values[used++] ?? ""), ...values.slice(used)]
    : [texts.join(" ")];
  return lines.join("\n").replaceAll("\\n", "\n");
}

/** A command's words in parts, since `find` runs one command before each `;`. The rest of an `echo` is left out. */
export function segmentsOf(fields: Field[]): Field[][] {
  if (onlyPrints(fields[0])) return [fields.slice(0, 1)];
  const segments: Field[][] = [[]];
  fields.forEach((field, at) => {
    const isEnd = field.text === ";" || (field.text === "+" && fields[at - 1]?.text === "{}");
    if (isEnd) segments.push([]);
    else segments.at(-1)?.push(field);
  });
  return segments;
}

/** How many of a segment's first words may name a program. What follows an `echo` is text. */
export function programsEnd(segment: Field[]): number {
  // After an option such as `-u`, "echo" may be that option's value.
  const at = segment.findIndex((field, at) =>
    onlyPrints(field) && !/^-\w$/.test(segment[at - 1]?.text ?? "")
  );
  return at < 0 ? segment.length : at + 1;
}

/** A shell that a command starts. `wrapper` has the words before the shell, which may change its folder. */
export type Shell =
  & { wrapper: Field[] }
  & (
    | { kind: "string"; script: Field; args?: Field[]; isDoubtful?: boolean }
    | { kind: "input" }
    | { kind: "powershell" | "cmd"; script: string }
  );

/** The quoted arguments of a program that is no shell but may pass them to a shell, as `watch` does. */
function quotedScriptsIn(segment: Field[]): Shell[] {
  const [program, ...args] = unwrapped(segment);
  const { operands, runsQuoted } = traitsOf(program);
  if (operands) return [];
  const isGitRunner = hasWord(
    gitSubcommand(args).slice(0, 1),
    /^(submodule|rebase|bisect|filter-branch)$/,
  );
  // What follows an interpreter or a client, as in `docker exec db psql`, is in that program's language.
  const end = args.findIndex((field) => {
    const { operands, isDatabaseClient } = traitsOf(field);
    return operands === "code" || isDatabaseClient || searches(field);
  });
  return args.slice(0, end < 0 ? undefined : end).flatMap((field, at): Shell[] => {
    const [start = "", attached] = /^(?:(--[\w-]+)=|-S|alias\.[\w-]+=!?)/.exec(field.text) ?? [];
    const option = attached ?? args[at - 1]?.text ?? "";
    const isAlias = start.startsWith("alias");
    const isGitText = nameOf(program) === "git" && !isGitRunner && !isAlias;
    if (!/\S[\s<>]+\S/.test(field.text) || takesProse(option) || isGitText) return [];
    const text = (isAlias && !start.endsWith("!") ? "git " : "") + field.text.slice(start.length);
    return [{
      kind: "string",
      script: start ? plainField(text, field.isKnown) : field,
      wrapper: segment.slice(0, segment.length - args.length + at),
      isDoubtful: !runsQuoted && !SCRIPT_OPTION.test(option),
    }];
  });
}

/** The script after a shell's `-c`, with the arguments that the script is given. */
function scriptAfterOption(args: Field[]): { script: Field; args: Field[] } | undefined {
  const option = args.findIndex(({ text }) => /^(-[a-zA-Z]{0,5}c[a-z]{0,5}|--command)$/.test(text));
  const scriptAt = args.findIndex(({ text }, at) =>
    at > option && !/^[-+][-\w]*$/.test(text) && !/^[-+]\w*[oO]$/.test(args[at - 1]?.text ?? "")
  );
  const script = option >= 0 && args[scriptAt];
  // The word after the script is its own name.
  return script ? { script, args: args.slice(scriptAt + 2) } : undefined;
}

/** Whether a shell with these arguments runs its input. If it is given a file, its input is only data. */
function runsInput(args: Field[]): boolean {
  const hasFile = args.some(({ text }, at) =>
    !/^([-+<]|\/dev\/)/.test(text) && !/^[-+]\w*o$/.test(args[at - 1]?.text ?? "")
  );
  return !hasFile || hasWord(args, /^-s$/);
}

/** The script in the arguments of PowerShell or cmd, which both join their arguments with spaces. */
function windowsScript(args: Field[]): string {
  const option = args.findIndex(({ text }) => /^(-c(o[a-z]*)?|\/\/?[ck])$/i.test(text));
  const words = args.slice(option + 1).map(({ text }) => text);
  const quoted = words.map((word, at) =>
    at > 0 && /\s/.test(word) && !word.includes('"') ? `"${word}"` : word
  );
  return hasWord(args.slice(0, option < 0 ? undefined : option), /^-f(ile)?$/i)
    ? ""
    : quoted.join(" ");
}

/** The shells that this segment starts, behind any wrappers. */
export function shellsIn(segment: Field[]): Shell[] {
  const at = segment.slice(0, programsEnd(segment)).findIndex((field, at) => {
    const { shell, takesScript } = traitsOf(field);
    return shell || takesScript || /^\$\{?SHELL\b/.test(field.text) ||
      (at === 0 && /^(source|\.)$/.test(field.text));
  });
  const wrapper = segment.slice(0, Math.max(0, at));
  if (at >= 0 && mayRunNext(wrapper)) {
    const args = segment.slice(at + 1);
    const { shell, takesScript } = traitsOf(segment[at]);
    if (shell && shell !== "bash") return [{ kind: shell, script: windowsScript(args), wrapper }];
    const given = scriptAfterOption(args);
    if (given) return [{ kind: "string", ...given, wrapper }];
    if (!takesScript && runsInput(args)) return [{ kind: "input", wrapper }];
  }
  const quoted = quotedScriptsIn(segment);
  // With only a host's name, ssh gives its input to a shell on the other machine.
  const [program, ...args] = unwrapped(segment);
  const operands = args.filter((_, at) => !args.slice(Math.max(0, at - 1), at + 1).some(isOption));
  return nameOf(program) === "ssh" && quoted.length === 0 && operands.length <= 1
    ? [{ kind: "input", wrapper: segment }]
    : quoted;
}

function isOption({ text }: Field): boolean {
  return text.startsWith("-");
}
