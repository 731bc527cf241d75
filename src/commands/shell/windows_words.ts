// Expands the variables in a word for PowerShell or cmd, and knows what a few cmdlets give.

import { builtin } from "../../system/runtime/builtins.ts";
import { ALL_NAMES, SOME_NAMES } from "../programs/find.ts";
import { operandsOf, valuesOf } from "../programs/options.ts";
import { nameOf } from "../programs/table.ts";
import { type Field, joined } from "./field.ts";
import { patternOf } from "./patterns.ts";
import type { Place } from "./states.ts";

/** Each variable's values, by its name in lowercase. One of the environment has `env:` before its name. */
export type Variables = Map<string, Field[]>;

/** A variable, with a property that gives its path, or a subexpression or an escape inside quotes. */
const EXPANSIONS = {
  powershell:
    /(`[^]|\$\([^)]{0,200}\)?|\$\{[\w:]+\}|\$(?:env:)?\w+(?:\.(?:FullName|Path)\b)?|%[a-z]\w+%)/i,
  cmd: /(%[a-z_]\w+%|%%?~?[a-z]\b)/i,
};

/** The argument for a text. Cmdlets take `*` and `?` for wildcards even in quotes. */
export function windowsField(text: string, isKnown = true): Field {
  const pattern = patternOf(text.replaceAll("\\", "/")).replace(/\\([*?])/g, "$1");
  return { text, pattern, isKnown, isForWindows: true };
}

/** The variables that every script starts with. */
export function startingVariables(): Variables {
  const { homedir, tmpdir } = builtin("os");
  return new Map([
    ...["home", "env:home", "env:userprofile"].map((name) => [name, homedir()]),
    ...["env:temp", "env:tmp"].map((name) => [name, tmpdir()]),
  ].map(([name = "", value = ""]) => [name, [windowsField(value)]]));
}

function valuesOfVariable(written: string, variables: Variables, place: Place): Field[] {
  const name = written.startsWith("%")
    ? `env:${written.replaceAll("%", "")}`
    : written.replace(/^\$[({]?\$?|[)}]$/g, "").replace(/\.(FullName|Path)$/i, "");
  const isFolder = /^(pwd|env:cd)$/i.test(name) && place.cwd && !place.isVague;
  const known = isFolder ? [windowsField(place.cwd ?? "")] : variables.get(name.toLowerCase());
  const variable = /^env:(\w+)$/i.exec(name)?.[1]?.toUpperCase();
  return known ?? [{ ...windowsField(written, false), variables: variable ? [variable] : [] }];
}

/** The parts of this text, each with all the values that it may have. */
export function expandedParts(
  text: string,
  language: keyof typeof EXPANSIONS,
  variables: Variables,
  place: Place,
): Field[][] {
  return text.split(EXPANSIONS[language]).flatMap((part, at) => {
    if (at % 2 === 0) return part ? [[windowsField(part)]] : [];
    return [
      part[0] === "`" ? [windowsField(part.slice(1))] : valuesOfVariable(part, variables, place),
    ];
  });
}

/** What a command passes down the pipe, if we know the command. `input` is what the previous stage passed. */
export function valueGivenBy(
  command: Field[],
  input: Field[] | undefined,
  { cwd, isVague }: Place,
): Field[] | undefined {
  const operands = operandsOf(command);
  switch (nameOf(command[0])) {
    case "write-output":
    case "resolve-path":
    case "get-item":
      return operands;
    case "join-path":
      return [joined(operands, "\\")].map((it) => ({
        ...it,
        ...windowsField(it.text, it.isKnown),
      }));
    case "get-location":
      return cwd && !isVague ? [windowsField(cwd)] : undefined;
    case "get-childitem": {
      const filters = valuesOf(command, /^-(filter|include)$/i);
      return (operands.length > 0 ? operands : [windowsField(".")]).flatMap((folder) =>
        filters.length === 0 && /[*?]/.test(folder.text)
          ? folder
          : (filters.length > 0 ? filters : [ALL_NAMES]).map((name) => joined([folder, name], "/"))
      );
    }
    case "where-object":
    case "select-object":
      // Some of a folder's names are no longer all of them.
      return input?.map((path) =>
        path.pattern.endsWith("/*")
          ? joined([windowsField(path.text.slice(0, -2), path.isKnown), SOME_NAMES], "/")
          : path
      );
    default:
      return undefined;
  }
}
