// Finds a command that would show the model the value of a secret variable.

import { attempt } from "../../util/errors.ts";
import { hasWord, operandsOf } from "../programs/options.ts";
import { searchIn } from "../programs/reads.ts";
import { nameOf, onlyPrints, traitsOf } from "../programs/table.ts";
import { placeBehind, unwrapped } from "../programs/wrappers.ts";
import type { Field } from "../shell/field.ts";
import type { Run } from "../shell/line.ts";

const SECRET_WORD = /^(SECRET|TOKEN|(PG)?PASSWORD|PASSWD|PASSPHRASE|APIKEY)$/;
/** These words show a secret only after another word, as in `API_KEY`. Alone they are common names in loops. */
const SECRET_ENDING = /^(KEY|PASS|PWD|PAT)$/;
/** A name with one of these words is only about a secret, or holds a key that is meant to be public. */
const HARMLESS_WORD =
  /^(FILE|PATH|DIR|URL|URI|NAME|ID|ARN|LENGTH|LEN|COUNT|LIMIT|TTL|TYPE|PUBLIC|PUB|PUBLISHABLE|ANON|CACHE|PAGE|NEXT|HAS)$/;
/** A search of the variables for one of these words is a search for secrets. */
const SEARCHED_WORD =
  /(?<![a-z])(secret|token|pass(word|wd)?|key|apikey|api|auth|credential)s?(?![a-z])/i;
/** Code that prints all the variables or one, in JavaScript or Python. */
const PRINTING_CODE =
  /\b(?:console\.log|print)\((?:dict\()?(?:process\.env|os\.environ|os\.getenv)(?:(?:\.get\(|[.[(])["']?([A-Z_]+)["']?[\])]?)?\)/;

/** Stands for all the variables. */
const ALL = "*";

function isSecretName(name: string): boolean {
  const words = name.split("_");
  return !words.some((word) => HARMLESS_WORD.test(word)) &&
    words.some((word, at) => SECRET_WORD.test(word) || (at > 0 && SECRET_ENDING.test(word)));
}

/** The variables whose values this command prints. */
function printedBy(fields: readonly Field[]): string[] {
  // In `docker exec web env`, the variables are the container's, and hold secrets as often.
  const inner = placeBehind(fields)
    ? fields.findIndex(({ text }) => /^(print)?env$/.test(text))
    : -1;
  const command = unwrapped(fields.slice(inner > 1 ? inner : 0));
  const [program, ...args] = command;
  const names = operandsOf(command).map(({ text }) => text);
  if (onlyPrints(program)) {
    // In PowerShell, `$env:A -eq "b"` prints only the result.
    return program?.isForWindows && hasWord(args, /^-(eq|ne|like|match)$/i)
      ? []
      : args.flatMap(({ variables }) => variables ?? []);
  }
  switch (nameOf(program)) {
    case "env":
      return hasWord(args, /^(-i|-S.*|--(help|version))$/) ? [] : [ALL];
    case "set":
      return args.length === 0 ? [ALL] : [];
    case "printenv":
      return names.length > 0 ? names : [ALL];
    case "export":
    case "declare":
    case "typeset":
      if (!args.every(({ text }) => /^(-[px]+|\w+)$/.test(text))) return [];
      return names.length === 0 ? [ALL] : hasWord(args, /^-x?p/) ? names : [];
    case "get-childitem":
    case "get-item":
      return names.flatMap((name) => /^env:[\\/]?(.*)/i.exec(name)?.[1]?.toUpperCase() ?? [])
        .map((name) => name.replace(/(?<=.)\*|\*(?=.)/g, "") || ALL);
  }
  const { operands } = traitsOf(program);
  if (operands === "read" && hasWord(args, /^\/proc\/[^/]+\/environ$/)) return [ALL];
  const printing = operands === "code" &&
    args.map(({ text }) => PRINTING_CODE.exec(text)).find(Boolean);
  return printing ? [printing[1] ?? ALL] : [];
}

/**
 * Whether a search of all variables would show a secret. The search's words may say so, or it may match a
 * variable of ours.
 */
function findsSecret({ text }: Field, ignoresCase: boolean): boolean {
  const pattern = attempt(() => new RegExp(text.replaceAll("\\|", "|"), ignoresCase ? "i" : ""));
  return SEARCHED_WORD.test(text) ||
    Object.keys(globalThis.process.env).some((name) =>
      isSecretName(name) && pattern?.test(`${name}=`)
    );
}

/** Whether this stage of a pipeline passes a secret on. `isAll` says that it is fed all the variables. */
function passesOn({ fields }: Run, isAll: boolean): boolean {
  const command = unwrapped(fields);
  const { showsInput, operands } = traitsOf(command[0]);
  // `cut`, `sed` and `head -c` are how agents hide a value, and `grep -c` only counts.
  const hides = operands === "filtered" || nameOf(command[0]) === "cut" ||
    hasWord(command, /^(-[a-zA-Z]{0,2}[cqo][a-zA-Z\d]{0,2}|--(count|quiet)|Name)$/);
  if (!showsInput || hides) return false;
  if (!isAll || operands !== "searched" || hasWord(command, /^-[a-zA-Z]{0,2}v/)) return true;
  const ignoresCase = !!command[0]?.isForWindows || hasWord(command, /^-[a-zA-Z]{0,2}i/);
  return searchIn(command).patterns.some((pattern) => findsSecret(pattern, ignoresCase));
}

/** The secret variable, or `*` for all of them, whose value this command would show the model. */
export function shownSecret(run: Run): string | undefined {
  const name = run.isDoubtful || run.isGuess
    ? undefined
    : printedBy(run.fields).find((each) => each === ALL || isSecretName(each));
  // Output that ends in a file, a variable or another program is passed on and not shown.
  for (let pipe = name && run.to; pipe;) {
    const [reader] = pipe.readers;
    if (!reader || !passesOn(reader, name === ALL)) return undefined;
    pipe = reader.to;
  }
  return name;
}
