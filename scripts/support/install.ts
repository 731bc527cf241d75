// Installs our package the way that a user gets it.

import { cpSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { capture, fromRoot, IS_WINDOWS, run, which, writeFile } from "./project.ts";
import manifest from "../../package.json" with { type: "json" };

/** The command that runs npm. On Windows `npm` is a batch file, which a path must not go through. */
export function npmCommand(): string[] {
  if (!IS_WINDOWS) return [which("npm")];
  return [which("node"), join(which("npm"), "../node_modules/npm/bin/npm-cli.js")];
}

/** Makes `dir` a project of its own, and installs these packages there without their scripts. */
export async function npmInstall(dir: string, packages: string[]): Promise<void> {
  writeFile(dir, "package.json", { private: true, type: "module" });
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund"];
  await capture([...npmCommand(), "install", ...flags, ...packages], { cwd: dir });
}

/** Packs the built package in `from` and installs it, with `others`, in the folder `into`. */
export async function installPackage(
  from: string,
  into: string,
  others: string[] = [],
): Promise<void> {
  const staging = join(into, "staging");
  // A copy without scripts, or `prepack` would rebuild esm/ under whoever is using it.
  const { scripts: _, ...published } = JSON.parse(readFileSync(join(from, "package.json"), "utf8"));
  writeFile(staging, "package.json", published);
  for (const name of ["esm", "README.md", "LICENSE"]) {
    cpSync(join(from, name), join(staging, name), { recursive: true });
  }
  const packed = await capture([...npmCommand(), "pack", "--silent", staging], { cwd: into });
  rmSync(staging, { recursive: true });
  renameSync(join(into, packed.trim()), join(into, "package.tgz"));
  await npmInstall(into, ["./package.tgz", ...others]);
}

/** The optional peer dependencies, in the versions that we test. */
export const OPTIONAL_PEERS: string[] =
  (["esbuild", "jsonc-parser", "smol-toml", "unbash"] as const)
    .map((name) => `${name}@${manifest.devDependencies[name]}`);

/** Builds the package from this checkout and installs it, with its peers and `others`, in the folder `into`. */
export async function buildAndInstall(into: string, others: string[] = []): Promise<void> {
  console.error("Building and installing…");
  await run([Deno.execPath(), "run", "-A", "scripts/build/tsc.ts"]);
  await installPackage(fromRoot(), into, [...OPTIONAL_PEERS, ...others]);
}
