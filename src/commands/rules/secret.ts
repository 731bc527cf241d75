import { wordsOf } from "../../calls/arguments.ts";
import { displayValue } from "../../util/text.ts";
import { absolute, lineOf, type ToolCall } from "../call.ts";
import { namedInArguments, pathFinder, patternsIn } from "../files.ts";
import { searchOf } from "../programs/find.ts";
import { hasWord, operandsOf } from "../programs/options.ts";
import { openedBy, surelyReads } from "../programs/reads.ts";
import { nameOf } from "../programs/table.ts";
import { hasXargs, programOf, unwrapped } from "../programs/wrappers.ts";
import { exists, isLocal, realPath } from "../shell/disk.ts";
import { type Field, pathFrom } from "../shell/field.ts";
import { placeAfter } from "../shell/folders.ts";
import type { LineContents, Run } from "../shell/line.ts";
import { expandBraces } from "../shell/patterns.ts";
import { matchesName, wildcardExpander } from "../shell/wildcards.ts";
import { cleanedBy } from "./cleaned.ts";
import { comparable, foldersOf, isIn, temporaryFoldersOf } from "./places.ts";
import { reasonFor, shown } from "./rule.ts";
import { isEnvName, isExample, type SecretOptions, secretTest } from "./secret_files.ts";
import { shownSecret } from "./secret_variables.ts";

/** A tool whose own name has one of the first words, and none of the second, lists names and opens no file. */
const LISTING_WORDS = ["glob", "ls", "list", "tree"];
const OPENING_WORDS = ["read", "get", "open", "cat", "write", "edit"];

/** What a search's glob aims at, as a path that may have wildcards. */
function aimOf(glob: string, folder: string): string[] {
  const name = glob.slice(glob.lastIndexOf("/") + 1);
  const aim = name.startsWith(".") && matchesName(name, ".env") ? ".env" : name;
  return aim && !glob.startsWith("!") ? [`${folder}/${aim}`] : [];
}

/**
 * The secret file that a path stands for. A wildcard such as `.env*` counts even if it matched nothing,
 * since it shows what the call is after. But searches list `*.env` among many other endings, so a name
 * that starts with `*` counts only if a secret file matches it.
 */
function secretAt(path: string, isSecret: (path: string) => boolean): string | undefined {
  const [, folder, name] = /^(.*\/)(\*[^/]*)$/.exec(path) ?? [];
  const plain = path.replaceAll("*", "");
  if (!folder) return [path, plain, realPath(path)].find(isSecret);
  return isSecret(plain) && isLocal(folder)
    ? wildcardExpander()(folder, `**/${name}`, true).find(isSecret)
    : undefined;
}

