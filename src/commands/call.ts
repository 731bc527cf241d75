// From a hook's tool call to what its line holds.

import { builtin } from "../system/runtime/builtins.ts";
import { absolutePath, windowsForm } from "../system/runtime/paths.ts";
import { projectTop } from "../system/runtime/project.ts";
import { guessRuns } from "./guess.ts";
import type { LineContents, Run } from "./line.ts";
import { walkLine } from "./walk.ts";

/** The `tool` that a hook's handler is given. In a test, `{ command, cwd }` is enough. */
export interface ToolCall {
  /** The shell line, if the tool is a shell. */
  command?: string | undefined;
  /** The folder in which it runs. The default is the current one. */
  cwd?: string | undefined;
  /** The top of the project. The default is that of the repository which `cwd` is in. */
  project?: string | undefined;
  /** The host's own name for the tool. */
  name?: string | undefined;
  /** The host's own arguments for it. */
  input?: Readonly<Record<string, unknown>> | undefined;
  /** The files that it reads or edits. */
  paths?: readonly string[] | undefined;
}

/** By the object that a call's tools share, the fields that it had and what has been worked out for it. */
const MEMORY = new WeakMap<object, { fields: unknown[]; answers: Map<string, unknown> }>();

/**
 * What `work` gives, worked out once for a call. A handler asks several questions, and is run once
 * for each file of a patch.
 */
export function remembered<T>(tool: ToolCall, question: string, work: () => T): T {
  if (!tool || [tool.command, tool.input, tool.paths].every((part) => part === undefined)) {
    // A guard would see nothing in it.
    throw new TypeError("expected the `tool` of a hook, or { command, cwd }");
  }
  const [key, fields] = [tool.paths ?? tool, [
    tool.command,
    tool.cwd,
    tool.project,
    tool.name,
    tool.input,
  ]];
  const known = MEMORY.get(key);
  const memory = known?.fields.every((it, at) => it === fields[at])
    ? known
    : { fields, answers: new Map() };
  MEMORY.set(key, memory);
  if (!memory.answers.has(question)) memory.answers.set(question, work());
  return memory.answers.get(question);
}

/** A path of a call, as an absolute one. */
export function absolute(path = "."): string {
  return absolutePath(path, {
    folder: () => builtin("path").resolve(),
    home: builtin("os").homedir,
  });
}

/** The top of a call's project. */
export function projectOf({ project, cwd }: ToolCall): string {
  return project ? absolute(project) : projectTop(absolute(cwd), absolute("~"));
}

/** Whether the line may be for PowerShell or cmd. On Windows, some hosts call every shell "Bash". */
export function mayNotBeBash(tool: ToolCall): boolean {
  return /powershell|pwsh|^cmd$/i.test(tool.name ?? "") || !!windowsForm(absolute(tool.cwd));
}

/** Bash takes a carriage return for part of a word, but a host may drop it first. So we add that reading too. */
function addWithoutReturns(line: string, cwd: string, { runs, named }: LineContents): void {
  const keyOf = ({ cwd, fields }: Run): string =>
    JSON.stringify([cwd, fields.map(({ text }) => text)]);
  const [other, seen] = [walkLine(line.replaceAll("\r\n", "\n"), cwd), new Set(runs.map(keyOf))];
  for (const run of other.runs.filter((it) => !seen.has(keyOf(it)))) {
    runs.push({ ...run, fields: run.fields.map((field) => ({ ...field, span: undefined })) });
  }
  for (const word of other.named) named.push(word);
}

/** What a call's line holds, if it has one. */
export function lineOf(tool: ToolCall): LineContents | undefined {
  return remembered(tool, "line", () => {
    const { command } = tool;
    if (command === undefined) return undefined;
    const cwd = absolute(tool.cwd);
    const contents = walkLine(command, cwd);
    if (mayNotBeBash(tool)) guessRuns(command, cwd, contents);
    else if (command.includes("\r\n")) addWithoutReturns(command, cwd, contents);
    return contents;
  });
}
