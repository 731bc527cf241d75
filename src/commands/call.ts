// From a hook's tool call to the reading of its line.

import { builtin } from "../system/runtime/builtins.ts";
import { absolutePath, windowsForm } from "../system/runtime/paths.ts";
import { guessRuns } from "./guess.ts";
import type { Reading } from "./reading.ts";
import { walkLine } from "./walk.ts";

/** The `tool` that a hook's handler is given. In a test, `{ command, cwd }` is enough. */
export interface ToolCall {
  /** The shell line, if the tool is a shell. */
  command?: string | undefined;
  /** The folder in which it runs. The default is the current one. */
  cwd?: string | undefined;
  /** The host's own name for the tool. */
  name?: string | undefined;
  /** The host's own arguments for it. */
  input?: Readonly<Record<string, unknown>> | undefined;
  /** The files that it reads or edits. */
  paths?: readonly string[] | undefined;
}

/** The absolute folder of a call. Throws for anything that is no call, since a guard would see nothing in it. */
export function folderOf(tool: ToolCall): string {
  if (!tool || [tool.command, tool.input, tool.paths].every((part) => part === undefined)) {
    throw new TypeError("expected the `tool` of a hook, or { command, cwd }");
  }
  const folder = (): string => builtin("path").resolve();
  return absolutePath(tool.cwd ?? ".", { folder, home: builtin("os").homedir });
}

/** Whether the line may be for PowerShell or cmd. On Windows, some hosts call every shell "Bash". */
export function mayNotBeBash(tool: ToolCall): boolean {
  return /powershell|pwsh|^cmd$/i.test(tool.name ?? "") || !!windowsForm(folderOf(tool));
}

/** Reads a call's line, if it has one. */
export function readCall(tool: ToolCall): Reading | undefined {
  const cwd = folderOf(tool);
  if (tool.command === undefined) return undefined;
  const reading = walkLine(tool.command, cwd);
  // Bash takes a carriage return for part of a word, but a host may drop it first.
  if (mayNotBeBash(tool) || /\r\n/.test(tool.command)) guessRuns(tool.command, cwd, reading);
  return reading;
}
