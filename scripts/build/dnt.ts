// Builds the npm package with dnt, which needs JSR. Releases use this.
//
//   deno task build:npm [--out-dir npm]

import { build, emptyDir } from "@deno/dnt";
import { parseArgs } from "@std/cli";
import { copyFileSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fromRoot } from "../support/project.ts";
import { finishBuild } from "./finish.ts";
import config from "../../deno.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };

const flags = parseArgs(Deno.args, {
  string: ["out-dir"],
  default: { "out-dir": fromRoot("npm") },
  unknown(arg: string): never {
    throw new Error(`unknown argument ${arg}. The only flag is --out-dir`);
  },
});
const outDir = resolve(flags["out-dir"]);
const SHIPPED = ["esm", "package.json", "README.md", "LICENSE"];
if (existsSync(outDir) && readdirSync(outDir).length > 0 && outDir !== fromRoot("npm")) {
  throw new Error(`${outDir} is not empty, and a build would empty it`);
}

const { scripts: _scripts, devDependencies, allowScripts: _allowScripts, ...published } = manifest;

Deno.chdir(fromRoot());
await emptyDir(outDir);
await build({
  entryPoints: Object.entries(config.exports).map(([name, path]) =>
    name === "./cli" ? { kind: "bin" as const, name: manifest.name, path } : { name, path }
  ),
  outDir,
  shims: {},
  // Every runtime that we support has all of it, import.meta too.
  polyfills: false,
  scriptModule: false,
  test: false,
  skipSourceOutput: true,
  declaration: "inline",
  compilerOptions: { target: "ES2022", lib: ["ES2022"], noUncheckedIndexedAccess: true },
  package: {
    name: manifest.name,
    version: manifest.version,
    devDependencies: { "@types/node": devDependencies["@types/node"] },
  },
  async postBuild(): Promise<void> {
    for (const name of readdirSync(outDir)) {
      if (!SHIPPED.includes(name)) rmSync(join(outDir, name), { recursive: true });
    }
    rmSync(join(outDir, "esm/package.json"), { force: true });
    // dnt writes only an `import` condition, which require() cannot use.
    writeFileSync(join(outDir, "package.json"), `${JSON.stringify(published, null, 2)}\n`);
    for (const name of ["README.md", "LICENSE"]) copyFileSync(fromRoot(name), join(outDir, name));
    await finishBuild(join(outDir, "esm"));
  },
});
