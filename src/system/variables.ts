// Reads variables, without ever throwing or prompting.

import { globals, isPermitted, isWindows } from "./runtime.ts";

/** Variables as a record, or as a function that looks one up. */
export type Env =
  | Readonly<Record<string, string | undefined>>
  | ((name: string) => string | null | undefined);

/** Looks up one variable, and never throws. */
export type ReadVariable = (name: string) => string | undefined;

function liveReader(): ReadVariable {
  const { Deno } = globals;
  const mayReadAll = isPermitted({ name: "env" });
  return (variable) => {
    try {
      // A test or a bundler may replace process.env with a plain object that holds other values.
      const value = Deno
        ? (mayReadAll || isPermitted({ name: "env", variable })) && Deno.env.get(variable)
        : globals.process?.env[variable];
      return typeof value === "string" ? value : undefined;
    } catch (error) {
      // Deno refuses a value that is not UTF-8. It is still set, as on Node and Bun.
      return (error as Error).name === "InvalidData" ? "\ufffd" : undefined;
    }
  };
}

/** The form in which two spellings of one variable's name are equal. Windows ignores case. */
export function variableKey(name: string): string {
  return isWindows() ? name.toUpperCase() : name;
}

function valueIn(record: Readonly<Record<string, unknown>>, name: string): unknown {
  const value = record[name];
  if (value !== undefined || !isWindows()) return value;
  // A copy of process.env keeps each name's case, and no longer ignores it.
  return record[
    Object.keys(record).sort().find((key) => variableKey(key) === variableKey(name)) ?? name
  ];
}

/**
 * Returns a function that reads from `env`, or else from this process. A value that cannot be
 * read, or is not a string, counts as unset.
 */
export function variableReader(env?: Env): ReadVariable {
  if (!env) return liveReader();
  return (name) => {
    try {
      const value = typeof env === "function" ? env(name) : valueIn(env, name);
      return typeof value === "string" ? value : undefined;
    } catch {
      return undefined;
    }
  };
}
