// Expands a word as a shell would, as far as is possible without running anything.

import type { CommandExpansionPart, ParameterExpansionPart, Word, WordPart } from "unbash";
import { type Field, joined, plainField, type Span } from "./field.ts";
import type { Spend } from "./limits.ts";
import { expandBracesIn, patternOf, textOf } from "./patterns.ts";
import type { State } from "./states.ts";

/** Variables that hold numbers cannot lead out of a folder. So they count as known, and stay as they were written. */
const NUMBER = /^\$(\$|!|\?|#|\{?(RANDOM|PPID|BASHPID|UID|EPOCHSECONDS)\}?)$/;

/** A part of a word that was quoted or expanded. The word's other parts are plain strings, in the form of a pattern. */
interface Piece extends Pick<Field, "pattern" | "isKnown" | "variables"> {
  /** It makes an argument even if it is empty, as `""` does. */
  isQuoted: boolean;
  /** An expansion was split here, so a new argument starts. */
  startsField?: boolean;
}

type Part = string | Piece;

/** What expansions depend on. */
export interface Scope {
  state: State;
  spend: Spend;
  /** What a substitution prints, or undefined if we cannot know. */
  outputOf(part: CommandExpansionPart): Field | undefined;
}

/** The words of a variable. `$1` is the first of `@`. */
function wordsOf(name: string, { state }: Scope): readonly Field[] | undefined {
  const words = state.variables.get(/^([1-9]\d*|\*)$/.test(name) ? "@" : name)?.words;
  if (!words) {
    return name === "PWD" && state.cwd && !state.isVague ? [plainField(state.cwd)] : undefined;
  }
  return /^\d/.test(name) ? [words[Number(name) - 1] ?? plainField("")] : words;
}

/** The words that `${…}` expands to. Of its operations we follow only the ones that supply a missing value. */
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

function quoted(text: string): Piece {
  return { pattern: patternOf(text), isKnown: true, isQuoted: true };
}

/**
 * What an expansion gives. Without quotes, a shell splits that at spaces and takes its wildcards. If the
 * words are not known, `unknown` stands in for them.
 */
function piecesOfWords(
  words: readonly Field[] | undefined,
  unknown: { written: string; variable?: string | undefined },
  isQuoted: boolean,
  scope: Scope,
): Piece[] {
  if (!words || (!isQuoted && scope.state.variables.has("IFS"))) {
    const variables = !words && unknown.variable ? [unknown.variable] : [];
    return [{ ...quoted(unknown.written), isKnown: false, variables }];
  }
  return words.flatMap(({ pattern, isKnown, variables }, wordAt): Piece[] => {
    scope.spend(pattern.length);
    if (isQuoted || !isKnown) {
      return [{ pattern, isKnown, variables, isQuoted: true, startsField: wordAt > 0 }];
    }
    return pattern.replace(/\\([^])/g, (pair, char) => "*?[] \t\n".includes(char) ? char : pair)
      .split(/[ \t\n]/)
      .map((pattern, at) => ({ pattern, isKnown, isQuoted, startsField: wordAt + at > 0 }));
  });
}

function withoutContinuations(pattern: string): string {
  return pattern.replace(/\\[^]/g, (pair) => pair === "\\\n" ? "" : pair);
}

function expanded(part: WordPart, isQuoted: boolean, scope: Scope): Part[] {
  const piecesOf = (words: readonly Field[] | undefined, variable?: string): Piece[] =>
    piecesOfWords(words, { written: part.text, variable }, isQuoted, scope);
  if (part.type === "ArithmeticExpansion" || (part.type !== "Literal" && NUMBER.test(part.text))) {
    return [quoted(part.text.replace(/[\s/.]/g, ""))];
  }
  switch (part.type) {
    case "Literal":
      return [isQuoted ? quoted(part.value) : withoutContinuations(part.text)];
    case "Glob":
    case "ExtendedGlob":
      return [part.text];
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [quoted(part.value)];
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.length > 0 ? allExpanded(part.parts, true, scope) : [quoted("")];
    case "BraceExpansion":
      return part.parts ? ["{", ...allExpanded(part.parts, false, scope), "}"] : [part.text];
    case "SimpleExpansion": {
      const name = part.text.slice(1);
      const words = wordsOf(name, scope);
      if (name === "*" && words && isQuoted) return piecesOf([joined(words, " ")]);
      return piecesOf(/^[@*]$/.test(name) ? words : words?.slice(0, 1), name);
    }
    case "ParameterExpansion": {
      const { parameter, prefix, operation } = part;
      // `${#a}`, `${a:+set}` and `${a:0:4}` do not give the whole value.
      const givesValue = !prefix &&
        (!operation || (operation.type === "Default" && !operation.operator.includes("+")));
      return piecesOf(wordsOfBraced(part, scope), givesValue ? parameter : undefined);
    }
    default: {
      const output = part.type === "CommandExpansion" && scope.outputOf(part);
      return piecesOf(output ? [output] : undefined);
    }
  }
}

function allExpanded(parts: readonly WordPart[], isQuoted: boolean, scope: Scope): Part[] {
  return parts.flatMap((part) => expanded(part, isQuoted, scope));
}

/** A word's parts, with a leading `~` expanded. */
function withTilde(parts: Part[], scope: Scope): Part[] {
  const end = parts.findIndex((part) => typeof part !== "string");
  const start = parts.slice(0, end < 0 ? undefined : end).join("");
  const [tilde] = /^~[^/\\]*(?=\/|$)/.exec(start) ?? [];
  if (!tilde) return parts;
  const rest = end < 0 ? [] : parts.slice(end);
  // In `~$USER` the tilde goes on, and is not the home folder.
  const name = tilde === start && rest.length > 0 ? "" : { "~": "HOME", "~+": "PWD" }[tilde];
  const folder = piecesOfWords(wordsOf(name ?? "", scope), { written: tilde }, true, scope);
  return [...folder, start.slice(tilde.length), ...rest];
}

/** The arguments that these parts make. */
function fieldsIn(parts: readonly Part[], span?: Span): Field[] {
  const groups: Piece[][] = [[]];
  for (const part of parts) {
    const piece = typeof part === "string"
      ? { pattern: part, isKnown: true, isQuoted: false }
      : part;
    if ("startsField" in piece && piece.startsField) groups.push([]);
    groups.at(-1)?.push(piece);
  }
  return groups.filter((pieces) => pieces.some(({ pattern, isQuoted }) => pattern || isQuoted))
    .map((pieces) => {
      const pattern = pieces.map((piece) => piece.pattern).join("");
      const isKnown = pieces.every((piece) => piece.isKnown);
      const variables = isKnown ? undefined : pieces.flatMap((piece) => piece.variables ?? []);
      return { text: textOf(pattern), pattern, isKnown, variables, span };
    });
}

/** The arguments that a word becomes. Wildcards are left as they are. */
export function fieldsOf({ text, parts }: Word, scope: Scope, span?: Span): Field[] {
  const whole = parts ? allExpanded(parts, false, scope) : [withoutContinuations(text)];
  const hasBraces = parts?.some(({ type }) => type === "BraceExpansion");
  return (hasBraces ? expandBracesIn(whole, scope.spend) : [whole]).flatMap((word) => {
    const fields = fieldsIn(withTilde(word, scope), span);
    for (const { pattern } of fields) scope.spend(pattern.length + 1);
    return fields;
  });
}

/** What a word gives when it is assigned. It is never split, and its wildcards are text. */
export function valueOf({ text, parts }: Word, scope: Scope): Field {
  const literal = (written: string): string =>
    withoutContinuations(written).replace(/\\[^]|[{},*?[\]()]/g, (it) => it[1] ? it : `\\${it}`);
  const all = parts?.flatMap((part) =>
    /^(Literal|Glob|ExtendedGlob)$/.test(part.type) ||
      (part.type === "BraceExpansion" && !part.parts)
      ? literal(part.text)
      : expanded(part, true, scope)
  );
  return joined(fieldsIn(withTilde(all ?? [literal(text)], scope)), " ");
}

/** The text of a here-document. */
export function documentText(
  { text, parts }: { text: string; parts: readonly WordPart[] | undefined },
  scope: Scope,
): string {
  return parts ? joined(fieldsIn(allExpanded(parts, true, scope)), " ").text : text;
}
