// From a hook's tool call to what its line holds.

import { folderIn, type Holdings, holdingsOf, wordsOf } from "../calls/arguments.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { absolutePath } from "../system/runtime/paths.ts";
import { projectTop } from "../system/runtime/project.ts";
import type { LineContents } from "./shell/line.ts";
import { languageOf, readLine } from "./shell/read_line.ts";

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
  /** What kind of tool it is, such as `edit` or `mcp`. */
  kind?: string | undefined;
  /** The files that it reads or edits. */
  paths?: readonly string[] | undefined;
}

/**
 * The answers that have been worked out for each call. A call with several files reaches a handler as
 * several tools, which share one list of paths, so that list is the key where there is one. A test may
 * change a tool and ask again, so the tool's fields are kept too.
 */
const MEMORY = new WeakMap<object, { fields: unknown[]; answers: Map<string, unknown> }>();

/** What `work` gives, worked out only once for each call and question. */
export function remembered<T>(tool: ToolCall, question: string, work: () => T): T {
  if (!tool || [tool.command, tool.input, tool.paths].every((part) => part === undefined)) {
    // Such an object would pass every rule, and so hide the mistake.
    throw new TypeError("expected the `tool` of a hook, or { command, cwd }");
  }
  const key = tool.paths ?? tool;
  const fields = [tool.command, tool.cwd, tool.project, tool.name, tool.input];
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

/** What the arguments of a tool that is no shell hold. */
export function argumentsOf(tool: ToolCall): Holdings {
  const input = tool.command === undefined ? tool.input : undefined;
  return remembered(tool, "arguments", () => holdingsOf({ ...input }));
}

/** What a call's line holds, if it has one. A tool of an MCP server has one if its arguments hold a command. */
export function lineOf(tool: ToolCall): LineContents | undefined {
  return remembered(tool, "line", () => {
    const isMcp = tool.kind === "mcp" || !!tool.name?.startsWith("mcp__");
    const commands = tool.command ?? (isMcp ? argumentsOf(tool).commands : []);
    if (commands.length === 0 && tool.command === undefined) return undefined;
    const line = [commands].flat().join("\n");
    const ownFolder = isMcp && folderIn({ ...tool.input }, true) || ".";
    const cwd = absolutePath(ownFolder, {
      folder: () => absolute(tool.cwd),
      home: () => absolute("~"),
    });
    return readLine(line, languageOf(line, wordsOf(tool.name ?? ""), cwd), cwd);
  });
}
