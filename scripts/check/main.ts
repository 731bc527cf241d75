// Every check, in order. With --offline, @std/assert is a stand-in and JSR is not needed.

import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { bareEnv, fromRoot, run, type RunOptions, withTempDir } from "../support/project.ts";
import config from "../../deno.json" with { type: "json" };

const isOffline = Deno.args.includes("--offline");
const testArgs = Deno.args.filter((arg) => arg !== "--offline");
const entryPoints = Object.values(config.exports);
const scripts = readdirSync(fromRoot("scripts"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts") && !(isOffline && file.endsWith("dnt.ts")))
  .map((file) => join("scripts", file));
const testFlags = [
  "-A",
  "--no-check",
  ...isOffline ? ["--import-map", fromRoot("tests/support/offline_imports.json")] : [],
];

async function step(name: string, args: string[], options?: RunOptions): Promise<void> {
  console.log(`\n== ${name}`);
  try {
    await run([Deno.execPath(), ...args], options);
  } catch {
    throw new Error(`${name} failed`);
  }
}

async function checkAll(home: string): Promise<void> {
  await step("format", ["fmt", "--check"]);
  await step("lint", ["lint"]);
  await step("types", ["check", "--quiet", ...entryPoints, ...scripts]);
  await step("generated files", ["run", "-A", "scripts/generate/main.ts", "--check"]);
  await step("API docs", ["doc", "--lint", ...entryPoints]);
  await step("JSR package", ["publish", "--dry-run", "--allow-dirty", "--quiet"]);
  await step("npm build", ["run", "-A", "scripts/build/tsc.ts"]);
  const env = { ...bareEnv(), HOME: home, USERPROFILE: home };
  const documented = ["mod.ts", "src", "README.md", "docs"].map((path) => fromRoot(path));
  // Examples read and write files in their folder, so that must not be the repository.
  copyFileSync(fromRoot("README.md"), join(home, "README.md"));
  const examples = ["--config", fromRoot("deno.json"), "--doc", ...documented];
  await step("examples", ["test", ...testFlags, ...examples], { env, cwd: home });
  await step("tests", ["test", ...testFlags, "--parallel", ...testArgs], { env });
}

try {
  await withTempDir(checkAll);
} catch (error) {
  console.error(`\n${(error as Error).message}`);
  Deno.exitCode = 1;
}
