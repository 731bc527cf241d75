// What the three rules share.

import { builtin } from "../../system/runtime/builtins.ts";
import { adviceToDoLess } from "../../util/errors.ts";
import { displayValue } from "../../util/text.ts";
import { absolute, lineOf, remembered, type ToolCall } from "../call.ts";
import { realPath } from "../disk.ts";
import type { Field } from "../field.ts";
import { type Match, matchesOf } from "../match.ts";
import { ONLY_NAMES, programOf, SEARCHES } from "../programs.ts";

/** A rule's reason for this call. A call that is too large to read is denied, and told why. */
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

/** The commands that start with these words, without those that are only a word for `grep` or `man`. */
export function commandsRun(tool: ToolCall, words: string): Match[] {
  return matchesOf(lineOf(tool), words).filter(({ wrapper, run }) =>
    run.isGuess || ![ONLY_NAMES, SEARCHES].some((programs) => programs.test(programOf(wrapper)))
  );
}

/** A command, for a reason. */
export function shown(fields: readonly Field[]): string {
  return `\`${displayValue(fields.slice(0, 100).map(({ text }) => text).join(" "))}\``;
}

/** The temporary folders that this real path is in. On macOS, `mktemp` finds the user's own without `TMPDIR`. */
export function temporaryFolders(path: string): string[] {
  const ofMacos = /^(?:\/private)?\/var\/folders\/\w+\/\w+\/T/.exec(path) ?? [];
  return [realPath("/tmp"), realPath(absolute(builtin("os").tmpdir())), ...ofMacos]
    .filter((folder) => `${path}/`.startsWith(`${folder}/`));
}
