// Node's built-ins for code that runs at start-up. A static `import "node:fs"`
// loads streams and promises with it, which costs more than all of detection.

interface Builtins {
  crypto: typeof import("node:crypto");
  fs: typeof import("node:fs");
  net: typeof import("node:net");
  os: typeof import("node:os");
  path: typeof import("node:path");
  tty: typeof import("node:tty");
  url: typeof import("node:url");
  child_process: typeof import("node:child_process");
}

/** Loads a built-in module on first use. */
export function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] {
  return globalThis.process.getBuiltinModule(`node:${name}`) as Builtins[Name];
}
