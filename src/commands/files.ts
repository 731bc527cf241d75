// Collects the files that a call names.

import { builtin } from "../system/runtime/builtins.ts";
import { windowsForm } from "../system/runtime/paths.ts";
import { attempt } from "../util/errors.ts";
import { folderOf, readCall, type ToolCall } from "./call.ts";
import { exists, isLocal, LONGEST_PATH } from "./disk.ts";
import { textBudget } from "./limits.ts";
import { expandBraces, patternOf, textOf } from "./patterns.ts";
import type { Reading } from "./reading.ts";
import { programsEnd, segmentsOf } from "./scripts.ts";
import { hasWildcard, wildcardExpander } from "./wildcards.ts";
import { pathFrom } from "./words.ts";

const GLOB_KEY = /glob|^includes?$|(include|file)_?patterns?$/i;
const FILE_KEY = /path|file(name)?s?$|dir|folder|^(source|src|dest(ination)?|target)$/i;
/** Under any other key, text that happens to be an existing file counts too. */
const TEXT_KEY = /pattern|query|regex|content|text|string|description|prompt|command/i;
const PATCHED_FILE = /^\*\*\* (?:\w+ File|Move to): (.+)/gm;
const WEB_ADDRESS = /^(?!file:)[a-z][\w+.-]+:\/\//i;

function withHome(pattern: string): string {
  return pattern.replace(/^~(?=\/|$)/, () => patternOf(builtin("os").homedir()));
}

/** Where a path really leads, even if the file is still to be made. */
function realPath(path: string): string {
  const [fs, { basename, dirname, resolve }] = [builtin("fs"), builtin("path")];
  const real = fs.realpathSync.native;
  if (!isLocal(path)) return path;
  const found = attempt(() => {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    if (stats && exists(path)) return real(path);
    return resolve(real(dirname(path)), stats ? fs.readlinkSync(path) : basename(path));
  }) ?? path;
  return windowsForm(found) ?? found;
}

/** The parts of an argument that may be a path, as in `--file=a`, `-fa`, `@a`, `HEAD:a` and `a:/b`. */
function pathsInArgument(pattern: string): string[] {
  if (WEB_ADDRESS.test(pattern) || pattern.length > LONGEST_PATH) return [];
  const value = /^[\w.-]+=([^]*)/.exec(pattern)?.[1] ?? /^-[a-z]([./~].*)/i.exec(pattern)?.[1];
  if (value && WEB_ADDRESS.test(value)) return [];
  const whole = [...pattern.startsWith("-") ? [] : [pattern], ...value ? [withHome(value)] : []];
  const last = whole.at(-1) ?? "";
  return /\s|^(file|[a-z]):/i.test(last) ? whole : [...whole, ...last.split(/[:@]|\\?,/, 8)];
}

/** The patterns in a line's arguments and redirections, each with its folder. */
function* patternsIn({ runs, named }: Reading): Generator<[string, string | null]> {
  for (const { field, cwd } of named) yield [field.pattern, cwd];
  for (const { fields, cwd, isGuess } of runs) {
    for (const segment of isGuess ? [fields] : segmentsOf(fields)) {
      // Only `echo` itself is sure to print: in `grep echo .env` it is just a word.
      const isWrapper = /^(sudo|env|xargs|command|builtin)$/.test(segment[0]?.text ?? "");
      const words = isWrapper && !isGuess ? segment.slice(0, programsEnd(segment)) : segment;
      for (const field of words) {
        if (field === fields[0] && !isGuess && !field.text.includes("/")) continue;
        for (const pattern of pathsInArgument(field.pattern)) yield [pattern, cwd];
      }
    }
  }
}

/** Every text in a tool's arguments, with the nearest key. */
function* textsIn(input: unknown): Generator<[string, string]> {
  const entries: [string, unknown][] = [["", input]];
  // An array's iterator also visits what is added on the way.
  for (const [key, value] of entries) {
    if (typeof value === "string" && value && value.length <= LONGEST_PATH) yield [key, value];
    if (typeof value !== "object" || !value) continue;
    for (const [inner, item] of Object.entries(value)) {
      entries.push([Array.isArray(value) ? key : inner, item]);
    }
  }
}

/** The absolute paths that a call names, each with its real path if that differs. */
export function namedFiles(tool: ToolCall): string[] {
  const [root, reading, expand] = [folderOf(tool), readCall(tool), wildcardExpander()];
  const found = new Set(tool.paths);
  const done = new Set<string>();
  const absolute = (cwd: string, path: string): string => pathFrom(cwd, path) ?? path;

  function add(pattern: string, cwd: string, seesHidden: boolean): void {
    const key = `${cwd}\0${pattern}`;
    if (!pattern || done.has(key)) return;
    done.add(key);
    const [start = ""] = /^(\/|[a-z]:\/)/i.exec(pattern) ?? [];
    const spelt = absolute(cwd, textOf(pattern));
    const matches = hasWildcard(pattern) && isLocal(spelt)
      ? expand(start || cwd, pattern.slice(start.length), seesHidden)
      : [];
    for (const path of matches) found.add(absolute(cwd, path || "/"));
    // A sentence, such as a commit's message, may end like a path.
    const isSentence = /\s/.test(pattern) && !start && !exists(builtin("path").dirname(spelt));
    if (matches.length === 0 && !isSentence) found.add(spelt);
  }

  const seesHidden = !!tool.command && /dotglob/.test(tool.command);
  for (const [pattern, cwd] of reading ? patternsIn(reading) : []) {
    add(pattern, cwd ?? root, seesHidden);
  }
  // Codex also takes a patch as a shell command.
  for (const [, path = ""] of tool.command?.matchAll(PATCHED_FILE) ?? []) {
    add(patternOf(path.trim()), reading?.runs.at(-1)?.cwd ?? root, false);
  }
  const texts = reading
    ? []
    : [...textsIn(tool.input)].filter(([, text]) => !WEB_ADDRESS.test(text));
  for (const [key, text] of texts.filter(([key]) => !GLOB_KEY.test(key))) {
    const path = absolute(root, textOf(withHome(patternOf(text))));
    if (FILE_KEY.test(key) || /^file:/i.test(text) || (!TEXT_KEY.test(key) && exists(path))) {
      found.add(path);
    }
  }
  const searched = tool.paths?.filter((path) => exists(`${path}/`)) ?? [];
  const folders = searched.length > 0 ? searched : [root];
  const spend = textBudget();
  for (
    const [, text] of texts.filter(([key]) => GLOB_KEY.test(key) && !/exclude|ignore/i.test(key))
  ) {
    const globs = expandBraces(text, spend).flatMap((glob) => glob.split(/[\s,]+/));
    for (const glob of globs.filter((glob) => glob && !glob.startsWith("!"))) {
      // As in ripgrep, a glob with no folder matches at any depth.
      for (const folder of folders) {
        add(glob.includes("/") ? withHome(glob) : `**/${glob}`, folder, true);
      }
    }
  }
  return [...new Set([...found].flatMap((path) => [path, realPath(path)]))];
}
