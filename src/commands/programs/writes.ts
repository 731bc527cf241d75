// Says which files a command removes or writes.

import { type Field, joined, plainField } from "../shell/field.ts";
import { searchOf } from "./find.ts";
import { gitSubcommand } from "./git.ts";
import { hasWord, operandsOf, valuesOf } from "./options.ts";
import { openedBy } from "./reads.ts";
import { nameOf, traitsOf } from "./table.ts";
import { programOf, unwrapped } from "./wrappers.ts";

/** What a command removes. */
export interface Removed {
  targets: Field[];
  /** It takes whole folders, and not only the files that it names. */
  isRecursive: boolean;
}

/** Whether this word is a program that can remove files. */
export function canRemove(field: Field): boolean {
  return !!traitsOf(field).removes || nameOf(field) === "find";
}

function removedByFind(args: readonly Field[]): Removed {
  const { found, starts, commands, deletes, entersHidden } = searchOf(args);
  const removes = deletes || commands.some((command) => traitsOf(unwrapped(command)[0]).removes);
  const histories = entersHidden ? starts.map((it) => joined([it, plainField(".git")], "/")) : [];
  return { targets: removes ? [...found, ...histories] : [], isRecursive: true };
}

/** What a command removes. Its first word is the program. */
export function removedBy(command: readonly Field[]): Removed {
  const [program, ...args] = command;
  if (programOf(command) === "find") return removedByFind(args);
  const { removes, hasWindowsOptions } = traitsOf(program);
  const operands = removes ? operandsOf(command) : [];
  if (!hasWindowsOptions) {
    const options = args.filter((arg) => !operands.includes(arg));
    const isRecursive = removes === "trees" || hasWord(options, /^(-[a-z]*r|--r)/i);
    return { targets: operands, isRecursive };
  }
  // With a filter, `Remove-Item *` takes only the names that match it.
  const [filter] = valuesOf(args, /^-(include|filter)$/i);
  const targets = operands.map((it) => filter ? joined([it, filter], "/") : it);
  return {
    targets: hasWord(args, /^-whatif$/i) ? [] : targets,
    isRecursive: hasWord(args, /^(-r[a-z]*|-fr|\/s)(:\$true)?$/i),
  };
}

/** A file that a command writes. */
export interface Written {
  field: Field;
  /** It is taken away with all that it holds, as by `mv` or `git rm`. */
  isMoved: boolean;
}

/** The files that a command writes. If it copies files into a folder, the new files are listed too. */
export function writtenBy(fields: readonly Field[]): Written[] {
  const command = unwrapped(fields);
  const [program, ...args] = command;
  const all = (files: Field[], isMoved = false): Written[] =>
    files.map((field) => ({ field, isMoved }));
  if (nameOf(program) === "git") {
    const changes = hasWord(gitSubcommand(args).slice(0, 1), /^(rm|mv|checkout|restore)$/);
    return changes ? all(openedBy(command).files, true) : [];
  }
  const { writes, moves } = traitsOf(program);
  const operands = writes ? operandsOf(command) : [];
  if (writes === "in place") {
    return hasWord(args, /^(-[a-zA-Z]{0,3}i|--in-?place)/) ? all(openedBy(command).files) : [];
  }
  const last = operands.at(-1);
  if (writes !== "last" || !last) return all(operands.slice(0, writes === "first" ? 1 : undefined));
  const sources = operands.slice(0, -1);
  const copies = sources.map(({ text }) =>
    joined([last, plainField(text.split(/[\\/]/).at(-1) ?? "")], "/")
  );
  return [...all([last, ...copies]), ...all(moves ? sources : [], true)];
}
