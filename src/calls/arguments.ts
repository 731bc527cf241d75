// Finds the commands, files and new text in any tool's arguments, by the words in their keys.
// Vendors add tools every month, but they name the arguments alike.

import { isRecord } from "../util/checks.ts";
import { tooMuch } from "../util/errors.ts";
import { shellWord } from "../util/text.ts";
import { filesInPatch, textAddedByDiff } from "./patch.ts";

/** The limit keeps a payload from filling the stack. */
const DEEPEST = 100;

const COMMAND_WORDS = ["command", "commands", "commandline", "cmd", "cmdline", "script"];
// deno-fmt-ignore
const FILE_WORDS = [
  "path", "paths", "filepath", "file", "files", "filename", "filenames", "directory", "dir", "folder",
  "destination",
];
/** A key that starts with one of these words holds the tool's working folder, and no file of the call. */
const WORKPLACE_WORDS = ["work", "working", "workspace"];
const TEXT_WORDS = ["content", "contents", "text", "code", "after", "replacement"];
/** A key with one of these words holds a search, an exclusion or prose, and no file of the call. */
const QUERY_WORDS = ["pattern", "query", "regex", "string", "description", "prompt"];
const EXCLUDING_WORDS = ["exclude", "excludes", "ignore"];
/** A key that starts like this holds what is already in the file, or where the tool works. */
const OLD_WORDS = ["old", "target", "search", "before", "original"];
/** Under the key `script`, text that starts like this is JavaScript, and no line for a shell. */
const JAVASCRIPT =
  /^(\s*\/\/.*\n)*\s*(\/\*|(await|async|return|const|var) |let \w+ =|export (const|default) |import [^;\n]* from |(for|while) ?\((const|let|true)|\(.{0,80}=>|[\w.]+\(\s*[^\s)])/;
/** An editor tool's `command` is one of these words, and no command for a shell. */
// deno-fmt-ignore
const EDITOR_VERBS = [
  "view", "create", "str_replace", "insert", "append", "undo_edit", "delete", "rename",
];

interface FileGroup {
  paths: string[];
  added: string[];
}

/** What a tool's arguments hold. */
export interface Holdings {
  commands: string[];
  /** Files as they were spelt, with the texts that the call adds to each of them. */
  files: FileGroup[];
  /** An editor tool's word for what it does, such as `view`. */
  verb: string | null;
  /** The patterns that say which files a search looks in. */
  globs: string[];
  /** The texts under keys that do not say what they hold. */
  others: [key: string, text: string][];
}

/** `TargetFile`, `file_path` and `save-file` as lowercase words. */
export function wordsOf(name: string): string[] {
  return name.replace(/([a-z\d])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z\d]+/);
}

type Role =
  | "command"
  | "file"
  | "url"
  | "new text"
  | "old text"
  | "diff"
  | "glob"
  | "query"
  | "none";

function roleOf(key: string): Role {
  const words = wordsOf(key);
  const first = words[0] ?? "";
  const last = words.at(-1) ?? "";
  if (COMMAND_WORDS.includes(last) || words.join("") === "commandline") return "command";
  if (EXCLUDING_WORDS.includes(first)) return "query";
  if (/globs?(pattern)?$|^includes?$|(include|file)patterns?$/.test(words.join(""))) return "glob";
  if (FILE_WORDS.includes(last)) return WORKPLACE_WORDS.includes(first) ? "none" : "file";
  if (last === "uri" || last === "url") return "url";
  if (OLD_WORDS.includes(first) && key !== "target") return "old text";
  if (first === "new" || TEXT_WORDS.includes(last)) return "new text";
  if (last === "diff" || last === "patch") return "diff";
  return words.some((word) => QUERY_WORDS.includes(word)) ? "query" : "none";
}

function textsIn(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** A list under `commands` is several commands. Under `command` it is the words of one. */
function commandsIn(key: string, texts: string[], args: unknown): string[] {
  if (key.endsWith("s") || texts.length === 0) return texts;
  // One text alone is a line, which its host gives to a shell.
  return [
    [...texts.length > 1 ? texts.map(shellWord) : texts, ...textsIn(args).map(shellWord)].join(" "),
  ];
}

/** The folder that a call's own arguments say it runs in. For a tool that is no shell, a `dir` is what it works on. */
export function folderIn(input: Record<string, unknown>, isShell: boolean): string | undefined {
  const folders = Object.entries(input).filter(([key, value]) => {
    const name = wordsOf(key).join("");
    return typeof value === "string" && value &&
      (/^(cwd|work(ing)?(dir|directory|folder))$/.test(name) ||
        (isShell && /^(dir|directory|folder)(path)?$/.test(name)));
  });
  return folders[0]?.[1] as string | undefined;
}

/** The key of the argument that holds exactly this command, as text or as a list with no other command. */
export function commandKey(
  input: Readonly<Record<string, unknown>>,
  command: string,
): string | undefined {
  return Object.keys(input).find((key) => {
    const texts = key.endsWith("s") ? [input[key]].flat() : [input[key]];
    return roleOf(key) === "command" && texts.length === 1 && texts[0] === command;
  });
}

/** What these arguments hold. `special` are keys whose role their names do not show. Throws if they are nested too deeply. */
export function holdingsOf(
  input: Record<string, unknown>,
  special?: { keys: readonly string[]; role: "command" | "file" },
): Holdings {
  const holdings: Holdings = { commands: [], files: [], verb: null, globs: [], others: [] };
  /** `outer` are the files that an enclosing object names. A list of edits belongs to them. */
  function visit(value: unknown, outer: FileGroup | undefined, depth: number): void {
    if (typeof value !== "object" || value === null) return;
    if (depth > DEEPEST) throw tooMuch(`the tool's arguments are nested over ${DEEPEST} deep`);
    const group = isRecord(value) ? takeFrom(value, outer) : outer;
    for (const inner of Object.values(value)) visit(inner, group, depth + 1);
  }
  function takeFrom(record: Record<string, unknown>, outer?: FileGroup): FileGroup | undefined {
    // Each list may be too long to spread into a call.
    const paths: string[][] = [];
    const added: string[][] = [];
    let args = record.args;
    for (const [key, value] of Object.entries(record)) {
      const role = special?.keys.includes(key) ? special.role : roleOf(key);
      const isScript = wordsOf(key).at(-1) === "script";
      const texts = textsIn(value).filter((it) => !isScript || !JAVASCRIPT.test(it.slice(0, 2000)));
      // A call may be writing a patch into a file, so a file's own text is never read as one.
      const patched = role.endsWith("text") ? [] : texts.flatMap(filesInPatch);
      // A shell command may hold a patch too, and it is still a command.
      if (role === "command" && !texts[0]?.trimStart().startsWith("*** ")) {
        for (const command of commandsIn(key, texts, args)) {
          if (EDITOR_VERBS.includes(command)) holdings.verb = command;
          holdings.commands.push(command);
          args = undefined;
        }
      } else if (patched.length > 0) {
        for (const [path, text] of patched) holdings.files.push({ paths: [path], added: [text] });
      } else if (role === "file") paths.push(texts.filter(Boolean));
      else if (role === "url") paths.push(texts.filter((url) => /^(file:|\/)/i.test(url)));
      else if (role === "new text") added.push(texts);
      else if (role === "diff") added.push(texts.map(textAddedByDiff));
      else if (role === "glob") { for (const text of texts) holdings.globs.push(text); }
      else if (role === "none") { for (const text of texts) holdings.others.push([key, text]); }
    }
    const own: FileGroup = { paths: paths.flat(), added: [] };
    if (own.paths.length > 0) holdings.files.push(own);
    const group = own.paths.length > 0 ? own : outer;
    for (const text of added.flat()) group?.added.push(text);
    return group;
  }
  visit(input, undefined, 0);
  return holdings;
}
