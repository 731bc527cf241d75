// Reads variables, without ever throwing or prompting.

import { attempt } from "../util/errors.ts";
import { globals, isPermitted, isWindows } from "./runtime.ts";

/** Variables as a record, or as a function that looks one up. */
export type Env =
  | Readonly<Record<string, string | undefined>>
  | ((name: string) => string | null | undefined);

/** Looks up one variable, and never throws. */
export type ReadVariable = (name: string) => string | undefined;

function liveEnv(): Env | undefined {
  const { Deno } = globals;
  if (!Deno) return attempt(() => globals.process?.env);
  const mayReadAll = isPermitted({ name: "env" });
  return (variable) => {
    try {
      return mayReadAll || isPermitted({ name: "env", variable }) ? Deno.env.get(variable) : null;
    } catch (error) {
      // Deno refuses a value that is not UTF-8. It is still set, as on Node and Bun.
      return (error as Error).name === "InvalidData" ? "\ufffd" : null;
    }
  };
}

/** The form in which two spellings of one variable's name are equal. Windows ignores case. */
export function variableKey(name: string): string {
  return isWindows() ? name.toUpperCase() : name;
}

function valueIn(record: Readonly<Record<string, unknown>> | undefined, name: string): unknown {
  const value = record?.[name];
  if (value !== undefined || !record || !isWindows()) return value;
  // A copy of process.env keeps each name's case, and no longer ignores it.
  return record[
    Object.keys(record).sort().find((key) => variableKey(key) === variableKey(name)) ?? name
  ];
}

/** Reads from `given`, or from this process. What is unreadable or no string is unset. */
export function variableReader(given?: Env): ReadVariable {
  const env = given ?? liveEnv();
  return (name) => {
    try {
      const value = typeof env === "function" ? env(name) : valueIn(env, name);
      return typeof value === "string" ? value : undefined;
    } catch {
      return undefined;
    }
  };
}

/**
 * False when surely none of these live variables is set, with its hint in its value if it has one.
 * One function with plain loops, since in a fresh process each further one costs its compilation.
 */
export function mayHaveAny(
  wanted: ReadonlySet<string>,
  hints: Readonly<Record<string, string>>,
): boolean {
  try {
    const { Deno } = globals;
    if (Deno ? !isPermitted({ name: "env" }) : isWindows()) return true;
    const env = Deno ? {} : globals.process?.env ?? {};
    // On Node, listing the names once is much quicker than a hundred look-ups that miss.
    const names = Deno ? [...wanted] : Reflect.ownKeys(env);
    for (let index = 0; index < names.length; index++) {
      const name = names[index] as string;
      if (
        wanted.has(name) && (Deno ? Deno.env.get(name) : env[name])?.includes(hints[name] ?? "")
      ) return true;
    }
    return false;
  } catch {
    return true;
  }
}
