// The last step of both npm builds. It bundles the compiler's files, and keeps every name.

import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, type BuildOptions, type OutputChunk, type Plugin } from "rolldown";
import { dts } from "rolldown-plugin-dts";
import { CATALOGUE } from "../../src/core/catalogue.ts";
import { FALLBACK_LOADER } from "../../src/system/runtime/globals.ts";
import { writeFile } from "../support/project.ts";
import manifest from "../../package.json" with { type: "json" };

/** It runs at every start of a tool, and Node takes 0.5 ms a file. So it is one file, with its own copy of the catalogue. */
const SINGLE_FILE = "mod.js";
/** The same entry point for bundlers. It shares its code with the others, so a bundle has one catalogue. */
const FOR_BUNDLERS = "bundler.js";

/** These share their code. The last two are no entry points, but are started or bundled by their paths. */
const SHARING = [
  FOR_BUNDLERS,
  "cli.js",
  "src/ancestors/mod.js",
  "src/output/mod.js",
  "src/hooks/mod.js",
  "src/commands/mod.js",
  "src/background/mod.js",
  "src/background/supervisor.js",
  "src/hooks/internal.js",
];

/**
 * The shared files, each with what it holds. A file takes along all that its code needs and that no
 * earlier one has. The first must have no `import()`, or a bundler could not drop its unused parts.
 */
const SHARED_FILES = Object.entries({
  detection: "core/(?!carry)|util/|system/runtime/(builtins|globals|self|stdio)\\.",
  command: "cli/(answer|args)\\.",
  processes: "system/(processes/walk|runtime/platform)\\.",
  caller: "ancestors/",
  // Apart from the hooks and the dev servers, so that neither loads the other.
  system: "system/(runtime/(paths|project|files|crashes|stdin)|processes/open_files)\\.",
  calls: "calls/",
  hooks: "hooks/",
  server_owner: "background/(owner/(owner|readiness)|store/|launch/job|log/times)",
  server_control: "background/(mod|control|launch|check|log/read_logs)",
  command_formats: "cli/(conditions|table)\\.|core/carry",
}).map(([name, paths]) => ({
  name,
  test: (id: string): boolean => new RegExp(`/src/(${paths})`).test(id.replaceAll("\\", "/")),
}));

const ENTRIES = Object.values(manifest.exports).filter((entry) => typeof entry !== "string");

/** Writes the catalogue as JSON, an agent a line. Bun reads that 0.5 ms faster than a literal. */
const CATALOGUE_AS_JSON: Plugin = {
  name: "catalogue-as-json",
  transform(code, id): string | undefined {
    if (!/core[\\/]catalogue\.js$/.test(id)) return undefined;
    const json = `[\n${CATALOGUE.map((row) => JSON.stringify(row)).join(",\n")}\n]`;
    const parsed = `/* @__PURE__ */ JSON.parse(\`${json.replace(/[\\`$]/g, "\\$&")}\`);`;
    return code.replace(/(?<=^export const CATALOGUE = )[^]*?^\];/m, () => parsed);
  },
};

/** Bundles these files of `esm`, and returns the new files without writing them. */
async function bundle(
  esm: string,
  files: string[],
  { output, ...options }: BuildOptions,
): Promise<OutputChunk[]> {
  const result = await build({
    cwd: esm,
    input: Object.fromEntries(
      files.map((file) => [file.replace(/\.(js|ts)$/, ""), join(esm, file)]),
    ),
    external: [/^node:/, ...Object.keys(manifest.peerDependencies)],
    tsconfig: false,
    write: false,
    experimental: { attachDebugInfo: "none" },
    ...options,
    output: {
      format: "esm",
      minifyInternalExports: false,
      chunkFileNames: "shared/[name].js",
      ...output,
    },
  });
  return result.output.filter((file) => file.type === "chunk");
}

function bundleCode(
  esm: string,
  files: string[],
  groups: typeof SHARED_FILES = [],
): Promise<OutputChunk[]> {
  return bundle(esm, files, {
    plugins: [CATALOGUE_AS_JSON],
    // The declarations hold the documentation.
    output: { comments: { jsdoc: false }, codeSplitting: { groups } },
  });
}

/**
 * An entry point for runtimes that may lack process.getBuiltinModule. The manifest's conditions
 * keep it from the others, since importing node:module costs Node 0.5 ms and Deno 25. Bundlers
 * get it through `module`, since a bundle may run anywhere.
 *
 * It copies the module, or webpack takes createRequire() for something that it should resolve. It
 * assigns each export, because a bundler would skip a file that only passed them on.
 */
function compatWrapper({ fileName, exports }: Pick<OutputChunk, "fileName" | "exports">): string {
  return `// For runtimes without process.getBuiltinModule.
import nodeModule from "node:module";
import * as plain from "./${basename(fileName)}";

const { createRequire } = { ...nodeModule };
globalThis[Symbol.for("${FALLBACK_LOADER}")] ??= createRequire(process.execPath);

${exports.map((name) => `export const ${name} = plain.${name};`).join("\n")}
`;
}

/** The examples in the documentation import from JSR, so they would not run for a user of npm. */
function withoutExamples(code: string): string {
  return code.replace(/^\s*\*\n\s*\* @example\n[^]*?\* ```\n/gm, "");
}

/** Turns a compiler's output into the package's esm/ folder. */
export async function finishBuild(esm: string): Promise<void> {
  const inEsm = (path: string): string => path.replace("./esm/", "");
  copyFileSync(join(esm, SINGLE_FILE), join(esm, FOR_BUNDLERS));
  const files = [
    ...await bundle(esm, ENTRIES.map(({ types }) => inEsm(types)), {
      plugins: [dts({ dtsOnly: true, generator: "oxc", tsconfig: false })],
    }),
    ...await bundleCode(esm, SHARING, SHARED_FILES),
    ...await bundleCode(esm, [SINGLE_FILE]),
  ];
  for (const name of readdirSync(esm)) rmSync(join(esm, name), { recursive: true });
  for (const file of files) {
    writeFile(esm, file.fileName, withoutExamples(file.code));
    const wrapper = file.fileName.replace(/\.js$/, ".compat.js");
    const isNamed = JSON.stringify(ENTRIES).includes(`"./esm/${wrapper}"`);
    if (isNamed && wrapper !== file.fileName) writeFile(esm, wrapper, compatWrapper(file));
  }
  // dnt adds this line itself, and fails if the source has one.
  const cli = join(esm, "cli.js");
  writeFileSync(cli, `#!/usr/bin/env node\n${readFileSync(cli, "utf8").replace(/^#!.*\n/, "")}`);
  chmodSync(cli, 0o755);
}
