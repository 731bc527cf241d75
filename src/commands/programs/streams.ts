// What a command passes down a pipe, and what it does with the text that it is given.

import { filesInPatch } from "../../calls/patch.ts";
import { type Field, plainField } from "../shell/field.ts";
import { searchOf } from "./find.ts";
import { gitSubcommand } from "./git.ts";
import { nameOf, traitsOf } from "./table.ts";
import { unwrapped } from "./wrappers.ts";

/** The commands that pass on some of their input's lines, and add none. */
const FILTER = /^(e?grep( -[viEFz]+)* (?!-)\S+|(sort|uniq|head|tail)( -\w+| \+?\d+)*)$/;
/** A call in another language that opens a file, with what follows the file's name. */
const OPENING_CALL =
  /\b(open|Path|(?:read|write|append)(?:Text)?(?:File(?:Sync)?)?|file_(?:get|put)_contents)\(\s*["']([^"'\n]{1,300})["'](\s*,\s*["'][wa]|\)\.write)?/g;

/** Every name that a stage of a pipeline may print. */
export interface Listing {
  names: Field[];
  /** They come from `find`. */
  isFound: boolean;
}

/** What a command lists, if we know the command. `input` is what the previous stage of the pipe listed. */
export function listingOf(
  fields: readonly Field[],
  input: Listing | undefined,
): Listing | undefined {
  const [first, ...args] = unwrapped(fields);
  const program = nameOf(first);
  if (program === "find") {
    const { found, commands } = searchOf(args);
    return commands.length > 0 || args.some(({ text }) => text === "-printf")
      ? undefined
      : { names: found, isFound: true };
  }
  if (program === "echo" && args.every(({ text }) => /^[^-\s]\S*$/.test(text))) {
    return { names: args, isFound: false };
  }
  return FILTER.test(fields.map(({ text }) => text).join(" ")) ? input : undefined;
}

/** The command that `xargs` makes of these names. */
export function withNames(fields: readonly Field[], names: readonly Field[]): Field[] {
  const at = fields.findIndex(({ text }) => text.startsWith("-I"));
  const mark = at < 0 ? undefined : fields[at]?.text.slice(2) || fields[at + 1]?.text;
  if (!mark) return [...fields, ...names];
  const start = fields.length - unwrapped(fields).length;
  return fields.flatMap((field, index) => {
    if (index < start || !field.text.includes(mark)) return field;
    // Inside a longer word, such as a script, we do not follow it.
    return field.text === mark ? names : plainField(field.text.replaceAll(mark, "{}"), false);
  });
}

/** The files that a command opens because a patch or a piece of code, in its arguments or its input, names them. */
export function filesInText(
  fields: readonly Field[],
  input: readonly string[],
): { path: string; use: "read" | "written" }[] {
  const [first, ...args] = unwrapped(fields);
  const program = nameOf(first);
  const isPatch = /^(patch|apply_?patch)$/.test(program) ||
    (program === "git" && /^(apply|am)$/.test(gitSubcommand(args)[0]?.text ?? ""));
  if (!isPatch && traitsOf(first).operands !== "code") return [];
  const texts = [...args.map(({ text }) => text), ...input];
  if (isPatch) return texts.flatMap(filesInPatch).map(([path]) => ({ path, use: "written" }));
  return texts.flatMap((text) => [...text.matchAll(OPENING_CALL)])
    .map(([, call = "", path = "", mode]) => ({
      path,
      use: mode || /^(write|append|file_put)/.test(call) ? "written" : "read",
    }));
}
