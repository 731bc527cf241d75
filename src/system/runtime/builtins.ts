// Loads Node's built-in modules when they are first needed. A static `import "node:fs"` also loads
// streams and promises, which takes longer than all of detection.

import { FALLBACK_LOADER, type Loader, loader } from "./globals.ts";

interface Builtins {
  crypto: typeof import("node:crypto");
  fs: typeof import("node:fs");
  http: typeof import("node:http");
  https: typeof import("node:https");
  module: typeof import("node:module");
  net: typeof import("node:net");
  os: typeof import("node:os");
  path: typeof import("node:path");
  tty: typeof import("node:tty");
  v8: typeof import("node:v8");
  vm: typeof import("node:vm");
  url: typeof import("node:url");
  worker_threads: typeof import("node:worker_threads");
  child_process: typeof import("node:child_process");
}

const LEAST_RUNTIMES = "It needs Node 18, Bun 1.1 or Deno 2.1";

/** Whether built-in modules can be loaded. A browser and some workers have none. */
export function hasBuiltins(): boolean {
  return !!loader();
}

/**
 * Gives Node before 20.16 or 22.3, and Bun 1.1, a way to load built-in modules. It is for code that
 * is started by its path, since there the package's conditions cannot choose the wrapper for them.
 */
export async function prepareBuiltins(): Promise<void> {
  if (!globalThis.process || hasBuiltins()) return;
  // Bundlers follow an import of a plain string, and a browser bundle would fail on this one.
  const { createRequire } = await import(["node", "module"].join(":"));
  (globalThis as Record<symbol, Loader>)[Symbol.for(FALLBACK_LOADER)] = createRequire(
    globalThis.process.execPath,
  );
}

/** Loads a built-in module on first use. Throws, with the cause, where there are none. */
export function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] {
  const load = loader();
  if (load) return load(`node:${name}`) as Builtins[Name];
  const cause = globalThis.process ? "process.getBuiltinModule" : "process object";
  throw Object.assign(
    new Error(`cannot load node:${name}: this runtime has no ${cause}. ${LEAST_RUNTIMES}`),
    { code: `no ${cause}` },
  );
}
