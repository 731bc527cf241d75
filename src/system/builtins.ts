// Node's built-ins for code that runs at start-up. A static `import "node:fs"`
// loads streams and promises with it, which costs more than all of detection.

interface Builtins {
  crypto: typeof import("node:crypto");
  fs: typeof import("node:fs");
  net: typeof import("node:net");
  os: typeof import("node:os");
  path: typeof import("node:path");
  tty: typeof import("node:tty");
  v8: typeof import("node:v8");
  vm: typeof import("node:vm");
  url: typeof import("node:url");
  child_process: typeof import("node:child_process");
}

type Loader = (id: string) => unknown;

const LEAST_RUNTIMES = "It needs Node 18, Bun 1.1 or Deno 2.1";

// Global, since a build can hold several copies of this file.
const FALLBACK = "is-ai-agent.require";

/** What loads a built-in module here, if anything does. */
export function loader(): Loader | undefined {
  return globalThis.process?.getBuiltinModule ??
    (globalThis as Record<symbol, Loader>)[Symbol.for(FALLBACK)];
}

/** Whether built-in modules can be loaded. A browser and some workers have none. */
export function hasBuiltins(): boolean {
  return !!loader();
}

/** Gives Node before 20.16 or 22.3, and Bun 1.1, their way to a built-in module. */
export function useFallback({ createRequire }: { createRequire(from: string): Loader }): void {
  // Built-ins resolve from any path.
  const from = globalThis.process.execPath;
  (globalThis as Record<symbol, Loader>)[Symbol.for(FALLBACK)] = createRequire(from);
}

/** For code that starts by path, where the package's conditions cannot choose the fallback. */
export async function prepareBuiltins(): Promise<void> {
  if (globalThis.process && !hasBuiltins()) useFallback(await import("node:module"));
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
