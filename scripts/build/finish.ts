// The last step of both npm builds.

import { build, type Plugin, stop, transform } from "esbuild";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };

/** What runs at someone's start-up. Node takes about 0.4 ms for each file that it imports. */
const FLATTENED = [
  "mod.js",
  "cli.js",
  "src/ancestors/mod.js",
  "src/hooks/mod.js",
  "src/output/mod.js",
  "src/background/mod.js",
  "src/background/supervisor.js",
];

/** Commands that load on demand stay in their own files. */
function keepDynamicImports(entry: string): Plugin {
  return {
    name: "keep-dynamic-imports",
    setup(build): void {
      build.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        const fromEntry = relative(dirname(entry), resolve(resolveDir, path));
        return { path: `./${fromEntry.replaceAll("\\", "/")}`, external: true };
      });
    },
  };
}

async function flatten(esm: string, file: string): Promise<void> {
  const entry = join(esm, file);
  await build({
    absWorkingDir: esm,
    entryPoints: [entry],
    outfile: entry,
    allowOverwrite: true,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "es2022",
    minifySyntax: true,
    minifyIdentifiers: true,
    plugins: [keepDynamicImports(entry)],
  });
  // Removing white space would take along the marks that let a bundler drop what is unused.
  const marked = readFileSync(entry, "utf8").replaceAll("/* @__PURE__ */ ", "__PURE__ + ");
  const { code } = await transform(marked, { minifyWhitespace: true });
  writeFileSync(entry, code.replaceAll("__PURE__+", "/*@__PURE__*/"));
}

/**
 * An entry point for runtimes that may lack process.getBuiltinModule. The manifest's conditions
 * keep it from the others, since importing node:module costs Node 0.5 ms and Deno 25. Bundlers
 * get it through `module`, since a bundle may run anywhere.
 */
async function writeCompat(
  esm: string,
  { node, default: plain }: { node?: string; default: string },
): Promise<void> {
  if (!node) return;
  const entry = join(esm, "..", node);
  const builtins = JSON.stringify(join(esm, "src/system/builtins.js"));
  // A copy, or webpack takes createRequire() for something that it should resolve.
  writeFileSync(
    entry,
    `import nodeModule from "node:module";
    import { hasBuiltins, useFallback } from ${builtins};
    if (!hasBuiltins()) useFallback({ ...nodeModule });
    export * from "./${basename(plain)}";`,
  );
  await flatten(esm, relative(esm, entry));
}

function filesUnder(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(ending))
    .map((file) => join(folder, file));
}

/** Removes the files with this ending that no entry point imports, directly or not. */
function removeUnreached(esm: string, ending: ".js" | ".d.ts"): void {
  const reached = new Set(
    Object.values(manifest.exports).flatMap(Object.values)
      .filter((path) => typeof path === "string" && path.endsWith(ending)).map((path) =>
        join(esm, "..", path)
      ),
  );
  for (const file of reached) {
    const code = readFileSync(file, "utf8");
    for (const [, stem] of code.matchAll(/(?:from|import\(?) ?"(\.[^"]+)\.js"/g)) {
      reached.add(resolve(dirname(file), stem + ending));
    }
  }
  for (const file of filesUnder(esm, ending)) {
    if (!reached.has(file)) rmSync(file);
  }
}

/** Turns a compiler's output into the package's esm/ folder. */
export async function finishBuild(esm: string): Promise<void> {
  // tsc leaves `.ts` in the imports of declarations, which older TypeScript refuses.
  for (const file of filesUnder(esm, ".d.ts")) {
    writeFileSync(file, readFileSync(file, "utf8").replace(/("\.[^"]+)\.ts"/g, '$1.js"'));
  }
  for (const entry of Object.values(manifest.exports)) await writeCompat(esm, entry);
  for (const file of FLATTENED) await flatten(esm, file);
  await stop();
  removeUnreached(esm, ".js");
  removeUnreached(esm, ".d.ts");
  // dnt adds this line itself, and fails if the source has one.
  const cli = join(esm, "cli.js");
  writeFileSync(cli, `#!/usr/bin/env node\n${readFileSync(cli, "utf8").replace(/^#!.*\n/, "")}`);
  chmodSync(cli, 0o755);
}
