// The shim over Deno, Node and Bun. It never prompts, and it has no static
// `node:` import, so the core also loads in a browser.

import type { DetectOptions, Env, ReadVariable } from "../core/types.ts";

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
    build: { os: string; standalone?: boolean };
    pid: number;
    exitCode: number;
    env: { get(name: string): string | undefined };
    permissions: { querySync(permission: Permission): { state: string } };
    readTextFileSync(path: string): string;
    statSync(path: string): unknown;
    stdin: Stream & { readable: ReadableStream<Uint8Array> };
    stdout: Stream;
    stderr: Stream;
  };
  Bun?: { file(path: string): { lastModified: number } };
  process?: {
    env: Record<string, string | undefined>;
    platform: string;
    getBuiltinModule(id: "node:fs"): { existsSync(path: string): boolean };
  };
}

/** The global object, with the parts that differ between runtimes. */
export const globals = globalThis as unknown as Globals;

/** The result of `action`, or undefined if it throws. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Whether this may be done without a prompt. Only Deno has to be asked. */
export function isPermitted(permission: Permission): boolean {
  const { Deno } = globals;
  return !Deno || attempt(() => Deno.permissions.querySync(permission).state) === "granted";
}

function processEnv(): Env | undefined {
  const { env, platform } = globals.process ?? {};
  // Windows ignores the case of a name, so there only a look-up can tell.
  if (!env || platform === "win32") return env;
  // On Node, listing the names once is much quicker than a hundred look-ups that miss.
  const names = new Set(Object.getOwnPropertyNames(env));
  return (name) => names.has(name) ? env[name] : null;
}

function liveEnv(): Env | undefined {
  const { Deno } = globals;
  if (!Deno) return attempt(processEnv);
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

function liveFileExists(path: string): boolean {
  // Loading node:fs costs Deno and Bun more than the whole of detection.
  const { Bun, Deno } = globals;
  if (Deno) return isPermitted({ name: "read", path }) && !!Deno.statSync(path);
  // Bun's time for a missing file. Should that change, node:fs still gives the right answer.
  if (Bun?.file(path).lastModified === 2 ** 52 - 1) return false;
  return !!globals.process?.getBuiltinModule("node:fs").existsSync(path);
}

/** Reads from `given`, or from this process. What is unreadable or no string is unset. */
export function variableReader(given?: Env): ReadVariable {
  const env = given ?? liveEnv();
  return (name) => {
    try {
      const value = typeof env === "function" ? env(name) : env?.[name];
      return typeof value === "string" ? value : undefined;
    } catch {
      return undefined;
    }
  };
}

/** Whether `path` exists in the world that `options` describes. */
export function hasFile(path: string, options?: DetectOptions): boolean {
  const exists = options?.fileExists ?? (options?.env ? undefined : liveFileExists);
  return !!attempt(() => exists?.(path));
}
