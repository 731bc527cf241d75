/**
 * Reads a hook's shell line as a shell does, so that a guard can ask what it would run and which files
 * it names. It has seven ready rules. Nothing is ever run. On npm it needs the package `unbash`.
 *
 * @example
 * ```ts
 * import { commandsOf } from "@sdairs/is-ai-agent/commands";
 *
 * const tool = { command: "cd web && git push -uf", cwd: "/app" };
 * if (commandsOf(tool, "git push").some(({ flags }) => flags.includes("-f"))) console.log("forced");
 * ```
 *
 * @module
 */

import { lineOf, remembered, type ToolCall } from "./call.ts";
import { namedFiles } from "./files.ts";
import { type Command, matchesOf } from "./match.ts";
import { type Change, rewritten } from "./rewrite.ts";

export { forcesPush } from "./rules/push.ts";
export { type RemovalOptions, removesOutside } from "./rules/removal.ts";
export { touchesSecret } from "./rules/secret.ts";
export type { SecretOptions } from "./rules/secret_files.ts";
export { type SaveResult, saveWork } from "./rules/save_work.ts";
export { wipesData } from "./rules/data.ts";
export { killsByName } from "./rules/kill.ts";
export { changesGuard } from "./rules/guard.ts";
export type { Change, Command, ToolCall };

/**
 * Each command that the call's line would run. `words`, such as `git push`, picks a program and its
 * subcommands, behind any wrapper. A tool that runs no line gives none. It throws past its limits.
 */
export function commandsOf(tool: ToolCall, words?: string): Command[] {
  const guessed = new Set<string>();
  return matchesOf(lineOf(tool), words).filter(({ command, run }) => {
    // A line that is read in several ways gives most of its commands in each.
    const key = JSON.stringify([command.program, command.args, command.flags, command.paths]);
    const isRepeat = run.isGuess && guessed.has(key);
    guessed.add(key);
    return !isRepeat;
  }).map(({ command }) => command);
}

/** Every absolute path that a call of any kind names, with the real path too where that differs. */
export function filesOf(tool: ToolCall): string[] {
  return [...remembered(tool, "files", () => namedFiles(tool))];
}

/**
 * The call's line with each matching command changed, and the rest byte for byte as it was.
 * Undefined if nothing changed. It throws if a command cannot be changed where it is.
 */
export function rewriteCommands(tool: ToolCall, words: string, change: Change): string | undefined {
  const line = lineOf(tool);
  const matches = matchesOf(tool.command === undefined ? undefined : line, words ?? "");
  return rewritten(tool.command ?? "", matches, change, line?.scripts[0]?.language === "bash");
}
