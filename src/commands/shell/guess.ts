// Reads a line of bash that is not valid. To miss nothing, it takes even quoted text for commands.

import { builtin } from "../../system/runtime/builtins.ts";
import { patternOf } from "./patterns.ts";
import type { LineContents } from "./line.ts";
import type { Field } from "./field.ts";

const MOVES = /(?:^|[^\w-])(?:cd|pushd|popd)\b/;
/** The first keeps quoted text in one word, and the second looks into it. */
const TOKENS = [
  /(?:"[^"]*"|'[^']*'|[^\s;&|(){}<>"'])+|[\n;&|(){}]/g,
  /[^\s;&|(){}<>"'`]+|[\n;&|(){}`]/g,
];

function fieldOf(token: string): Field {
  const text = token.replace(/["'`]/g, "").replace(
    /^(~|\$HOME)(?=$|\/)/,
    () => builtin("os").homedir(),
  );
  const pattern = patternOf(text).replace(/\\([*?])/g, "$1");
  return { text, pattern, isKnown: !text.includes("$") };
}

/** Adds whatever this line may run. */
export function guessRuns(line: string, from: string | null, { runs, spend }: LineContents): void {
  spend(line.length);
  const cwd = MOVES.test(line) ? null : from;
  // A backslash continues a line, and the `&` of `2>&1` ends nothing.
  const joined = line.replace(/\\\r?\n/g, " ").replace(/\d?>&\d/g, " ");
  // What is in brackets or comes down a pipe may be an operand.
  const isFed = /[|({]/.test(line);
  for (const tokens of TOKENS) {
    let fields: Field[] = [];
    for (const token of [...joined.match(tokens) ?? [], ";"]) {
      if (!/^[\n;&|(){}`]$/.test(token)) fields.push(fieldOf(token));
      else if (fields.length > 0) {
        runs.push({ fields, cwd, isFed, isGuess: true });
        fields = [];
      }
    }
  }
}
