// One argument of a command, after the shell has expanded it.

import { builtin } from "../../system/runtime/builtins.ts";
import { absolutePath } from "../../system/runtime/paths.ts";
import { patternOf } from "./patterns.ts";

/** A relative path with nothing to resolve in it. */
const PLAIN_NAMES = /^\w[\w.-]*(\/\w[\w.-]*){0,20}$/;

/** Where a word is in the whole line. */
export interface Span {
  from: number;
  to: number;
  /** It is inside a string or a here-document that a shell runs. */
  isQuoted: boolean;
  /** It has a variable or a substitution, so it may stand for other words too. */
  isExpanded: boolean;
}

/** One argument. What cannot be expanded is as it was written. */
export interface Field {
  text: string;
  /** The text, with a backslash before each character that was quoted and so is no wildcard. */
  pattern: string;
  isKnown: boolean;
  /** The variables from outside the line whose whole values it holds. */
  variables?: readonly string[] | undefined;
  /** It is from a line for PowerShell or cmd. */
  isForWindows?: boolean | undefined;
  /** In PowerShell, a comma joins it to the argument before it. */
  continuesList?: boolean | undefined;
  /** The word that it came from, if the line has that as it is. */
  span?: Span | undefined;
}

/** The argument that is just this text. */
export function plainField(text: string, isKnown = true): Field {
  return { text, pattern: patternOf(text), isKnown };
}

/** A path as an absolute one. Null if the path is relative and the folder is not known. */
export function pathFrom(cwd: string | null, path: string): string | null {
  if (cwd === null && !/^(\/|[a-z]:[\\/])/i.test(path)) return null;
  // Resolving rebuilds the whole path name by name, which after many a `cd` takes hundreds of megabytes.
  if (cwd && /^\/[^/]/.test(cwd) && PLAIN_NAMES.test(path)) return `${cwd}/${path}`;
  // The shell has already expanded any `~` that was not quoted.
  const spelling = path.replace(/^~/, "./~");
  return absolutePath(spelling, { folder: () => cwd ?? "/", home: builtin("os").homedir });
}

/** A program's name, without its folder, the ending that it has on Windows, or a version as in `prisma@latest`. */
export function programIn(field: Field | undefined): string {
  const text = field?.text ?? "";
  return text.slice(Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\")) + 1)
    .replace(/\.(exe|cmd|bat)$|(?<=.)@(latest|next|beta|canary|[~^v]?\d[\w.-]*)$/i, "");
}

/** Several fields joined into one. */
export function joined(fields: readonly Field[], between: string): Field {
  return {
    text: fields.map(({ text }) => text).join(between),
    pattern: fields.map(({ pattern }) => pattern).join(between),
    isKnown: fields.every(({ isKnown }) => isKnown),
    variables: fields.flatMap(({ variables }) => variables ?? []),
  };
}
