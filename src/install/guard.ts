// Names a guard in a way that can be committed, and gives the shell line that runs it.

import type { HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { foldersFrom, isBelow } from "../system/runtime/paths.ts";
import { attempt } from "../util/errors.ts";
import { displayValue } from "../util/text.ts";
import { PLACES } from "./places.ts";

/** The words of our line. In the text of a file, its quotes may be escaped. */
const WORDS = /is-ai-agent hooks run \\?"([^"\\]+)\\?"(?: --user)? --host [\w-]+/;

/** A guard, as a host's settings name it. */
export interface Guard {
  /** From the top of the repository or the project. For the user it is from the home folder, or absolute. */
  path: string;
  /** The folder whose settings have it. Undefined means the user's. */
  project: string | undefined;
}

/** Whether a folder has this entry. */
export function has(folder: string, path: string): boolean {
  return builtin("fs").existsSync(builtin("path").join(folder, path));
}

/** The top of the repository that this folder is in, if it is in one. */
export function repositoryTop(folder: string): string | undefined {
  return foldersFrom(folder).find((each) => has(each, ".git"));
}

/** The nearest folder that is a repository or has this package installed. The home folder's settings are the user's. */
export function projectAt(cwd: string): string | undefined {
  const found = foldersFrom(cwd).find((it) =>
    has(it, ".git") || has(it, "node_modules/is-ai-agent")
  );
  const home = attempt(() => builtin("fs").realpathSync(builtin("os").homedir()));
  return [found, cwd].find((folder) => folder && folder !== home);
}

/** What a guard's path starts from. With the repository's top, two packages can each have a guard.mjs. */
function baseOf(project: string | undefined): string {
  const home = builtin("os").homedir();
  if (!project) return attempt(() => builtin("fs").realpathSync(home)) ?? home;
  return repositoryTop(project) ?? project;
}

/** The guard that is in this file. Throws if settings cannot name it. */
export function guardIn(file: string, project: string | undefined): Guard {
  const { basename, dirname, join, relative, sep } = builtin("path");
  const real = join(
    attempt(() => builtin("fs").realpathSync(dirname(file))) ?? dirname(file),
    basename(file),
  );
  const base = baseOf(project);
  if (project && !isBelow(real, base)) {
    throw new Error(`${file} is outside the project ${project}. Move it there, or use --user`);
  }
  const path = (isBelow(real, base) ? relative(base, real) : real).replaceAll(sep, "/");
  // deno-lint-ignore no-control-regex
  const special = /^-|["“”„$`%!\\\0-\x1f]/.exec(path);
  if (!special) return { path, project };
  throw new Error(
    `some shells would change the "${displayValue(special[0])}" in ${path}. Rename it`,
  );
}

/** The file of a guard. */
export function fileOf({ path, project }: Guard): string {
  return builtin("path").resolve(baseOf(project), path);
}

/**
 * The line that runs a guard. It means the same in sh, cmd and PowerShell, and Node finds the package
 * in it from any folder of the project.
 */
export function lineFor({ path, project }: Guard, host: HostId): string {
  const { variable } = PLACES[host];
  const from = project
    ? variable && `process.env.${variable}||'.'`
    : "path.resolve(os.homedir(),process.argv[4])";
  const cli = from
    ? `url.pathToFileURL(require.resolve('is-ai-agent/cli',{paths:[${from}]}))`
    : "'is-ai-agent/cli'";
  return `node -e "import(${cli})" is-ai-agent hooks run "${path}"${
    project ? "" : " --user"
  } --host ${host}`;
}

/** The path of the guard that this text runs, if it has our line. */
export function guardNamedIn(text: string): string | undefined {
  return WORDS.exec(text)?.[1];
}
