// Finds the commands, files and new text in any tool's arguments, by the words in their keys.
// Vendors add tools every month, but they name the arguments alike.

import { filesInPatch, textAddedByDiff } from "./patch.ts";
import { isRecord } from "./values.ts";

/** No tool's arguments go deeper, and the limit keeps a hostile payload from filling the stack. */
const DEEPEST = 8;

const COMMAND_WORDS = ["command", "commands", "commandline", "cmd", "cmdline", "script"];
// deno-fmt-ignore
const FILE_WORDS = [
  "path", "paths", "filepath", "file", "files", "filename", "filenames", "directory", "dir", "folder",
  "destination",
];
const TEXT_WORDS = ["content", "contents", "text", "code", "after", "replacement"];
/** A key that starts like this holds what is already in the file, or where the tool works. */
const OLD_WORDS = ["old", "target", "search", "before", "original"];
/** An editor tool's `command` is one of these words, and no command for a shell. */
// deno-fmt-ignore
const EDITOR_VERBS = [
  "view", "create", "str_replace", "insert", "append", "undo_edit", "delete", "rename",
];

/** What a tool's arguments hold. */
export interface Holdings {
  commands: string[];
  /** Each file as it was spelt, with the text that the call adds to it, if it has any. */
  files: [path: string, added: string | null][];
  /** An editor tool's word for what it does, such as `view`. */
  verb: string | null;
}

/** `TargetFile`, `file_path` and `save-file` as lowercase words. */
export function wordsOf(name: string): string[] {
  return name.replace(/([a-z\d])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z\d]+/);
}

type Role = "command" | "file" | "url" | "new text" | "old text" | "diff" | "none";

function roleOf(key: string): Role {
  const words = wordsOf(key);
  const [first = "", last = ""] = [words[0], words.at(-1)];
  if (COMMAND_WORDS.includes(last) || words.join("") === "commandline") return "command";
  if (FILE_WORDS.includes(last)) return first.startsWith("work") ? "none" : "file";
  if (last === "uri" || last === "url") return "url";
  if (OLD_WORDS.includes(first)) return "old text";
  if (first === "new" || TEXT_WORDS.includes(last)) return "new text";
  return last === "diff" || last === "patch" ? "diff" : "none";
}

function textsIn(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** A list under `commands` is several commands. Under `command` it is the words of one. */
function commandsIn(key: string, texts: string[], { args }: Record<string, unknown>): string[] {
  if (key.endsWith("s") || texts.length === 0) return texts;
  return [[...texts, ...textsIn(args)].join(" ")];
}

/** The key of the argument that is this whole command, if just one is. */
export function commandKey(
  input: Readonly<Record<string, unknown>>,
  command: string,
): string | undefined {
  return Object.keys(input).find((key) => roleOf(key) === "command" && input[key] === command);
}

/** What these arguments hold. `special` is a key whose role its name does not show. */
export function holdingsOf(
  input: Record<string, unknown>,
  special?: { key: string; role: "command" | "file" },
): Holdings {
  const holdings: Holdings = { commands: [], files: [], verb: null };
  /** `outerFiles` are those that an enclosing object names. A list of edits belongs to them. */
  function visit(record: Record<string, unknown>, outerFiles: string[], depth: number): void {
    const files: string[] = [];
    const added: string[] = [];
    const commands: string[] = [];
    for (const [key, value] of Object.entries(record)) {
      const role = key === special?.key ? special.role : roleOf(key);
      const texts = textsIn(value);
      // A call may be writing a patch into a file, so a file's own text is never read as one.
      const patched = role.endsWith("text") ? [] : texts.flatMap(filesInPatch);
      // A shell command may hold a patch too, and it is still a command.
      const isCommand = role === "command" && !texts[0]?.trimStart().startsWith("*** ");
      if (isCommand) commands.push(...commandsIn(key, texts, record));
      else if (patched.length > 0) holdings.files = holdings.files.concat(patched);
      else if (role === "file") files.push(...texts.filter(Boolean));
      else if (role === "url") files.push(...texts.filter((url) => /^(file:|\/)/i.test(url)));
      else if (role === "new text") added.push(...texts);
      else if (role === "diff") added.push(...texts.map(textAddedByDiff));
    }
    for (const command of commands) {
      if (EDITOR_VERBS.includes(command)) holdings.verb = command;
      holdings.commands.push(command);
    }
    const own = files.length > 0 ? files : outerFiles;
    for (const path of own) holdings.files.push([path, added.length > 0 ? added.join("\n") : null]);
    if (depth >= DEEPEST) return;
    for (const inner of Object.values(record).flat().filter(isRecord)) visit(inner, own, depth + 1);
  }
  visit(input, [], 0);
  return holdings;
}
