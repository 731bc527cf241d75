// A project's files: which have been edited, and which of them a tool means by a path.

import type { Files } from "../../problems/mentions.ts";
import { TOOLS_OWN } from "../../problems/places.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { foldersFrom } from "../../system/runtime/paths.ts";
import { attempt } from "../../util/errors.ts";
import type { Edit } from "./observations.ts";
import { type KnownSources, MOST_FILES, scan, sourcesAmong } from "./scan.ts";

/** A log that names more paths than this gets no further look at the disk. */
const MOST_LOOKUPS = 20_000;
/** Edits that are this close to the latest were made with it. */
const TOGETHER_MS = 2000;

/** A project's files, as they were when a check began. */
export interface ProjectFiles extends Files {
  /** The changes since the server was ready, the oldest first. */
  edits: Edit[];
  /** The sources that there are or have been. */
  sources: KnownSources;
  /** False if the project has more than `MOST_FILES`. */
  isWhole: boolean;
}

/** When a file last changed. A copy or a checkout can set mtime back, and Deno gives ctime only in whole seconds. */
export function changeTime(path: string): number {
  const { ctimeMs = 0, mtimeMs = 0 } = attempt(() => builtin("fs").statSync(path)) ?? {};
  // An mtime in the future says nothing about when the file was written.
  return Math.floor(Math.max(ctimeMs, mtimeMs < ctimeMs + 1000 ? mtimeMs : 0));
}

/** Looks at a project's files. `since` is the time before which no change counts, and `known` is what it had before. */
export function projectFiles(root: string, since: number, known: KnownSources = {}): ProjectFiles {
  const { basename, isAbsolute, join, normalize, relative, resolve, sep } = builtin("path");
  const [files, byName] = [scan(root), new Map<string, string[]>()];
  const [sources, isWhole] = [sourcesAmong(files), files.size < MOST_FILES];
  const changes = [...files].map(([path, kind]): Edit => ({ path, kind, time: changeTime(path) }));
  for (const [path, deletedAt] of Object.entries(known)) {
    if (files.has(path) || !isWhole) continue;
    // A deletion changes the folder. So do later things, which is why its time is kept.
    const time = sources[path] = deletedAt ||
      (foldersFrom(path).map(changeTime).find(Boolean) ?? 0);
    changes.push({ path, time, kind: "source" });
  }
  for (const path of files.keys()) {
    if (TOOLS_OWN.test(path) && TOOLS_OWN.test(relative(root, path))) continue;
    byName.get(basename(path))?.push(path) ?? byName.set(basename(path), [path]);
  }
  const edits = changes.filter(({ time }) => time > since).sort((one, other) =>
    one.time - other.time
  );
  const editedAt = edits.filter(({ kind }) => kind === "source").at(-1)?.time ?? 0;
  const edited = new Set(
    edits.filter(({ time, kind }) => kind === "source" && time > editedAt - TOGETHER_MS).map((
      { path },
    ) => path),
  );
  const found = new Map<string, string | undefined>();

  function pathIn(printed: string): string {
    const path = printed.startsWith("file:") &&
      attempt(() => builtin("url").fileURLToPath(printed));
    return path || printed.replace(/\?.*/, "");
  }
  /** A tool gives a path from its own folder, which in a monorepo may be above or below the project's. */
  function locate(path: string, source: string): string | undefined {
    const named = byName.get(basename(path)) ?? [];
    const near = [".", "..", "../..", "../../.."].map((above) => resolve(root, above, path));
    // Vite gives paths from the project's root, with a slash before them.
    const ending = normalize(join(sep, path));
    const below = named.filter((each) => each.endsWith(ending));
    const packageName = source.split(/[: ]/)[0]?.split("/").at(-1);
    const own = below.find((each) => each.endsWith(`${sep}${packageName}${ending}`));
    return (isAbsolute(path) ? undefined : own) ?? near.find((each) => named.includes(each)) ??
      own ??
      below.find((each) => edited.has(each)) ?? below[0];
  }
  function find(printed: string, source: string): string | undefined {
    const key = `${source}\0${printed}`;
    if (!found.has(key) && found.size < MOST_LOOKUPS) {
      found.set(key, locate(pathIn(printed), source));
    }
    return found.get(key);
  }
  return {
    root,
    edits,
    editedAt,
    sources,
    isWhole,
    find,
    resolve: (printed, source) => find(printed, source) ?? resolve(root, pathIn(printed)),
    isEdited: (path) => edited.has(path),
  };
}
