// Says which of a command's words are only text, and which are a script for a shell.

import { type Field, programIn } from "./words.ts";

/** Any such program may take a script after `-c`, so a shell that we do not know is read too. */
const TAKES_SCRIPT = /sh$|^(su|runuser|script|flock)$/;
const READS_SCRIPT = /^(?!push)(\w{0,2}|rba)sh$/;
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

/** A shell that a command starts. */
export type Shell =
  | { kind: "string"; script: Field; args: Field[] }
  | { kind: "input" }
  | { kind: "other"; script: string };

/** The shell that this segment starts, behind any wrappers. */
export function shellIn(segment: Field[]): Shell | undefined {
  const names = segment.slice(0, programsEnd(segment)).map(programIn);
  const other = names.findIndex((name) => OTHER_SHELL.test(name));
  const first = names.findIndex((name) => TAKES_SCRIPT.test(name) || /^\$\{?SHELL/.test(name));
  const after = (at: number): Field[] => at < 0 ? [] : segment.slice(at + 1);
  const option = after(first).findIndex(({ text }) =>
    /^(-[a-zA-Z]{0,5}c[a-z]{0,5}|--command)$/.test(text)
  );
  const [script, ...args] = option < 0
    ? []
    : after(first + 1 + option).filter(({ text }, at) => at > 1 || !/^-[-\w]$/.test(text));
  if (script) return { kind: "string", script, args: args.slice(1) };
  if (other >= 0) {
    return { kind: "other", script: after(other).map(({ text }) => text).join(" ") };
  }
  const reader = names.findIndex((name, at) =>
    READS_SCRIPT.test(name) || (at === 0 && /^(source|\.)$/.test(name))
  );
  // A shell that is given a file runs that, and its input is only data.
  const file = after(reader).find(({ text }, at, all) =>
    !/^([-+<]|\/dev\/)/.test(text) && !/^[-+]\w*o$/.test(all[at - 1]?.text ?? "")
  );
  const isFed = !file || after(reader).some(({ text }) => text === "-s");
  return reader >= 0 && isFed ? { kind: "input" } : undefined;
}
