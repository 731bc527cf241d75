// What the rules share.

import { adviceToDoLess } from "../../util/errors.ts";
import { displayValue } from "../../util/text.ts";
import { lineOf, remembered, type ToolCall } from "../call.ts";
import { type Match, matchesIn, type ProgramTest } from "../match.ts";
import { gitSubcommand } from "../programs/git.ts";
import { nameOf } from "../programs/table.ts";
import { mayRunNext, placeBehind } from "../programs/wrappers.ts";
import type { Field } from "../shell/field.ts";
import { placeAfter } from "../shell/folders.ts";
import { textBudget } from "../shell/limits.ts";
import type { Run } from "../shell/line.ts";
import type { Place } from "../shell/states.ts";

/** A rule's reason for this call. For a call that is too large to read, the reason says to do less at once. */
export function reasonFor(
  tool: ToolCall,
  rule: string,
  find: () => string | undefined,
): string | undefined {
  return remembered(tool, rule, () => {
    try {
      return find();
    } catch (error) {
      const advice = adviceToDoLess(error);
      if (!advice) throw error;
      return advice;
    }
  });
}

/**
 * The commands of a call that have this program and these subcommands. A program's name that is only a
 * word for `grep` or `man` does not count.
 */
export function commandsRun(
  tool: ToolCall,
  program: string | ProgramTest,
  ...subcommands: string[]
): Match[] {
  const isProgram: ProgramTest = typeof program === "string"
    ? (field) => nameOf(field) === program
    : program;
  const spend = textBudget();
  return (lineOf(tool)?.runs ?? [])
    .flatMap((run) => matchesIn(run, isProgram, [undefined, ...subcommands], spend))
    .filter(({ wrapper, run }) => run.isGuess || mayRunNext(wrapper));
}

/** A match of git: its subcommand with the arguments, and the place that options such as `-C` lead to. */
export function gitCallOf({ fields, place }: Match): { command: Field[]; place: Place } {
  const command = gitSubcommand(fields.slice(1));
  return { command, place: placeAfter(fields.slice(0, -command.length), place) };
}

/** What runs this command in a container or on another machine, if anything does. */
export function elsewhereOf({ run, wrapper }: Match): Run["elsewhere"] {
  const place = placeBehind(wrapper);
  return run.elsewhere ?? (place && { place, wrapper });
}

/** A command, for a reason. */
export function shown(fields: readonly Field[]): string {
  return `\`${displayValue(fields.slice(0, 100).map(({ text }) => text).join(" "))}\``;
}
