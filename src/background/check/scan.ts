// Lists the files of a project and of the folders that it links to, and says which of them git ignores.

import { toolOutput } from "../../system/processes/tools.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { foldersFrom, isBelow } from "../../system/runtime/paths.ts";
import { linkTarget } from "../../system/runtime/platform.ts";
import { has } from "../../system/runtime/project.ts";
import { attempt } from "../../util/errors.ts";
import { stateFolders } from "../store/store.ts";

/** In a larger project a check cannot tell what was edited. */
export const MOST_FILES = 250_000;

/** Dependencies, caches, logs and databases are large or written all the time, and nobody edits them. */
const SKIPPED =
  /^(?:\.(?:git|hg|jj|cache|venv|yarn)|node_modules|__pycache__|venv)$|\.(?:log|tsbuildinfo|pid|pyc|sw[a-p]|(?:sqlite3?|db)(?:-\w+)?)$|~$/;
/** Outside a repository, these folders stand in for what git would ignore. A missing name only costs a restart. */
const OUTPUT_FOLDER =
  /^(?:dist|_site|target|\.(?:next|nuxt|output|svelte-kit|astro|angular|turbo|vite|\w+-cache))$/;

/** Whether a file holds variables for the server, such as `.env.local`. */
export function isEnvFile(path: string): boolean {
  return /[/\\]\.(?:env|flaskenv|dev\.vars)[^/\\]*$|\.env$/.test(path);
}

/** The folders of a package's dependencies that are links, as in a workspace. */
function linkedPackages(root: string): string[] {
  const { dependencies, devDependencies } =
    attempt(() => JSON.parse(builtin("fs").readFileSync(`${root}/package.json`, "utf8").trim())) ??
      {};
  return Object.keys({ ...dependencies, ...devDependencies }).flatMap((name) =>
    foldersFrom(root).map((it) => linkTarget(`${it}/node_modules/${name}`)).find(Boolean) ?? []
  ).filter((target) => !target.includes("node_modules"));
}

/** The files and folders here that git ignores. Undefined outside a repository, or if git ignores this whole folder. */
function ignoredIn(root: string): Set<string> | undefined {
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const paths = foldersFrom(root).some((folder) => has(folder, ".git"))
    ? attempt(() => toolOutput("git", ["-C", root, "-c", "core.fsmonitor=false", ...list]))
    : undefined;
  const ignored = paths?.split("\0").filter(Boolean).map((it) => builtin("path").resolve(root, it));
  return ignored && !ignored.includes(root) ? new Set(ignored) : undefined;
}

/** By path, whether a change to the file is an edit. It has the first `MOST_FILES` of a project's files. */
export function scan(project: string): Map<string, boolean> {
  const fs = builtin("fs");
  const { sep } = builtin("path");
  const ownState = stateFolders().map(linkTarget);
  const files = new Map<string, boolean>();
  // The iterators of a Set and a Map also visit what is added on the way.
  const roots = new Set([project]);
  function addRoot(target: string): void {
    if (!isBelow(target, project)) roots.add(target);
  }
  for (const root of roots) {
    linkedPackages(root).forEach(addRoot);
    const ignored = ignoredIn(root);
    const folders = new Map([[root, false]]);
    for (const [folder, isFolderIgnored] of folders) {
      const entries = attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
      for (const entry of entries.filter(({ name }) => !SKIPPED.test(name))) {
        if (files.size >= MOST_FILES || folders.size >= MOST_FILES) return files;
        const path = folder + sep + entry.name;
        const isIgnored = isFolderIgnored ||
          (ignored?.has(path) ?? (entry.isDirectory() && OUTPUT_FOLDER.test(entry.name)));
        // Only a folder can be entered, so this finds a link to a folder and no link to a file.
        const target = entry.isSymbolicLink() && fs.existsSync(`${path}${sep}.`) &&
          linkTarget(path);
        if (target) {
          // A link to a folder above the project could bring in the whole disk.
          if (!isIgnored && !foldersFrom(project).includes(target)) addRoot(target);
        } else if (!entry.isDirectory()) files.set(path, !isIgnored || isEnvFile(path));
        else if (!roots.has(path) && !ownState.includes(path)) {
          // An error may name a built file, but no error is looked for in a tool's hidden folder.
          if (!(isIgnored && entry.name.startsWith("."))) folders.set(path, isIgnored);
        }
      }
    }
  }
  return files;
}

/** The files of a scan whose changes are edits. */
export function sourcesAmong(files: ReadonlyMap<string, boolean>): string[] {
  return [...files].filter(([, isSource]) => isSource).map(([path]) => path);
}
