// What detection needs from Deno, Node or Bun. It never prompts, and it imports
// nothing, so detection loads quickly and also works in a browser.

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