/** The words that a line tests or assigns, as in `[ -f .env ]`. */
function testedIn({ runs, named }: LineContents): Set<string> {
  const tests = runs.filter(({ fields }) => /^(test|\[|test-path)$/.test(programOf(fields)));
  const words = [...tests.flatMap(({ fields }) => fields), ...named.map(({ field }) => field)];
  return new Set(words.map(({ text }) => text));
}

/** Whether a command makes an env file from its example, without overwriting an existing env file. */
function copiesExample({ fields, cwd }: Run, tested: Set<string>): boolean {
  const command = unwrapped(fields);
  if (!/^(cp|copy-item)$/.test(nameOf(command[0]))) return false;
  const [from = "", to = "", more] = operandsOf(command).map(({ text }) => text);
  if (more || !isExample(from)) return false;
  return tested.has(to) || hasWord(command, /^(-[a-z]*n|--no-clobber|--update=none)/) ||
    !exists(pathFrom(cwd, to) ?? "/");
}

/** Whether a path is a new file in the temporary folder, as when an agent tries something out there. */
function isScratch(path: string, tool: ToolCall): boolean {
  const real = comparable(realPath(path));
  const folders = foldersOf(tool);
  return !exists(path) && temporaryFoldersOf(real, folders).length > 0 &&
    !isIn(real, folders.project);
}

/** Whether this reads files whose names we cannot follow, as `cat "$f"` and `xargs cat` may. */
function readsUnknown(run: Run): boolean {
  if (run.isDoubtful || !surelyReads(run.fields)) return false;
  return (run.isFed && hasXargs(run.fields)) ||
    openedBy(run.fields).files.some(({ isKnown }) => !isKnown);
}

/** The names that `ls` or `find` prints. */
function listedBy({ fields }: Run): Field[] {
  const [program, ...args] = unwrapped(fields);
  const name = nameOf(program);
  return name === "ls" ? args : name === "find" ? searchOf(args).found : [];
}

/** The paths that a line opens. */
function* openedByLine(
  tool: ToolCall,
  line: LineContents,
  isSecret: (path: string) => boolean,
): Generator<string> {
  const pathsFor = pathFinder(tool);
  for (const { field, cwd } of line.named.filter(({ use }) => use !== "named")) {
    yield* pathsFor(field.pattern, cwd).filter((path) =>
      secretAt(path, isSecret) && !isScratch(path, tool)
    );
  }
  // If some command reads files whose names are not known, it may get the names that another one lists.
  const opensListed = line.runs.some(readsUnknown);
  const tested = testedIn(line);
  for (const run of line.runs) {
    const reads = surelyReads(run.fields);
    if ((run.isDoubtful && !reads) || copiesExample(run, tested)) continue;
    const { cwd } = placeAfter(run.fields.slice(0, -unwrapped(run.fields).length), run);
    const { files, globs } = openedBy(run.fields);
    for (const pattern of [...files, ...opensListed ? listedBy(run) : []].flatMap(patternsIn)) {
      // To other programs, a word such as `process.env` or `feat/api.key` is a file only if that exists.
      const mayBeWord = /\s/.test(pattern) || (!reads && /^\w(?!:\/)/.test(pattern));
      yield* pathsFor(pattern, cwd).filter((path) => !mayBeWord || exists(path));
    }
    yield* globs.flatMap((glob) => expandBraces(glob, line.spend)).flatMap((glob) =>
      aimOf(glob, cwd ?? "")
    );
  }
}

function* openedByCall(tool: ToolCall, isSecret: (path: string) => boolean): Generator<string> {
  const line = lineOf(tool);
  if (line) yield* openedByLine(tool, line, isSecret);
  // The name of an MCP tool starts with its server's, which says nothing about the tool.
  const words = wordsOf(tool.name?.split("__").at(-1) ?? "");
  const has = (wanted: string[]): boolean => words.some((word) => wanted.includes(word));
  if (has(LISTING_WORDS) && !has(OPENING_WORDS)) return;
  const { paths, globs } = namedInArguments(tool);
  yield* new Set([...paths, ...globs.flatMap((glob) => aimOf(glob, absolute(tool.cwd)))]);
}

/**
 * The reason to deny a call of any kind that reads, writes, copies or sends a file which usually holds
 * secrets, or that prints a secret variable, or undefined. A call that only names such a file, as `ls`
 * does, passes. So does one that gives a secret variable to a program.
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
  return reasonFor(tool, `secret ${JSON.stringify(options)}`, () => {
    const isSecret = secretTest(tool, options);
    for (const path of openedByCall(tool, isSecret)) {
      const secret = secretAt(path, isSecret);
      if (secret) {
        return `${displayValue(secret)} may hold secrets, so do not read, change or send it. ` +
          "Use its example file, give it to a program with an option such as --env-file, or ask the user.";
      }
    }
    for (const run of lineOf(tool)?.runs ?? []) {
      const name = shownSecret(run);
      if (!name) continue;
      const what = name === "*"
        ? "variables that may hold secrets"
        : `the secret in ${displayValue(name)}`;
      return `${
        shown(run.fields)
      } would print ${what}. Give a secret to a program without printing it, ` +
        "and print only the names, or other variables by name.";
    }
    // A key or a certificate that git ignores mostly belongs to a package or a build.
    const lost = cleanedBy(tool)
      .find(({ path, takesIgnored }) => (!takesIgnored || isEnvName(path)) && isSecret(path));
    return lost &&
      `\`git clean\` would remove ${displayValue(lost.path)}, which may hold secrets and so ` +
        "is in no save. Leave it out with -e, name the folders to clean, or ask the user.";
  });
}
