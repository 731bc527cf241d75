// Expands a word as a shell would, as far as that can be done without running anything.

import type { CommandExpansionPart, ParameterExpansionPart, Word, WordPart } from "unbash";
import { type Field, joined, plainField, type Span } from "./field.ts";
import type { Spend } from "./limits.ts";
import { expandBraces, patternOf, textOf } from "./patterns.ts";
import type { State } from "./states.ts";

/** In a pattern, this marks a part whose value is not certain. */
const UNSURE = "\0";
/** In a pattern, this ends one argument and starts the next. */
const BREAK = "\x01";
/** In a pattern, this stands for quotes, which make an argument even of nothing. */
const QUOTES = "\x02";
/** These are numbers, which cannot lead out of a folder. So they count as known, and stay as they were written. */
const NUMBER = /^\$(\$|!|\?|#|\{?(RANDOM|PPID|BASHPID|UID|EPOCHSECONDS)\}?)$/;

/** What expansions depend on. */
export interface Scope {
  state: State;
  spend: Spend;
  /** What a substitution prints, if that is known. */
  outputOf(part: CommandExpansionPart): Field | undefined;
}

/** The words of a variable. `$1` is the first of `@`. */
function wordsOf(name: string, { state }: Scope): readonly Field[] | undefined {
  const words = state.variables.get(/^([1-9]\d*|\*)$/.test(name) ? "@" : name)?.words;
  if (!words) return name === "PWD" && state.cwd ? [plainField(state.cwd)] : undefined;
  return /^\d/.test(name) ? [words[Number(name) - 1] ?? plainField("")] : words;
}

/** The same for `${…}`, of whose operations we follow only those for a missing value. */
function wordsOfBraced(part: ParameterExpansionPart, scope: Scope): readonly Field[] | undefined {
  const { parameter, prefix, index, operation } = part;
  const all = prefix ? undefined : wordsOf(parameter, scope);
  const words = index
    ? (index.text === "@" ? all : undefined)
    : /^[@*]$/.test(parameter)
    ? all
    : all?.slice(0, 1);
  if (!operation) return words;
  if (operation.type !== "Default" || operation.operator.includes("+")) return undefined;
  const isEmpty = words ? words.every(({ text }) => !text) : parameter === "TMPDIR";
  if (!isEmpty) return words;
  return operation.operator === ":-" ? [valueOf(operation.operand, scope)] : undefined;
}

/** The pattern for what an expansion gives. Without quotes, a shell splits that at spaces and takes its wildcards. */
function patternOfWords(
  words: readonly Field[] | undefined,
  written: string,
  isQuoted: boolean,
  scope: Scope,
): string {
  if (!words || (!isQuoted && scope.state.variables.has("IFS"))) return UNSURE + patternOf(written);
  return words.map(({ pattern, isKnown }) => {
    scope.spend(pattern.length);
    if (!isKnown) return UNSURE + pattern;
    return isQuoted
      ? QUOTES + pattern
      : pattern.replace(/\\([*?[\]])|\\?[ \t\n]|(\\[^])/g, (_, wildcard, pair) =>
        wildcard ?? pair ?? BREAK);
  }).join(BREAK);
}

function patternOfParts(parts: readonly WordPart[], isQuoted: boolean, scope: Scope): string {
  return parts.map((part): string => {
    const expanded = (words: readonly Field[] | undefined): string =>
      patternOfWords(words, part.text, isQuoted, scope);
    if (
      part.type === "ArithmeticExpansion" || (part.type !== "Literal" && NUMBER.test(part.text))
    ) {
      return patternOf(part.text.replace(/[\s/.]/g, ""));
    }
    switch (part.type) {
      case "Literal":
        return isQuoted ? patternOf(part.value) : part.text;
      case "Glob":
      case "ExtendedGlob":
        return part.text;
      case "SingleQuoted":
      case "AnsiCQuoted":
        return QUOTES + patternOf(part.value);
      case "DoubleQuoted":
      case "LocaleString":
        return (part.parts.length > 0 ? "" : QUOTES) + patternOfParts(part.parts, true, scope);
      case "BraceExpansion":
        return part.parts ? `{${patternOfParts(part.parts, false, scope)}}` : part.text;
      case "SimpleExpansion": {
        const words = wordsOf(part.text.slice(1), scope);
        if (part.text === "$*" && words && isQuoted) return expanded([joined(words, " ")]);
        return expanded(/^\$[@*]$/.test(part.text) ? words : words?.slice(0, 1));
      }
      case "ParameterExpansion":
        return expanded(wordsOfBraced(part, scope));
      default: {
        const output = part.type === "CommandExpansion" && scope.outputOf(part);
        return expanded(output ? [output] : undefined);
      }
    }
  }).join("");
}

function fieldIn(marked: string, span?: Span): Field {
  const pattern = marked.replaceAll(UNSURE, "").replaceAll(QUOTES, "");
  return { text: textOf(pattern), pattern, isKnown: !marked.includes(UNSURE), span };
}

function withTilde(pattern: string, scope: Scope): string {
  return pattern.replace(
    /^~[^/\\]*(?=\/|$)/,
    (tilde) =>
      patternOfWords(wordsOf({ "~": "HOME", "~+": "PWD" }[tilde] ?? "", scope), tilde, true, scope),
  );
}

function withoutContinuations(pattern: string): string {
  return pattern.replace(/\\[^]/g, (pair) => pair === "\\\n" ? "" : pair);
}

/** The arguments that a word becomes. Wildcards are left as they are. */
export function fieldsOf({ text, parts }: Word, scope: Scope, span?: Span): Field[] {
  const whole = withoutContinuations(parts ? patternOfParts(parts, false, scope) : text);
  const hasBraces = parts?.some(({ type }) => type === "BraceExpansion");
  return (hasBraces ? expandBraces(whole, scope.spend) : [whole]).flatMap((word) => {
    scope.spend(word.length + 1);
    return withTilde(word, scope).split(BREAK).filter(Boolean).map((marked) =>
      fieldIn(marked, span)
    );
  });
}

/** What a word gives when it is assigned. It is never split, and its wildcards are text. */
export function valueOf({ text, parts }: Word, scope: Scope): Field {
  const literal = (written: string): string =>
    withoutContinuations(written).replace(/\\[^]|[{},*?[\]()]/g, (it) => it[1] ? it : `\\${it}`);
  const patterns = parts?.map((part) =>
    /^(Literal|Glob|ExtendedGlob)$/.test(part.type) ||
      (part.type === "BraceExpansion" && !part.parts)
      ? literal(part.text)
      : patternOfParts([part], true, scope)
  );
  return fieldIn(withTilde(patterns?.join("") ?? literal(text), scope).replaceAll(BREAK, " "));
}

/** The text of a here-document. */
export function documentText(
  { text, parts }: { text: string; parts: readonly WordPart[] | undefined },
  scope: Scope,
): string {
  return parts ? fieldIn(patternOfParts(parts, true, scope).replaceAll(BREAK, " ")).text : text;
}
