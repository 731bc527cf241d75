// The shim over Deno, Node and Bun. It never prompts, and it has no static
// `node:` import, so the core also loads in a browser.

import { attempt } from "../util/errors.ts";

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
  const { Deno } = globals;
  return !Deno || attempt(() => Deno.permissions.querySync(permission).state) === "granted";
}

/** The error's text for a permission that is missing. */
export function needsPermission(who: string, flag: string): string {
  return `${who} needs Deno's ${flag}`;
}

/** The error's text for variables that may not be read. */
export function variablesDenied(names: string): string {
  return `Deno denied the variable ${names}. Run it with --allow-env`;
}
