// Expands a word as a shell would, as far as that can be done without running anything.

import type { Word, WordPart } from "unbash";
import { builtin } from "../system/runtime/builtins.ts";
import { absolutePath } from "../system/runtime/paths.ts";
import type { Spend } from "./limits.ts";
import { expandBraces, patternOf, textOf } from "./patterns.ts";

/** In a pattern, this marks a part whose value is not certain. */
const UNSURE = "\0";
/** In a pattern, this ends one argument and starts the next. */
const BREAK = "\x01";

/** Where a word is in the whole line. */
export interface Span {
  from: number;
  to: number;
  /** It is inside a string or a here-document that a shell runs. */
  isQuoted: boolean;
}

/** One argument. What cannot be expanded is as it was written. */
export interface Field {
  text: string;
  pattern: string;
  isKnown: boolean;
  /** The word that it came from, if the line has that as it is. */
  span?: Span | undefined;
}

/** What expansions depend on. */
export interface Scope {
  cwd: string | null;
  /** Every plain value that the line has given each variable. */
  variables: ReadonlyMap<string, readonly string[]>;
  spend: Spend;
}

/** The argument that is just this text. */
export function plainField(text: string, isKnown = true): Field {
  return { text, pattern: patternOf(text), isKnown };
}

/** A path as an absolute one. Null if that needs a folder that is not known. */
export function pathFrom(cwd: string | null, path: string): string | null {
  if (cwd === null && !/^(\/|[a-z]:[\\/])/i.test(path)) return null;
  // The shell has already expanded any `~` that was not quoted.
  const spelling = path.replace(/^~/, "./~");
  return absolutePath(spelling, { folder: () => cwd ?? "/", home: builtin("os").homedir });
}

/** A program's name, without its folder or the ending that it has on Windows. */
export function programIn({ text }: Field): string {
  return text.slice(Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\")) + 1)
    .replace(/\.(exe|cmd|bat)$/i, "");
}

function variable(name: string, written: string, isQuoted: boolean, scope: Scope): string {
  const values = scope.variables.get(name);
  const fixed = name === "HOME" ? builtin("os").homedir() : name === "PWD" ? scope.cwd : null;
  if (!values) return fixed ? patternOf(fixed) : UNSURE + patternOf(written);
  // We cannot tell which assignment ran, so the command is shown with all of them.
  const texts = values.flatMap((value) => isQuoted ? value : value.trim().split(/\s+/));
  return texts.map((text) => UNSURE + patternOf(text)).join(BREAK) || UNSURE + patternOf(written);
}

function patternOfParts(parts: readonly WordPart[], isQuoted: boolean, scope: Scope): string {
  return parts.map((part): string => {
    switch (part.type) {
      case "Literal":
        return isQuoted ? patternOf(part.value) : part.text;
      case "Glob":
      case "ExtendedGlob":
        return part.text;
      case "SingleQuoted":
      case "AnsiCQuoted":
        return patternOf(part.value);
      case "DoubleQuoted":
      case "LocaleString":
        return patternOfParts(part.parts, true, scope);
      case "BraceExpansion":
        return part.parts ? `{${patternOfParts(part.parts, false, scope)}}` : part.text;
      default: {
        const [, bare, braced] = /^\$(?:([\w@*]+)|\{([\w@*]+)\})$/.exec(part.text) ?? [];
        const name = /^(\$\(pwd\)|`pwd`)$/.test(part.text) ? "PWD" : bare ?? braced ?? "";
        return variable(name, part.text, isQuoted, scope);
      }
    }
  }).join("");
}

/** The arguments that a word becomes. Wildcards are left as they are. */
export function fieldsOf({ text, parts }: Word, scope: Scope, span?: Span): Field[] {
  const whole = (parts ? patternOfParts(parts, false, scope) : text)
    .replace(/\\[^]/g, (pair) => pair === "\\\n" ? "" : pair);
  const hasBraces = parts?.some(({ type }) => type === "BraceExpansion");
  const words = hasBraces ? expandBraces(whole, scope.spend).filter(Boolean) : [whole];
  return words.flatMap((word) => {
    scope.spend(word.length + 1);
    return word.replace(
      /^~[^/\\]*(?=\/|$)/,
      (tilde) => variable({ "~": "HOME", "~+": "PWD" }[tilde] ?? "", tilde, true, scope),
    ).split(BREAK);
  }).map((marked) => {
    const pattern = marked.replaceAll(UNSURE, "");
    return { text: textOf(pattern), pattern, isKnown: pattern === marked, span };
  });
}

/** The text of a here-document. */
export function documentText(
  { text, parts }: { text: string; parts: readonly WordPart[] | undefined },
  scope: Scope,
): string {
  if (!parts) return text;
  return textOf(patternOfParts(parts, true, scope)).replaceAll(UNSURE, "").replaceAll(BREAK, " ");
}
