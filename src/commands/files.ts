// Collects the files that a call names.

import { builtin } from "../system/runtime/builtins.ts";
import { absolute, argumentsOf, lineOf, type ToolCall } from "./call.ts";
import { exists, isLocal, LONGEST_PATH, realPath } from "./shell/disk.ts";
import { type Field, pathFrom } from "./shell/field.ts";
import { textBudget } from "./shell/limits.ts";
import type { Run } from "./shell/line.ts";
import { expandBraces, patternOf, textOf } from "./shell/patterns.ts";
import { unwrapped } from "./programs/wrappers.ts";
import { onlyPrints } from "./programs/table.ts";
import { segmentsOf } from "./programs/scripts.ts";
import { hasWildcard, wildcardExpander } from "./shell/wildcards.ts";

/** These keys usually hold a path. Under any other key that we do not know, text counts only if it names a file that exists. */
const FILE_KEY = /^(source|src|dest|target)$/i;
const WEB_ADDRESS = /^(?!file:)[a-z][\w+.-]+:\/\//i;

function withHome(pattern: string): string {
  return pattern.replace(/^~(?=\/|$)/, () => patternOf(builtin("os").homedir()));
}

/** The parts of an argument that may be a path, as in `--file=a`, `-fa`, `@a`, `HEAD:a` and `a:/b`. */
export function patternsIn({ pattern }: Pick<Field, "pattern">): string[] {
  if (WEB_ADDRESS.test(pattern) || pattern.length > LONGEST_PATH) return [];
  const value = /^[\w.-]+=([^]*)/.exec(pattern)?.[1] ?? /^-[a-z]([./~@].*)/i.exec(pattern)?.[1];
  if (value && WEB_ADDRESS.test(value)) return [];
  const whole = [...pattern.startsWith("-") ? [] : [pattern], ...value ? [withHome(value)] : []];
  const last = whole.at(-1) ?? "";
  if (/\s|^(file|[a-z]):/i.test(last)) return whole;
  return [
    ...new Set([
      ...whole,
      ...last.split(/[:@<]|\\?,/, 8).map((part) => part === last ? part : withHome(part)),
    ]),
  ];
}

/** Returns a function that gives the absolute paths for which a pattern stands, unless it has given them before. */
export function pathFinder(
  tool: ToolCall,
): (pattern: string, cwd: string | null, seesHidden?: boolean) => string[] {
  const expand = wildcardExpander();
  const root = absolute(tool.cwd);
  const done = new Map<string, Set<string>>();
  const hasDotGlob = /\bdotglob\b/.test(tool.command ?? "");
  return (pattern, from, seesHidden = hasDotGlob) => {
    const cwd = from ?? root;
    const seen = done.get(cwd) ?? new Set();
    if (!pattern || seen.has(pattern)) return [];
    done.set(cwd, seen.add(pattern));
    const [start = ""] = /^(\/|[a-z]:\/)/i.exec(pattern) ?? [];
    const spelt = pathFrom(cwd, textOf(pattern)) ?? pattern;
    const matches = hasWildcard(pattern) && isLocal(spelt)
      ? expand(start || cwd, pattern.slice(start.length), seesHidden)
      : [];
    if (matches.length > 0) return matches.map((path) => pathFrom(cwd, path || "/") ?? path);
    // A sentence, such as a commit's message, may end like a path.
    return /\s/.test(pattern) && !start && !exists(builtin("path").dirname(spelt)) ? [] : [spelt];
  };
}

/** What the arguments of a tool that is no shell name: absolute paths, and the globs of a search. */
export function namedInArguments(tool: ToolCall): { paths: string[]; globs: string[] } {
  const { files, globs, others } = argumentsOf(tool);
  const root = absolute(tool.cwd);
  const spend = textBudget();
  const pathOf = (text: string): string[] =>
    text && text.length <= LONGEST_PATH && !WEB_ADDRESS.test(text)
      ? [pathFrom(root, textOf(withHome(patternOf(text)))) ?? text]
      : [];
  return {
    paths: [
      ...tool.paths ?? [],
      ...files.flatMap(({ paths }) => paths.flatMap(pathOf)),
      ...others.flatMap(([key, text]) =>
        pathOf(text).filter((path) => FILE_KEY.test(key) || /^file:/i.test(text) || exists(path))
      ),
    ],
    globs: globs.flatMap((text) => expandBraces(text, spend)).flatMap((glob) =>
      glob.split(/[\s,]+/)
    )
      .filter((glob) => glob && !glob.startsWith("!")),
  };
}

/** The words of a command that may name files. */
function wordsOf({ fields, isGuess }: Run): Field[] {
  if (isGuess) return fields;
  return segmentsOf(fields).flatMap((segment) => {
    const own = unwrapped(segment);
    return onlyPrints(own[0]) ? segment.slice(0, segment.length - own.length) : segment;
  }).filter((field) => field !== fields[0] || field.text.includes("/"));
}

/** The absolute paths that a call names, each with its real path if that differs. */
export function namedFiles(tool: ToolCall): string[] {
  const line = lineOf(tool);
  const pathsFor = pathFinder(tool);
  const { paths, globs } = namedInArguments(tool);
  const searched = tool.paths?.filter((path) => exists(`${path}/`)) ?? [];
  const found = new Set([
    ...paths,
    ...line?.named.flatMap(({ field, cwd }) => pathsFor(field.pattern, cwd)) ?? [],
    ...line?.runs.flatMap((run) =>
      run.isDoubtful
        ? []
        : wordsOf(run).flatMap(patternsIn).flatMap((pattern) => pathsFor(pattern, run.cwd))
    ) ?? [],
    // As in ripgrep, a glob with no folder matches at any depth.
    ...globs.map((glob) => glob.includes("/") ? withHome(glob) : `**/${glob}`).flatMap((glob) =>
      (searched.length > 0 ? searched : [null]).flatMap((folder) => pathsFor(glob, folder, true))
    ),
  ]);
  return [...new Set([...found].flatMap((path) => [path, realPath(path)]))];
}
