import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fromRoot, which } from "../support/project.ts";

/** Copies the checks to `dir`, where the package is installed, and gives the command that runs them. */
export function checksCommand(dir: string, runtime: string[]): string[] {
  for (const name of ["harness.mjs", "checks.mjs"]) {
    copyFileSync(fromRoot("scripts/runtimes", name), join(dir, name));
  }
  return [which("node"), "checks.mjs", JSON.stringify(runtime)];
}
