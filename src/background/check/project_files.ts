// A project's files: which have been edited, and which of them a tool means by a path.

import type { Files } from "../../problems/mentions.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";

/** In a larger project a check cannot tell what was edited. */
export const MOST_FILES = 250_000;
/** A log that names more paths than this gets no further look at the disk. */
const MOST_LOOKUPS = 20_000;

/** These are large, and nobody edits them. */
const SKIPPED_FOLDER =
  /^(?:\.(?:git|hg|jj|next|nuxt|cache|turbo|venv|yarn)|node_modules|__pycache__|venv)$/;

// A change that matches one of these needs no sign from the server. Any other does, so a kind of file
// that is missing here only makes a check say that it cannot tell.
const HARMLESS = [
  // Notes, such as README.md, and the settings of editors and other tools.
  /(?:^|\/)(?:[A-Z][A-Z\d_-]+|[Nn]otes?|[Tt]odo|[Rr]eadme)(?:\.(?:md|txt|rst))?$/,
  /(?:^|\/)\.(?:[^/]+\/|git\w+$|DS_Store$|editorconfig$)|(?:~|\.sw[a-p])$/,
  // Tests.
  /(?:^|\/)(?:(?:tests?|__tests__|e2e)\/|test_[^/]+$)|[._](?:test|spec)\.\w+$/,
  // What servers write themselves.
  /(?:^|\/)(?:dist|build|out|_site|target|coverage|tmp)\/|\.(?:log|tsbuildinfo|pid|pyc|(?:sqlite3?|db)(?:-\w+)?)$/,
  // Pictures and fonts.
  /\.(?:png|jpe?g|gif|webp|avif|ico|woff2?|ttf)$/,
];

/** A file that has changed, or a folder from which one was removed. */
export interface Edit {
  path: string;
  time: number;
  /** The server need not show that it took this one. */
  isHarmless: boolean;
}

/** A project's files, as they were when a check began. */
export interface ProjectFiles extends Files {
  /** The changes since the server was ready, the oldest first. */
  edits: Edit[];
  /** False if the project has more than `MOST_FILES`. */
  isWhole: boolean;
}

/** When a file last changed. A copy or a checkout can set mtime back, and Deno gives ctime only in whole seconds. */
function changeTime(path: string): number {
  const { ctimeMs = 0, mtimeMs = 0 } = attempt(() => builtin("fs").statSync(path)) ?? {};
  // An mtime in the future says nothing about when the file was written.
  return Math.floor(Math.max(ctimeMs, mtimeMs < ctimeMs + 1000 ? mtimeMs : 0));
}

function scan(root: string, since: number): Pick<ProjectFiles, "edits" | "isWhole"> & {
  byName: Map<string, string[]>;
} {
  const [fs, { sep }] = [builtin("fs"), builtin("path")];
  const [folders, edits, byName] = [[root], [] as Edit[], new Map<string, string[]>()];
  let count = 0;
  // An array's iterator also visits what is added on the way.
  for (const folder of folders) {
    // The last time at which something that is still here was put in the folder.
    let lastAdded = since;
    for (const entry of attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (++count > MOST_FILES) return { edits, byName, isWhole: false };
      const path = folder + sep + entry.name;
      const time = changeTime(path);
      lastAdded = Math.max(lastAdded, time);
      if (entry.isDirectory()) {
        if (!SKIPPED_FOLDER.test(entry.name)) folders.push(path);
        continue;
      }
      byName.get(entry.name)?.push(path) ?? byName.set(entry.name, [path]);
      const inProject = time > since && path.slice(root.length + 1).replaceAll(sep, "/");
      if (inProject) {
        edits.push({
          path,
          time,
          isHarmless: HARMLESS.some((it) => it.test(inProject)),
        });
      }
    }
    // We do not know what was removed, and editors and tools remove temporary files all the time.
    const time = changeTime(folder);
    if (time > lastAdded) edits.push({ path: folder, time, isHarmless: true });
  }
  return { edits: edits.sort((one, other) => one.time - other.time), byName, isWhole: true };
}

/** Looks at a project's files. `since` is the time before which no change counts. */
export function projectFiles(root: string, since: number): ProjectFiles {
  const { basename, isAbsolute, join, normalize, resolve, sep } = builtin("path");
  const { byName, edits, isWhole } = scan(root, since);
  const lastAt = edits.filter(({ isHarmless }) => !isHarmless).at(-1)?.time ?? 0;
  const edited = new Set(edits.filter(({ time }) => time > lastAt - 2000).map(({ path }) => path));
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
    isWhole,
    find,
    resolve: (printed, source) => find(printed, source) ?? resolve(root, pathIn(printed)),
    isEdited: (path) => edited.has(path),
  };
}
