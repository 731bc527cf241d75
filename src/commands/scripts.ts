// Says which of a command's words are only text, and which are a script for a shell.

import { type Field, plainField, programIn } from "./field.ts";
import {
  gitSubcommand,
  INTERPRETER,
  ONLY_NAMES,
  OPENS_FILES,
  SEARCHES,
  takesProse,
  unwrapped,
} from "./programs.ts";

/** Any such program may take a script after `-c`, so a shell that we do not know is read too. */
const TAKES_SCRIPT = /(?<!^ssh|^push|^stash)(?<=sh)$|^(su|runuser|script|flock)$/;
const READS_SCRIPT = /^(?!push)(\w{0,2}|rba)sh$/;
/** A quoted argument of these is surely a script. For any other program it may be. */
const RUNS_ARGUMENTS = /^(watch|env|concurrently|parallel|hyperfine|ssh|tmux|git)$/;
const SCRIPT_OPTION = /^(-c|--(command|cmd|exec|call))$/;
const TAKES_TEXT =
  /^(gh|glab|curl|psql|mysql|sqlite3|find|tr|rm|eval|trap|read|claude|codex|gemini)$/;
const OTHER_SHELL = /^(pwsh|powershell|cmd)$/i;

/** Whether this is a program that only prints its arguments. */
export function onlyPrints(field: Field | undefined): boolean {
  return !!field && /^(echo|printf)$/.test(programIn(field));
}

/** What `echo` or `printf` prints, nearly. */
export function printedBy([program, ...args]: Field[]): string {
  const texts = args.map(({ text }) => text);
  while (/^(-[neE]+|--)$/.test(texts[0] ?? "")) texts.shift();
  const [format = "", ...values] = texts;
  let used = 0;
  const lines = program && programIn(program) === "printf"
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

/** A shell that a command starts, and the words before that which may move it. */
export type Shell =
  & { wrapper: Field[] }
  & (
    | { kind: "string"; script: Field; args?: Field[]; isDoubtful?: boolean }
    | { kind: "input" }
    | { kind: "other"; script: string }
  );

/** The arguments of a program that is no shell, but may give them to one, as `watch` does. */
function quotedScriptsIn(segment: Field[]): Shell[] {
  const [first, ...all] = unwrapped(segment);
  const program = programIn(first);
  if ([ONLY_NAMES, SEARCHES, OPENS_FILES, TAKES_TEXT, INTERPRETER].some((it) => it.test(program))) {
    return [];
  }
  const isGitRunner = /^(submodule|rebase|bisect|filter-branch)$/.test(
    gitSubcommand(all)[0]?.text ?? "",
  );
  const end = all.findIndex((field) =>
    INTERPRETER.test(programIn(field)) || SEARCHES.test(field.text)
  );
  return all.slice(0, end < 0 ? undefined : end).flatMap((field, at): Shell[] => {
    const [start = "", attached] = /^(?:(--[\w-]+)=|-S|alias\.[\w-]+=!?)/.exec(field.text) ?? [];
    const option = attached ?? all[at - 1]?.text ?? "";
    const isAlias = start.startsWith("alias");
    if (
      !/\S[\s<>]+\S/.test(field.text) || takesProse(option) ||
      (program === "git" && !isGitRunner && !isAlias)
    ) return [];
    const text = (isAlias && !start.endsWith("!") ? "git " : "") + field.text.slice(start.length);
    return [{
      kind: "string",
      script: start ? plainField(text, field.isKnown) : field,
      wrapper: segment.slice(0, segment.length - all.length + at),
      isDoubtful: !RUNS_ARGUMENTS.test(program) && !SCRIPT_OPTION.test(option),
    }];
  });
}

/** The shells that this segment starts, behind any wrappers. */
export function shellsIn(segment: Field[]): Shell[] {
  const names = segment.slice(0, programsEnd(segment)).map(programIn);
  const other = names.findIndex((name) => OTHER_SHELL.test(name));
  const first = names.findIndex((name) => TAKES_SCRIPT.test(name) || /^\$\{?SHELL/.test(name));
  const after = (at: number): Field[] => at < 0 ? [] : segment.slice(at + 1);
  const option = after(first).findIndex(({ text }) =>
    /^(-[a-zA-Z]{0,5}c[a-z]{0,5}|--command)$/.test(text)
  );
  const operands = option < 0 ? [] : after(first + 1 + option);
  const scriptAt = operands.findIndex(({ text }, at) =>
    !/^[-+][-\w]*$/.test(text) &&
    !/^[-+]\w*[oO]$/.test(segment[first + 1 + option + at]?.text ?? "")
  );
  const [script, , ...args] = scriptAt < 0 ? [] : operands.slice(scriptAt);
  if (script) return [{ kind: "string", script, args, wrapper: segment.slice(0, first) }];
  if (other >= 0) {
    return [{
      kind: "other",
      script: after(other).map(({ text }) => text).join(" "),
      wrapper: segment.slice(0, other),
    }];
  }
  const reader = names.findIndex((name, at) =>
    READS_SCRIPT.test(name) || (at === 0 && /^(source|\.)$/.test(name))
  );
  // A shell that is given a file runs that, and its input is only data.
  const file = after(reader).find(({ text }, at, all) =>
    !/^([-+<]|\/dev\/)/.test(text) && !/^[-+]\w*o$/.test(all[at - 1]?.text ?? "")
  );
  const isFed = !file || after(reader).some(({ text }) => text === "-s");
  // ssh gives its input to a shell on the other machine.
  const wrapper = segment.slice(0, names[reader] === "ssh" ? undefined : reader);
  return reader >= 0 && isFed ? [{ kind: "input", wrapper }] : quotedScriptsIn(segment);
}
