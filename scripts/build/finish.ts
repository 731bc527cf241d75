// The last step of both npm builds.

import { build, type BuildOptions, type BuildResult, stop } from "esbuild";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { FALLBACK_LOADER } from "../../src/system/runtime.ts";
import { writeFile } from "../support/project.ts";
import manifest from "../../package.json" with { type: "json" };

/** Each is one file, because it runs at every start of a tool or a hook, and Node takes about 0.4 ms a file. */
const SINGLE_FILES = ["mod.js", "src/hooks/mod.js"];

/** These share their code. The supervisor is listed because another process starts it by its path. */
const SHARING = [
  "cli.js",
  "src/ancestors/mod.js",
  "src/output/mod.js",
  "src/background/mod.js",
  "src/background/supervisor.js",
];

const ENTRIES = Object.values(manifest.exports).filter((entry) => typeof entry !== "string");

/** Bundles the compiler's files, and returns the new files without writing them. */
async function bundle(
  esm: string,
  entryPoints: string[],
  options: BuildOptions = {},
): Promise<BuildResult<{ write: false; metafile: true }>> {
  return await build({
    absWorkingDir: esm,
    entryPoints,
    outbase: esm,
    outdir: esm,
    allowOverwrite: true,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "es2022",
    ...options,
    write: false,
    metafile: true,
  });
}

/**
 * An entry point for runtimes that may lack process.getBuiltinModule. The manifest's conditions
 * keep it from the others, since importing node:module costs Node 0.5 ms and Deno 25. Bundlers
 * get it through `module`, since a bundle may run anywhere.
 */
function compatWrapper(plain: string, names: string[]): string {
  return `// For runtimes without process.getBuiltinModule.
import nodeModule from "node:module";
import * as plain from "./${plain}";

// A copy, or webpack takes createRequire() for something that it should resolve.
const { createRequire } = { ...nodeModule };
globalThis[Symbol.for("${FALLBACK_LOADER}")] ??= createRequire(process.execPath);

// A bundler would skip this file if it only passed the exports on.
${names.map((name) => `export const ${name} = plain.${name};`).join("\n")}
`;
}

function filesUnder(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(ending))
    .map((file) => join(folder, file));
}

/** Removes the declarations that no entry point's types import, directly or not. */
function removeUnreachedTypes(esm: string): void {
  const reached = new Set(ENTRIES.map(({ types }) => join(esm, "..", types)));
  for (const file of reached) {
    for (
      const [, stem] of readFileSync(file, "utf8").matchAll(/(?:from|import\(?) ?"(\.[^"]+)\.js"/g)
    ) {
      reached.add(resolve(dirname(file), `${stem}.d.ts`));
    }
  }
  for (const file of filesUnder(esm, ".d.ts")) {
    if (!reached.has(file)) rmSync(file);
  }
}

/** Turns a compiler's output into the package's esm/ folder. */
export async function finishBuild(esm: string): Promise<void> {
  // tsc leaves `.ts` in the imports of declarations, which older TypeScript refuses.
  for (const file of filesUnder(esm, ".d.ts")) {
    writeFileSync(file, readFileSync(file, "utf8").replace(/("\.[^"]+)\.ts"/g, '$1.js"'));
  }
  const builds = [
    await bundle(esm, SINGLE_FILES),
    await bundle(esm, SHARING, { splitting: true, chunkNames: "shared/[name]-[hash]" }),
  ];
  await stop();
  for (const file of filesUnder(esm, ".js")) rmSync(file);
  for (const { path, text } of builds.flatMap(({ outputFiles }) => outputFiles)) {
    writeFile(esm, relative(esm, path), text);
  }
  const outputs = Object.assign({}, ...builds.map(({ metafile }) => metafile.outputs));
  for (const entry of ENTRIES) {
    if (!("node" in entry)) continue;
    const { exports } = outputs[entry.default.replace("./esm/", "")];
    writeFile(join(esm, ".."), entry.node, compatWrapper(basename(entry.default), exports));
  }
  removeUnreachedTypes(esm);
  // dnt adds this line itself, and fails if the source has one.
  const cli = join(esm, "cli.js");
  writeFileSync(cli, `#!/usr/bin/env node\n${readFileSync(cli, "utf8").replace(/^#!.*\n/, "")}`);
  chmodSync(cli, 0o755);
}
