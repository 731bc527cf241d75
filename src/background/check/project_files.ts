// A project's files: when they last changed, and which of them a tool means by a path.

import type { Files } from "../../problems/standing.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";

/** In a larger project the rest is not looked at, and any moment may be that of the last edit. */
const MOST_ENTRIES = 20_000;
/** A log that names more files than this gets no further look at the disk. */
const MOST_LOOKUPS = 2000;

/** What servers write themselves. A folder that is not listed only makes a check wait longer. */
const NOT_SOURCE = /^(?:\.(?!env)|(?:node_modules|__pycache__|venv)$)|\.(?:log|tsbuildinfo)$/;
const OUTPUT_FOLDER = /(?:^|[/\\])(?:dist|build|out|target|coverage|tmp)[/\\]/;
/** An edit to one of these ends a problem that names no file. After an edit to any other, it goes on standing. */
const SOURCE_ENDING =
  /(?:\.(?:[cm]?[jt]sx?|vue|svelte|astro|s?css|less|html|mdx?|py|rb|go|rs|php|java|kt|cs|exs?|c|cpp|h|toml|ya?ml)|(?:package|config)\.json|\.env[\w.]*)$/;

/** A project's files, as they were when a check began. */
export interface ProjectFiles extends Files {
  /** When anything in the project last changed. */
  editedAt: number;
}

/** When a file last changed. A copy or a checkout can set mtime back, and Deno gives ctime only in whole seconds. */
function changeTime(path: string): number | undefined {
  const stat = attempt(() => builtin("fs").statSync(path));
  // An mtime in the future says nothing about when the file was written.
  return stat &&
    Math.floor(Math.max(stat.ctimeMs, stat.mtimeMs < stat.ctimeMs + 1000 ? stat.mtimeMs : 0));
}

function scan(project: string): { paths: string[]; editedAt: number; sourceEditedAt: number } {
  const { join } = builtin("path");
  const [folders, paths] = [[project], [] as string[]];
  let [editedAt, sourceEditedAt] = [0, 0];
  // An array's iterator also visits what is added on the way.
  for (const folder of folders) {
    if (paths.length + folders.length > MOST_ENTRIES) {
      return { paths, editedAt: Date.now(), sourceEditedAt };
    }
    // A folder changes when a file in it is deleted or renamed.
    editedAt = Math.max(editedAt, changeTime(folder) ?? 0);
    for (
      const entry of attempt(() => builtin("fs").readdirSync(folder, { withFileTypes: true })) ?? []
    ) {
      if (NOT_SOURCE.test(entry.name)) continue;
      const path = join(folder, entry.name);
      (entry.isDirectory() ? folders : paths).push(path);
      const time = changeTime(path) ?? 0;
      editedAt = Math.max(editedAt, time);
      if (SOURCE_ENDING.test(path) && !OUTPUT_FOLDER.test(path.slice(project.length))) {
        sourceEditedAt = Math.max(sourceEditedAt, time);
      }
    }
  }
  return { paths, editedAt, sourceEditedAt };
}

/** A tool gives a path from its own folder, which in a monorepo may be above or below the project's. */
function locate(
  printed: string,
  source: string,
  project: string,
  paths: readonly string[],
): string {
  const { isAbsolute, join, normalize, resolve, sep } = builtin("path");
  const near = [".", "..", "../..", "../../.."].map((above) => resolve(project, above, printed));
  const exists = (path: string): boolean => changeTime(path) !== undefined;
  const ending = normalize(join(sep, printed));
  const below = paths.filter((path) => path.endsWith(ending));
  const packageName = source.split(/[: ]/)[0]?.split("/").at(-1);
  const own = below.find((path) => path.endsWith(`${sep}${packageName}${ending}`));
  // Vite gives paths from the project's root, with a slash before them.
  return (isAbsolute(printed) ? undefined : own) ?? near.find(exists) ?? own ?? below[0] ??
    resolve(project, printed);
}

/** Whether an import that ends like this can mean this file. It may leave out the file's ending, or `index`. */
function isImportedAs(path: string, ending: string): boolean {
  return [path, path.replace(/\.\w+$/, ""), path.replace(/.index\.\w+$/, "")].some((form) =>
    form.endsWith(ending)
  );
}

function memoised<T>(find: (key: string) => T, otherwise: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key) && known.size < MOST_LOOKUPS) known.set(key, find(key));
    return known.has(key) ? known.get(key) as T : otherwise(key);
  };
}

/** Looks at a project's files. */
export function projectFiles(project: string): ProjectFiles {
  const { dirname, normalize, resolve } = builtin("path");
  const { paths, editedAt, sourceEditedAt } = scan(project);
  const located = memoised(
    (key) =>
      locate(key.slice(key.indexOf("\0") + 1), key.slice(0, key.indexOf("\0")), project, paths),
    (key) => resolve(project, key.slice(key.indexOf("\0") + 1)),
  );
  // A file that is not there has been deleted, or is known by that path only inside a container.
  const changedAt = memoised(
    (file) =>
      changeTime(file) ??
        Math.max(sourceEditedAt, file.startsWith(project) && changeTime(dirname(file)) || 0),
    () => sourceEditedAt,
  );
  const targetChangedAt = memoised(
    (ending) => Math.max(0, ...paths.filter((path) => isImportedAs(path, ending)).map(changedAt)),
    () => 0,
  );
  return {
    editedAt,
    hasTargetSince: (importer, specifier, time) =>
      targetChangedAt(
        specifier[0] === "."
          ? resolve(dirname(importer), specifier)
          : normalize(specifier.slice(1)),
      ) > time,
    resolve(file, source): string {
      const path = file.startsWith("file:") && attempt(() => builtin("url").fileURLToPath(file));
      return located(`${source}\0${path || file.replace(/\?.*/, "")}`);
    },
    hasChangedSince: (file, time) => (file === null ? sourceEditedAt : changedAt(file)) > time,
  };
}
