// Says which folders a path is in: the project, the home folder, a temporary folder, or one that the user lists.

import { builtin } from "../../system/runtime/builtins.ts";
import { variableReader } from "../../system/runtime/globals.ts";
import { absolutePath, windowsForm } from "../../system/runtime/paths.ts";
import { absolute, projectOf, remembered, type ToolCall } from "../call.ts";
import { realPath } from "../shell/disk.ts";
import { pathFrom } from "../shell/field.ts";
import { textBudget } from "../shell/limits.ts";
import { expandBraces } from "../shell/patterns.ts";
import { matchesName } from "../shell/wildcards.ts";

/** The user's own temporary folder on macOS and Windows, which a command can find without our variables. */
const OWN_TEMPORARY =
  /^((\/private)?\/var\/folders\/\w+\/\w+\/T|[a-z]:\/users\/[^/]+\/appdata\/local\/temp)(?=\/|$)/;

/** The real paths of the folders that the rules care about, in the form of `comparable`. */
export interface Folders {
  project: string;
  home: string;
  temporary: string[];
  /** The scratch folder of a job in Claude Code. */
  job: string | undefined;
}

/** A path in the form in which two spellings of it are equal. Windows ignores the letter case. */
export function comparable(path: string): string {
  return windowsForm(path) ? path.toLowerCase() : path;
}

/** Whether a path is this folder or is inside it. */
export function isIn(path: string, folder: string): boolean {
  return `${path}/`.startsWith(folder.replace(/\/?$/, "/"));
}

/** The project, the home folder and the temporary folders of a call. */
export function foldersOf(tool: ToolCall): Folders {
  return remembered(tool, "folders", () => {
    const project = projectOf(tool);
    const real = (path: string): string => comparable(realPath(pathFrom(project, path) ?? path));
    const { homedir, tmpdir } = builtin("os");
    const job = variableReader()("CLAUDE_JOB_DIR");
    return {
      project: real(project),
      home: real(homedir()),
      temporary: ["/tmp", tmpdir()].map(real),
      job: job && real(job),
    };
  });
}

/** The temporary folders that this real path is in. A home folder below one is not a part of it. */
export function temporaryFoldersOf(path: string, { home, temporary }: Folders): string[] {
  return [...temporary, ...OWN_TEMPORARY.exec(path)?.slice(0, 1) ?? []]
    .filter((folder) => isIn(path, folder) && !(isIn(path, home) && isIn(home, folder)));
}

function startsWithParts(names: string[], [part, ...rest]: string[]): boolean {
  if (part === undefined) return true;
  if (part === "**") return names.some((_, at) => startsWithParts(names.slice(at), rest));
  return names.length > 0 && matchesName(part, names[0] ?? "", true) &&
    startsWithParts(names.slice(1), rest);
}

/** Returns a function that says whether a path is one of these, or is inside one. `option` names them in an error. */
export function matcherOf(
  globs: readonly string[] = [],
  tool: ToolCall,
  option: string,
): (path: string) => boolean {
  if (!Array.isArray(globs) || globs.some((glob) => typeof glob !== "string" || !glob)) {
    throw new TypeError(`${option} must be lists of paths`);
  }
  const lists = globs.flatMap((glob) => expandBraces(glob, textBudget())).flatMap((glob) => {
    if (!/\/./.test(glob)) return [["**", glob.replace(/\/$/, "")]];
    const path = absolutePath(glob, { folder: () => projectOf(tool), home: () => absolute("~") });
    return [path, realPath(path)].map((each) => each.split("/"));
  });
  return (path) => lists.some((parts) => startsWithParts(path.split("/"), parts));
}
