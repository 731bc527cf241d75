// Lists the files of a project and of the packages that it links to, and says which of them matter.

import { toolOutput } from "../../system/processes/tools.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { replaceFile } from "../../system/runtime/files.ts";
import { foldersFrom, isBelow } from "../../system/runtime/paths.ts";
import { linkTarget } from "../../system/runtime/platform.ts";
import { has } from "../../system/runtime/project.ts";
import { attempt } from "../../util/errors.ts";
import { fileBeside } from "../store/store.ts";
import type { Edit } from "./observations.ts";

/** In a larger project a check cannot tell what was edited. */
export const MOST_FILES = 250_000;

/** These are large or written all the time, and nobody edits them. */
const SKIPPED =
  /^(?:\.(?:git|hg|jj|cache|venv|yarn)|node_modules|__pycache__|venv)$|\.(?:log|tsbuildinfo|pid|pyc|sw[a-p]|(?:sqlite3?|db)(?:-\w+)?)$|~$/;
const ENV_FILE = /^\.env(?!.*(?:example|sample))|^\.dev\.vars$/;
// A kind of file that is missing from the next four only makes a check say that it cannot tell.
/** The settings of tools that no dev server runs, and examples of env files. */
const OTHERS_SETTINGS =
  /^(?:(?:eslint|prettier|vitest|jest|playwright)\.config\.\w+|\.(?:eslint|prettier)(?:rc[\w.]*|ignore)|\.env.*(?:example|sample))$/;
/** Notes, tests, pictures, fonts, and the files of git and editors. */
const ASIDE =
  /^(?:[A-Z][A-Z\d_-]+|[Nn]otes?|[Tt]odo|[Rr]eadme)(?:\.(?:md|txt|rst))?$|^(?:__tests__|\.git\w+|\.DS_Store|\.editorconfig)$|^test_.*\.py$|[._](?:test|spec)\.\w+$|\.(?:png|jpe?g|gif|webp|avif|ico|woff2?|ttf)$/;
/** These count only at the top of a package. Further down they may be routes or source. */
const TESTS_FOLDER = /^(?:tests?|e2e)$/;
/** Outside a repository, these stand in for what git would ignore. */
const OUTPUT_FOLDER = /^(?:dist|build|out|_site|target|coverage|tmp)$/;

/** The project's folder, and those of the packages that its dependencies are links to. */
function rootsOf(project: string): Set<string> {
  const roots = new Set([project]);
  // A Set's iterator also visits what is added on the way.
  for (const root of roots) {
    const { dependencies, devDependencies } = attempt(() =>
      JSON.parse(builtin("fs").readFileSync(`${root}/package.json`, "utf8").trim())
    ) ?? {};
    for (const name of Object.keys({ ...dependencies, ...devDependencies })) {
      const target = foldersFrom(root).map((it) =>
        linkTarget(`${it}/node_modules/${name}`)
      ).find(Boolean);
      if (target && !target.includes("node_modules") && !isBelow(target, project)) {
        roots.add(target);
      }
    }
  }
  return roots;
}

/** The files and folders here that git ignores. Undefined outside a repository, or if that ignores this whole folder. */
function ignoredIn(root: string): Set<string> | undefined {
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const paths = foldersFrom(root).some((folder) => has(folder, ".git"))
    ? attempt(() => toolOutput("git", ["-C", root, "-c", "core.fsmonitor=false", ...list]))
    : undefined;
  const ignored = paths?.split("\0").filter(Boolean).map((it) => builtin("path").resolve(root, it));
  return ignored && !ignored.includes(root) ? new Set(ignored) : undefined;
}

/** A project's files by path, or the first `MOST_FILES` of them. */
export function scan(project: string): Map<string, Edit["kind"]> {
  const [fs, { sep }] = [builtin("fs"), builtin("path")];
  const [files, roots] = [new Map<string, Edit["kind"]>(), rootsOf(project)];
  for (const root of roots) {
    const [ignored, folders] = [ignoredIn(root), new Map<string, Edit["kind"]>([[root, "source"]])];
    for (const [folder, outerKind] of folders) {
      const entries = attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
      const isTop = folder === root ||
        entries.some(({ name }) => /^(package\.json|pyproject\.toml)$/.test(name));
      for (const entry of entries.filter(({ name }) => !SKIPPED.test(name))) {
        if (files.size + folders.size >= 2 * MOST_FILES || files.size >= MOST_FILES) return files;
        const [name, isFolder] = [entry.name, entry.isDirectory()];
        const [path, isHidden] = [folder + sep + name, isFolder && name.startsWith(".")];
        const isIgnored = ignored?.has(path) ??
          (isHidden || (isFolder && isTop && OUTPUT_FOLDER.test(name)));
        const isAside = isFolder
          ? isHidden || name === "__tests__" || (isTop && TESTS_FOLDER.test(name))
          : ASIDE.test(name) || OTHERS_SETTINGS.test(name);
        const kind = isAside
          ? "aside"
          : outerKind === "source" && isIgnored && !ENV_FILE.test(name)
          ? "ignored"
          : outerKind;
        // A hidden folder that git does not keep is a tool's own.
        if (!isFolder) files.set(path, kind);
        else if (!(isHidden && isIgnored) && !roots.has(path)) folders.set(path, kind);
      }
    }
  }
  return files;
}

/** By path, the sources that a run's project has had: each with the time of its deletion, or 0. */
export type KnownSources = Record<string, number>;

/** The sources among these files. */
export function sourcesAmong(files: ReadonlyMap<string, Edit["kind"]>): KnownSources {
  return Object.fromEntries(
    [...files].filter(([, kind]) => kind === "source").map(([path]) => [path, 0]),
  );
}

/** Keeps the list, if there is room. A deletion can be seen only by comparing with it. */
export function saveSources(recordFile: string, sources: KnownSources): void {
  attempt(() => replaceFile(fileBeside(recordFile, "log.sources"), JSON.stringify(sources)));
}

/** The list that was last kept. */
export function readSources(recordFile: string): KnownSources {
  return attempt(() =>
    JSON.parse(builtin("fs").readFileSync(fileBeside(recordFile, "log.sources"), "utf8"))
  ) ?? {};
}
