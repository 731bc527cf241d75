// A project's files: which have been edited, and which of them a tool means by a path.

import type { Files } from "../../problems/mentions.ts";
import { TOOLS_OWN } from "../../problems/places.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { foldersFrom } from "../../system/runtime/paths.ts";
import { attempt } from "../../util/errors.ts";
import { readyTime, type ServerRecord } from "../store/record.ts";
import type { Notes } from "./notes.ts";
import type { Edit } from "./observations.ts";
import { isEnvFile, MOST_FILES, scan, sourcesAmong } from "./scan.ts";

/** A log that names more paths than this gets no further look at the disk. */
const MOST_LOOKUPS = 20_000;
/** Edits that are this close to the latest were made with it. */
const TOGETHER_MS = 2000;

/** A project's files, as they were when a check began. */
export interface ProjectFiles extends Files {
  /** The oldest first. */
  edits: Edit[];
  /** The files whose changes are edits. */
  sources: string[];
  /** False if the project has more than `MOST_FILES`. */
  isWhole: boolean;
}

/** When a file last changed. A copy or a checkout can set mtime back, and Deno gives ctime only in whole seconds. */
function changeTime(path: string): number {
  const { ctimeMs = 0, mtimeMs = 0 } = attempt(() => builtin("fs").statSync(path)) ?? {};
  // An mtime in the future says nothing about when the file was written.
  return Math.floor(Math.max(ctimeMs, mtimeMs < ctimeMs + 1000 ? mtimeMs : 0));
}

/** The edits that the notes hold, and the changes since the server's start was over. */
function editsAmong(
  sources: string[],
  deleted: string[],
  record: ServerRecord,
  notes: Notes,
): Edit[] {
  const edits = new Map(notes.edits.map((edit) => [edit.path, edit]));
  const changes = [
    ...sources.map((path) => ({ path, time: changeTime(path) })),
    // A deletion has no time of its own, but it changes the folder.
    ...deleted.map((path) => ({
      path,
      time: foldersFrom(path).map(changeTime).find(Boolean) ?? 0,
    })),
  ];
  const startedAt = Date.parse(record.started_at);
  const readyAt = readyTime(record);
  for (const { path, time } of changes) {
    // A server reads its env files first of all, so a change during the start may have come too late.
    const since = notes.restedAt ?? (isEnvFile(path) ? startedAt : readyAt);
    if (time > since && time !== edits.get(path)?.time) edits.set(path, { path, time });
  }
  return [...edits.values()].sort((one, other) => one.time - other.time);
}

/** Looks at the files of a server's project. */
export function projectFiles(record: ServerRecord, notes: Notes): ProjectFiles {
  const { basename, isAbsolute, join, normalize, relative, resolve, sep } = builtin("path");
  const root = record.project;
  const files = scan(root);
  const sources = sourcesAmong(files);
  const isWhole = files.size < MOST_FILES;
  const deleted = isWhole ? notes.sources.filter((path) => !files.has(path)) : [];
  const edits = editsAmong(sources, deleted, record, notes);
  const editedAt = edits.at(-1)?.time ?? 0;
  const edited = new Set(
    edits.filter(({ time }) => time > editedAt - TOGETHER_MS).map(({ path }) => path),
  );
  const byName = new Map<string, string[]>();
  for (const path of files.keys()) {
    if (TOOLS_OWN.test(path) && TOOLS_OWN.test(relative(root, path))) continue;
    byName.get(basename(path))?.push(path) ?? byName.set(basename(path), [path]);
  }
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
