import { wordsOf } from "../../calls/arguments.ts";
import { absolutePath } from "../../system/runtime/paths.ts";
import { requireChoice } from "../../util/checks.ts";
import { displayValue } from "../../util/text.ts";
import { absolute, lineOf, projectOf, type ToolCall } from "../call.ts";
import { exists, isLocal, realPath } from "../disk.ts";
import { type Field, pathFrom, programIn } from "../field.ts";
import { namedInArguments, pathFinder, patternsIn } from "../files.ts";
import { searchOf } from "../find.ts";
import { folderBehind } from "../folders.ts";
import { textBudget } from "../limits.ts";
import type { LineContents, Run } from "../line.ts";
import { expandBraces } from "../patterns.ts";
import { hasXargs, OPENS_FILES, programOf, SEARCHES, unwrapped } from "../programs.ts";
import { matchesName, wildcardExpander } from "../wildcards.ts";
import { openedBy } from "./opened.ts";
import { reasonFor, temporaryFolders } from "./rule.ts";
import { holdsSecrets, isExample } from "./secret_files.ts";

/** A tool with one of these in its name lists names, and opens no file. */
const LISTING_WORDS = ["glob", "ls", "list", "tree"];

/**
 * Paths, which may have wildcards. One with no slash is a name in any folder. Any other starts from
 * the top of the project, `~` or `/`. A folder stands for all that is in it.
 */
export interface SecretOptions {
  /** More files that hold secrets. */
  add?: readonly string[] | undefined;
  /** Files that hold none, whatever they are called. */
  exempt?: readonly string[] | undefined;
}

function startsWithParts(names: string[], [part, ...rest]: string[]): boolean {
  if (part === undefined) return true;
  if (part === "**") return names.some((_, at) => startsWithParts(names.slice(at), rest));
  return names.length > 0 && matchesName(part, names[0] ?? "", true) &&
    startsWithParts(names.slice(1), rest);
}

/** Returns a function that says whether a path is one of these. */
function matcherOf(globs: readonly string[] = [], tool: ToolCall): (path: string) => boolean {
  if (!Array.isArray(globs) || globs.some((glob) => typeof glob !== "string" || !glob)) {
    throw new TypeError("touchesSecret's add and exempt must be lists of paths");
  }
  const lists = globs.flatMap((glob) => expandBraces(glob, textBudget())).flatMap((glob) => {
    if (!/\/./.test(glob)) return [["**", glob.replace(/\/$/, "")]];
    const path = absolutePath(glob, { folder: () => projectOf(tool), home: () => absolute("~") });
    return [path, realPath(path)].map((each) => each.split("/"));
  });
  return (path) => lists.some((parts) => startsWithParts(path.split("/"), parts));
}

/** What a search's glob aims at, as a path that may have wildcards. */
function aimOf(glob: string, folder: string): string[] {
  const name = glob.slice(glob.lastIndexOf("/") + 1);
  const aim = name.startsWith(".") && matchesName(name, ".env") ? ".env" : name;
  return aim && !glob.startsWith("!") ? [`${folder}/${aim}`] : [];
}

/**
 * The secret file that a path stands for. A wildcard that matched nothing still shows what it is after.
 * Searches list `*.env` among many kinds of file, so such a one counts only if that kind is there.
 */
function secretAt(path: string, isSecret: (path: string) => boolean): string | undefined {
  const [, folder, kind] = /^(.*\/)(\*[^/]*)$/.exec(path) ?? [];
  const plain = path.replaceAll("*", "");
  if (!folder) return [path, plain, realPath(path)].find(isSecret);
  return isSecret(plain) && isLocal(folder)
    ? wildcardExpander()(folder, `**/${kind}`, true).find(isSecret)
    : undefined;
}

