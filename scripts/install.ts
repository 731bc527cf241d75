// Installs our package the way that a user gets it.

import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { capture, IS_WINDOWS, which } from "./project.ts";

/** The command that runs npm. On Windows `npm` is a batch file, which a path must not go through. */
export function npmCommand(): string[] {
  if (!IS_WINDOWS) return [which("npm")];
  return [which("node"), join(which("npm"), "../node_modules/npm/bin/npm-cli.js")];
}

/** Packs the built package in `from` and installs it, with `others`, in the folder `into`. */
export async function installPackage(
  from: string,
  into: string,
  others: string[] = [],
): Promise<void> {
  const staging = join(into, "staging");
  mkdirSync(staging, { recursive: true });
  // A copy without scripts, or `prepare` would rebuild esm/ under whoever is using it.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(from, "package.json"), "utf8"));
  writeFileSync(join(staging, "package.json"), JSON.stringify(manifest));
  for (const name of ["esm", "README.md", "LICENSE"]) {
    cpSync(join(from, name), join(staging, name), { recursive: true });
  }
  const packed = await capture([...npmCommand(), "pack", "--silent", staging], { cwd: into });
  rmSync(staging, { recursive: true });
  renameSync(join(into, packed.trim()), join(into, "package.tgz"));
  writeFileSync(join(into, "package.json"), '{ "private": true, "type": "module" }\n');
  const install = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "./package.tgz"];
  await capture([...npmCommand(), ...install, ...others], { cwd: into });
}
