// Finds what would make a bundle leak a file, or work here and not in a clone.

import type { Metafile } from "esbuild";
import { textIn } from "../../hooks/internal.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { foldersFrom } from "../../system/runtime/paths.ts";
import { isIgnoredByGit } from "../../system/spawning/git.ts";
import { attempt } from "../../util/errors.ts";

/** Whether an import names the package that holds the file. A workspace links its packages into node_modules. */
function namesPackageOf(specifier: string, file: string): boolean {
  return foldersFrom(builtin("path").dirname(file)).some((folder) => {
    const name = attempt(() => JSON.parse(textIn(folder, "package.json") ?? "").name);
    return !!name && `${specifier}/`.startsWith(`${name}/`);
  });
}

/** The guard and the files that it imports, without installed packages. All are keys of esbuild's `inputs`. */
export function ownInputs(
  { inputs }: Metafile,
  top: string,
  isInProject: (file: string) => boolean,
): string[] {
  const start = inputs.start?.imports.find(({ kind }) => kind === "dynamic-import")?.path ?? "";
  const found = new Set([start]);
  for (const input of found) {
    for (const { path, original = "", external } of inputs[input]?.imports ?? []) {
      const file = builtin("path").resolve(top, path);
      const isFile = !external && !/^(builtin|url):/.test(path);
      if (isFile && isInProject(file) && !namesPackageOf(original, file)) found.add(path);
    }
  }
  return [...found];
}

/** Throws if one of these files loads code in a way that no bundler can follow. */
export function refuseLateLoading(files: readonly string[], top: string): void {
  const late = files.find((file) => /\bcreateRequire\s*(\(|as\b)/.test(textIn(top, file) ?? ""));
  if (!late) return;
  throw new Error(
    `${late} uses createRequire, and what that loads would be missing in a clone. Use import`,
  );
}

/** Throws if git ignores one of these files, since the bundle would publish its text. */
export function refuseIgnored(files: readonly string[], top: string): void {
  const ignored = files.find((file) => isIgnoredByGit(file, top));
  if (!ignored) return;
  throw new Error(
    `git ignores ${ignored}, but its text would be copied into a bundle that others get. ` +
      "Have the guard read it as it runs, or take it out of what git ignores",
  );
}
