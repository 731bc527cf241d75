// What detection needs from Deno, Node or Bun: variables, and whether a file exists. It never
// prompts, and also works in a browser. It is one file because each costs a JSR user 0.2 ms.

type Permission =
  | { name: "env"; variable?: string }
  | { name: "read"; path?: string }
  | { name: "write" | "run" | "net" | "sys" };

interface Stream {
  writeSync(bytes: Uint8Array): number;
  isTerminal(): boolean;
}

// Described here because the npm build has no Deno types, and a browser has neither.
interface Globals {
  Deno?: {
    args: string[];
    version: { deno: string };
    build: { os: string; standalone?: boolean };
    pid: number;
    cwd(): string;
    exitCode: number;
    exit(status: number): never;
    env: { get(name: string): string | undefined };
    permissions: { querySync(permission: Permission): { state: string } };
    readTextFileSync(path: string): string;
    readDirSync(path: string): Iterable<{ name: string }>;
    realPathSync(path: string): string;
    statSync(path: string): unknown;
    stdin: Stream & { readable: ReadableStream<Uint8Array> };
    stdout: Stream;
    stderr: Stream;
  };
  Bun?: { file(path: string): { lastModified: number } };
  process?: { env: Record<string, string | undefined>; platform: string };
}

/** The global object, with the parts that differ between runtimes. */
export const globals = globalThis as unknown as Globals;

/** Whether this is Windows. */
export function isWindows(): boolean {
  return !!(globals.Deno?.build.os ?? globals.process?.platform)?.startsWith("win");
}

/** Whether this may be done without a prompt. Only Deno has to be asked. */
export function isPermitted(permission: Permission): boolean {
  try {
    return !globals.Deno || globals.Deno.permissions.querySync(permission).state === "granted";
  } catch {
    return false;
  }
}

/** Loads a built-in module such as `node:fs`. */
export type Loader = (id: string) => unknown;

/** The global symbol under which old runtimes keep their loader. A build can hold several copies of this file. */
export const FALLBACK_LOADER = "is-ai-agent.require";

/** What loads a built-in module here, if anything does. */
export function loader(): Loader | undefined {
  return globalThis.process?.getBuiltinModule ??
    (globalThis as Record<symbol, Loader>)[Symbol.for(FALLBACK_LOADER)];
}

function isMissingFrom(folder: string, path: string): boolean {
  try {
    return ![...globals.Deno?.readDirSync(folder) ?? []].some(({ name }) => folder + name === path);
  } catch {
    // A folder that cannot be listed may still hold the file.
    return false;
  }
}

/** Whether the path exists. It never prompts, but it may throw. */
export function fileExists(path: string): boolean {
  // Loading node:fs costs Deno and Bun several milliseconds, so each uses its own way first.
  const { Bun, Deno } = globals;
  if (Deno) {
    // Looking in the folder first saves Deno 0.4 to 0.5 ms, which the error for a missing file costs.
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    if (isPermitted({ name: "read", path: folder }) && isMissingFrom(folder, path)) return false;
    return isPermitted({ name: "read", path }) && !!Deno.statSync(path);
  }
  // This is the time that Bun gives a missing file. If that changes, node:fs still answers rightly.
  if (Bun?.file(path).lastModified === 2 ** 52 - 1) return false;
  const fs = loader()?.("node:fs") as { existsSync(path: string): boolean } | undefined;
  return !!fs?.existsSync(path);
}

/** The error's text for a permission that is missing. */
export function needsPermission(who: string, flag: string): string {
  return `${who} needs Deno's ${flag}`;
}

/** The error's text for variables that may not be read. */
export function variablesDenied(names: string): string {
  return `Deno denied the variable ${names}. Run it with --allow-env`;
}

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
