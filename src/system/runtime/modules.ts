// Asks the runtime for packages that are not in node_modules, and says how to install those that it lacks.

import { attempt } from "../../util/errors.ts";
import { builtin } from "./builtins.ts";
import { globals, variableReader } from "./globals.ts";

const ADD_COMMANDS = new Map([
  ["npm", "npm install -D -E "],
  ["pnpm", "pnpm add -D -E "],
  ["yarn", "yarn add -D -E "],
  ["bun", "bun add -d -E "],
]);

/** The URL or the path from which the runtime loads this, as through an import map or from Deno's cache. */
export async function locateModule(
  specifier: string,
  importer: string,
): Promise<string | undefined> {
  const isBetweenPackages = globals.Deno && /[\\/]npm[\\/]/.test(importer);
  const required = isBetweenPackages &&
    attempt(() => builtin("module").createRequire(importer).resolve(specifier));
  // Deno knows where a package is only once it has loaded it.
  return required ||
    await import(specifier).then(() => import.meta.resolve(specifier)).catch(() => undefined);
}

/** The package manager that started us, or else the one that comes with this runtime. */
function packageManager(): string {
  const name = variableReader()("npm_config_user_agent")?.split("/")[0] ?? "";
  return globals.Deno ? "deno" : ADD_COMMANDS.has(name) ? name : globals.Bun ? "bun" : "npm";
}

/** The command that adds these packages of npm to a project, for development. */
export function addCommand(specs: readonly string[]): string {
  const start = ADD_COMMANDS.get(packageManager());
  return start ? start + specs.join(" ") : `deno add -D npm:${specs.join(" npm:")}`;
}