/** Whether this `cp` makes an env file from its example, and leaves one that is there alone. */
function copiesExample({ fields, cwd }: Run, { runs, named }: LineContents): boolean {
  const texts = unwrapped(fields).slice(1).map(({ text }) => text);
  const [from = "", to = "", more] = texts.filter((text) => !text.startsWith("-"));
  if (programOf(fields) !== "cp" || more || !isExample(from)) return false;
  const isTested =
    runs.some((run) =>
      /^(test|\[)$/.test(programOf(run.fields)) && run.fields.some(({ text }) => text === to)
    ) ||
    named.some(({ field }) => field.text === to);
  return isTested || texts.some((text) => /^(-[a-z]*n|--no-clobber|--update=none)/.test(text)) ||
    !exists(pathFrom(cwd, to) ?? "/");
}

/** Whether this is a new file in the temporary folder, as when an agent tries something out there. */
function isScratch(path: string, tool: ToolCall): boolean {
  const real = realPath(path);
  return !exists(path) && temporaryFolders(real).length > 0 &&
    ![projectOf(tool), absolute("~")].some((folder) => real.startsWith(`${realPath(folder)}/`));
}

function isReader({ fields }: Run): boolean {
  return [OPENS_FILES, SEARCHES].some((programs) => programs.test(programOf(fields)));
}

/** Whether this reads files whose names we cannot follow, as `cat "$f"` and `xargs cat` may. */
function readsUnknown(run: Run): boolean {
  if (run.isDoubtful || !isReader(run)) return false;
  return (run.isFed && hasXargs(run.fields)) ||
    openedBy(run.fields).files.some(({ isKnown }) => !isKnown);
}

/** The names that `ls` or `find` prints. */
function listedBy({ fields }: Run): Field[] {
  const [program, ...args] = unwrapped(fields);
  const name = programIn(program);
  return name === "ls" ? args : name === "find" ? searchOf(args).found : [];
}

/** The paths that a line opens. */
function* openedByLine(
  tool: ToolCall,
  line: LineContents,
  isSecret: (path: string) => boolean,
): Generator<string> {
  const pathsFor = pathFinder(tool);
  for (const { field, cwd, isOpened } of line.named) {
    if (isOpened) {
      yield* pathsFor(field.pattern, cwd).filter((path) =>
        secretAt(path, isSecret) && !isScratch(path, tool)
      );
    }
  }
  // What the line lists may reach such a reader, through a variable, a substitution or a pipe.
  const opensListed = line.runs.some(readsUnknown);
  for (const run of line.runs) {
    const [own, reads] = [unwrapped(run.fields), isReader(run)];
    if ((run.isDoubtful && !reads) || copiesExample(run, line)) continue;
    const cwd = folderBehind(run.fields.slice(0, run.fields.length - own.length), run.cwd);
    const { files, globs } = openedBy(run.fields);
    for (const pattern of [...files, ...opensListed ? listedBy(run) : []].flatMap(patternsIn)) {
      // To a program that we do not know, a word such as `process.env` is a file only if that exists.
      const mayBeWord = /\s/.test(pattern) || (!reads && /^\w[^/]*\./.test(pattern));
      yield* pathsFor(pattern, cwd).filter((path) => !mayBeWord || exists(path));
    }
    yield* globs.flatMap((glob) => expandBraces(glob, line.spend)).flatMap((glob) =>
      aimOf(glob, cwd ?? "")
    );
  }
}

function openedByCall(tool: ToolCall, isSecret: (path: string) => boolean): Iterable<string> {
  const line = lineOf(tool);
  if (line) return openedByLine(tool, line, isSecret);
  if (wordsOf(tool.name ?? "").some((word) => LISTING_WORDS.includes(word))) return [];
  const { paths, globs } = namedInArguments(tool);
  return new Set([...paths, ...globs.flatMap((glob) => aimOf(glob, absolute(tool.cwd)))]);
}

/**
 * The reason to deny a call of any kind that reads, writes, copies or sends a file which usually holds
 * secrets, or undefined. A call that only names such a file, as `ls` does, passes.
 *
 * @example
 * ```ts
 * import { touchesSecret } from "@sdairs/is-ai-agent/commands";
 * import { assert } from "@std/assert";
 *
 * assert(touchesSecret({ command: "cat config/db.yml" }, { add: ["db.yml"] }));
 * assert(!touchesSecret({ command: "ls .env && cat .env.test" }, { exempt: [".env.test"] }));
 * ```
 */
export function touchesSecret(tool: ToolCall, options: SecretOptions = {}): string | undefined {
  for (const key of Object.keys(options)) requireChoice("option", key, ["add", "exempt"]);
  return reasonFor(tool, `secret ${JSON.stringify(options)}`, () => {
    const [isAdded, isExempt] = [matcherOf(options.add, tool), matcherOf(options.exempt, tool)];
    const isSecret = (path: string): boolean =>
      !isExempt(path) && (isAdded(path) || holdsSecrets(path));
    for (const path of openedByCall(tool, isSecret)) {
      const secret = secretAt(path, isSecret);
      if (secret) {
        return `${displayValue(secret)} may hold secrets, so do not read, change or send it. ` +
          "Use its example file, give it to a program with an option such as --env-file, or ask the user.";
      }
    }
    return undefined;
  });
}
