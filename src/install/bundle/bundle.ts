// Makes one file of a guard and all that it needs. The same inputs give the same bytes on any machine.

import type { BuildFailure, Plugin } from "esbuild";
import { type BundleFacts, fingerprint } from "../../hooks/internal.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { linkTarget } from "../../system/runtime/platform.ts";
import { pathFrom, projectScope } from "../guard.ts";
import { peer } from "../peers.ts";
import { sealed } from "../seal.ts";
import { IMPORTS, loaderFor, requireOwnFiles, RUNNER } from "./imports.ts";
import { licenceComments, type Origin, originOf } from "./origins.ts";
import { ownInputs, refuseIgnored, refuseLateLoading } from "./refusals.ts";
import { startCode, wrapped } from "./wrapping.ts";

/** What kind of bundle to make. */
export interface BundleOptions {
  /** What an installed guard knows. A plugin has none. */
  facts?: Omit<BundleFacts, "fingerprints">;
  /** Other people will get it, so it must hold nothing that git ignores. */
  isShared: boolean;
  /** The guard's text, if its file has not been written yet. */
  newText?: string | undefined;
}

/** esbuild's names for a `require` or an `import` whose target is known only as the code runs. */
const LATE_LOADS = ["unsupported-require-call", "unsupported-dynamic-import"];

/** Gives esbuild a file that does not exist yet. */
function newFile(file: string, contents: string): Plugin {
  return {
    name: "new-file",
    setup(build): void {
      build.onResolve({ filter: /./ }, ({ path }) => path === file ? { path } : undefined);
      build.onLoad({ filter: /./ }, ({ path }) => path === file ? { contents } : undefined);
    },
  };
}

/** Gives each of the project's files its own `import.meta` and `__dirname`, so that it still finds the files beside it. */
function ownImportMeta(top: string, isOwn: (file: string) => boolean): Plugin {
  return {
    name: "import-meta",
    setup: (build) =>
      build.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: "file" }, ({ path }) => {
        const code = isOwn(path) ? builtin("fs").readFileSync(path, "utf8") : "";
        if (!/import\.meta|__dirname|__filename/.test(code)) return undefined;
        const own = `const __importMeta = __importMetaOf(${JSON.stringify(pathFrom(top, path))});`;
        return { contents: own + code.replace(/^\uFEFF?#!.*/, ""), loader: loaderFor(path) };
      }),
  };
}

function bundlingError(file: string, error: BuildFailure): Error {
  const [{ text = error.message, location = null, detail = undefined } = {}] = error.errors ?? [];
  const place = location ? `${location.file}:${location.line}: ` : "";
  // An error that our own plugin threw already says all that is needed.
  return detail instanceof Error ? detail : new Error(`cannot bundle ${file}: ${place}${text}`);
}

/** The bundle of the guard in this file. Its paths start from `top`. */
export async function bundleOf(
  file: string,
  top: string,
  { facts, isShared, newText }: BundleOptions,
): Promise<string> {
  const fs = builtin("fs");
  const { dirname, resolve } = builtin("path");
  const real = newText ? file : linkTarget(file);
  if (!real) throw new Error(`the guard ${file} does not exist`);
  const project = facts && !facts.isUsers ? top : projectScope(dirname(real))?.top ?? dirname(real);
  requireOwnFiles();
  const esbuild = peer("esbuild");
  const isInProject = (path: string): boolean => !originOf(path, project);
  const { outputFiles, metafile, warnings } = await esbuild.build({
    stdin: {
      contents: startCode(RUNNER, real),
      resolveDir: top,
      sourcefile: "start",
    },
    absWorkingDir: top,
    bundle: true,
    write: false,
    metafile: true,
    logLevel: "silent",
    platform: "node",
    target: "node18",
    format: "esm",
    // Without this it would take our entry points for old runtimes, which the first lines make needless.
    conditions: ["module-sync"],
    mainFields: ["module", "main"],
    legalComments: "inline",
    charset: "utf8",
    logOverride: Object.fromEntries(LATE_LOADS.map((id) => [id, "warning"])),
    define: {
      "import.meta": "__importMeta",
      __dirname: "__importMeta.dirname",
      __filename: "__importMeta.filename",
    },
    plugins: [
      ...newText ? [newFile(real, newText)] : [],
      IMPORTS,
      ...facts ? [ownImportMeta(top, isInProject)] : [],
    ],
  }).catch((error) => Promise.reject(bundlingError(file, error))).finally(esbuild.stop);

  const own = ownInputs(metafile, top, isInProject);
  const late = warnings.find(({ id, location }) =>
    LATE_LOADS.includes(id) && own.includes(location?.file ?? "")
  );
  if (late) throw bundlingError(file, { errors: [late] } as BuildFailure);
  refuseLateLoading(own, top);
  if (isShared) refuseIgnored(own, top);

  let code = outputFiles[0]?.text ?? "";
  const origins: Origin[] = [];
  const fingerprints: Record<string, string> = {};
  for (const input of Object.keys(metafile.inputs).sort()) {
    if (input === "start" || input.startsWith("builtin:")) continue;
    const place = input.startsWith("url:") ? input.slice(4) : resolve(top, input);
    const origin = originOf(place, project);
    if (origin) origins.push(origin);
    if (!origin || place === real) {
      fingerprints[input] = fingerprint(newText ?? fs.readFileSync(place, "utf8"));
    }
    // esbuild names each file in a comment, and in the function that loads it.
    const label = origin ? `${origin.name}/${origin.path}` : pathFrom(project, place);
    code = code.replaceAll(`// ${input}\n`, () => `// ${label}\n`)
      .replaceAll(`${JSON.stringify(input)}(`, () => `${JSON.stringify(label)}(`);
  }
  const source = facts?.source ?? pathFrom(project, real);
  const text = wrapped(code, source, facts && { ...facts, fingerprints });
  return sealed(".cjs", `${text}\n${await licenceComments(origins)}`);
}
