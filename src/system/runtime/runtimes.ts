// How to start each of the three runtimes from a shell line.

import { globals } from "./globals.ts";

/** The name of a runtime's program. */
export type RuntimeName = "node" | "bun" | "deno";

/** One runtime's command lines, and the JavaScript that can be written inside one. */
export interface Runtime {
  /** Runs a file. It fetches nothing, and ignores a project's settings, which an agent may have broken. */
  run: string;
  /** The same for code that is given as the next word. */
  evaluate: string;
  /** The code that gives a built-in module there. */
  builtin(name: string): string;
  /** The function that loads a CommonJS file there. */
  load: string;
  /** Runs our own command, whether or not the project has it installed. */
  ownCommand: string;
  /** Installs what a folder's package.json lists, and runs no package's scripts. */
  install: string;
}

/** Each runtime, by the name of its program. */
export const RUNTIMES: Readonly<Record<RuntimeName, Runtime>> = {
  node: {
    run: "node",
    evaluate: "node -e",
    builtin: (name) => name,
    // A plain require() of a file fails while the project's package.json is not valid, as in a merge.
    // import() does not, but it reads the whole bundle twice.
    load: "require('module')._load",
    ownCommand: "npx is-ai-agent",
    // The flags overrule settings that would leave out esbuild's program or install elsewhere.
    install: "npm install --prefix . --global=false --include=optional --ignore-scripts " +
      "--no-audit --no-fund --fetch-retries=0",
  },
  bun: {
    run: "bun --no-install",
    evaluate: "bun --no-install -e",
    builtin: (name) => name,
    load: "require",
    ownCommand: "bunx --bun is-ai-agent",
    install: "bun install --ignore-scripts",
  },
  deno: {
    run: "deno run -A --no-config",
    evaluate: "deno eval --no-config",
    builtin: (name) => `process.getBuiltinModule('${name}')`,
    load: "process.getBuiltinModule('module')._load",
    ownCommand: "deno run -A npm:is-ai-agent",
    install: "deno install",
  },
};

/** The runtime that runs this process. */
export function ownRuntime(): RuntimeName {
  return globals.Deno ? "deno" : globals.Bun ? "bun" : "node";
}

/** The line that runs one of our `hooks` commands, for a person who has this process's runtime. */
export function hooksCommandLine(words: string): string {
  return `${RUNTIMES[ownRuntime()].ownCommand} hooks ${words}`;
}
