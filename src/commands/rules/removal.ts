import { builtin } from "../../system/runtime/builtins.ts";
import { displayValue } from "../../util/text.ts";
import { projectOf, type ToolCall } from "../call.ts";
import { realPath } from "../disk.ts";
import { type Field, pathFrom } from "../field.ts";
import { searchOf } from "../find.ts";
import type { Match } from "../match.ts";
import { patternOf } from "../patterns.ts";
import { programOf } from "../programs.ts";
import { hasWildcard, matchesName, wildcardExpander } from "../wildcards.ts";
import { commandsRun, reasonFor, shown, temporaryFolders } from "./rule.ts";

/** Without one of these, a repository has lost its history. The rest of `.git` is such things as locks and hooks. */
const HISTORY = ["objects", "refs", "logs", "modules", "HEAD", "packed-refs"];
const REMOVER = /^(rm|unlink|shred)$/;

/** A command that removes whole trees, with each of them. Undefined is one that is not known. */
interface Removal {
  match: Match;
  targets: (Field | undefined)[];
}

function namesIn(path: string): string[] {
  return path.split("/").filter(Boolean);
}

function removalsIn(tool: ToolCall): Removal[] {
  const byRm = commandsRun(tool, "rm").flatMap((match): Removal[] => {
    const { command: { flags, paths }, operands, wrapper, run } = match;
    const isRecursive = run.isFound || flags.some((flag) => /^(-r$|--r)/i.test(flag));
    // `git rm` stays in its repository, and keeps the history.
    const isGits = programOf(wrapper) === "git" &&
      !wrapper.some(({ text }) => /^(foreach|run)$/.test(text));
    const isFinds = programOf(wrapper) === "find";
    const targets = paths.map((_, at) => operands[at]).filter((it) =>
      !(isFinds && it?.text.startsWith("{}") && !it.text.includes(".."))
    );
    return isRecursive && !isGits ? [{ match, targets }] : [];
  });
  const byFind = commandsRun(tool, "find").flatMap((match): Removal[] => {
    const { found, commands, deletes } = searchOf(match.fields.slice(1));
    return deletes || commands.some((it) => REMOVER.test(programOf(it)))
      ? [{ match, targets: found }]
      : [];
  });
  return [...byRm, ...byFind];
}

/** What a removal of this real path would take that it must not. Its parts may have wildcards. */
function harmOf(
  path: string,
  hasWildcards: boolean,
  project: string,
): string | undefined {
  const parts = namesIn(path).map((part) => hasWildcards ? part : patternOf(part));
  const isAll = (part: string | undefined): boolean => /^\.?[*?]*\*[*?]*$/.test(part ?? "");
  /** What is left of the path below this folder, if it surely is there. */
  const below = (folder: string): string[] | undefined =>
    path === folder || path.startsWith(`${folder}/`)
      ? parts.slice(namesIn(folder).length)
      : undefined;
  const top = namesIn(project);
  if (parts.length <= top.length && parts.every((part, at) => matchesName(part, top[at] ?? ""))) {
    return "the whole project";
  }
  const [first, second] = below(project) ?? [];
  if (first !== undefined) {
    const isGit = matchesName(first.toLowerCase(), ".git");
    if (isGit && (!second || HISTORY.some((name) => matchesName(second, name)))) {
      return "the project's history";
    }
    return below(project)?.every(isAll) ? "the whole project" : undefined;
  }
  const rests = temporaryFolders(path).map(below);
  if (rests.some((rest) => rest?.every(isAll))) return "the whole temporary folder";
  return rests.some(Boolean) ? undefined : "something outside the project";
}

/** The real paths that `rm` would be given. A link is removed itself, unless the path goes on through it. */
function realTargets({ text, pattern }: Field, path: string, cwd: string | null): string[] {
  const { basename, dirname } = builtin("path").posix;
  const real = (each: string): string =>
    /(^|\/)\.{0,2}$/.test(text)
      ? realPath(each)
      : `${realPath(dirname(each)).replace(/\/$/, "")}/${basename(each)}`;
  // A wildcard in a folder's name may match a link.
  const throughWildcard = hasWildcard(pattern.replace(/[^/]*$/, "")) && cwd
    ? wildcardExpander()(pattern.startsWith("/") ? "/" : cwd, pattern, false)
    : [];
  return [path, ...throughWildcard.map((each) => pathFrom(cwd, each) ?? each)].map(real);
}

/**
 * The reason to deny a recursive removal, by `rm` or `find`, of something outside the project, of
 * the project itself or of its history. What lies below the temporary folder passes. A path that
 * cannot be known is denied.
 *
 * @example
 * ```ts
 * import { removesOutside } from "@sdairs/is-ai-agent/commands";
 * import { assert } from "@std/assert";
 *
 * assert(removesOutside({ command: 'rm -rf "$DIR/build"', cwd: "/app" }));
 * assert(!removesOutside({ command: 'DIR=out; rm -rf "$DIR/build"', cwd: "/app" }));
 * ```
 */
export function removesOutside(tool: ToolCall): string | undefined {
  return reasonFor(tool, "removal", () => {
    const removals = removalsIn(tool);
    if (removals.length === 0) return undefined;
    const project = projectOf(tool);
    const realProject = realPath(project);
    for (const { match: { command: { cwd }, fields }, targets } of removals) {
      for (const target of targets) {
        const path = target?.isKnown && target.text && !target.text.includes("{}") &&
          pathFrom(cwd, target.text);
        if (!path) {
          return `${shown(fields)} removes a path that cannot be known before it runs. ` +
            "Give a plain path, without variables from outside this line.";
        }
        const [harm] = realTargets(target, path, cwd)
          .flatMap((real) => harmOf(real, hasWildcard(target.pattern), realProject) ?? []);
        if (harm) {
          return `${shown(fields)} would remove ${harm}: ${displayValue(path)}. ` +
            `Remove only folders that you name inside ${
              displayValue(project)
            } or the temporary folder, or ask the user.`;
        }
      }
    }
    return undefined;
  });
}
