// From a call, in any host's words, to the `tool` that a handler is given.

import { absolutePath, type PathBase } from "../../system/runtime/paths.ts";
import { attempt } from "../../util/errors.ts";
import { displayValue } from "../../util/text.ts";
import type { Adapter, Facts } from "../hosts/adapter.ts";
import { folderIn, type Holdings, holdingsOf, wordsOf } from "../../calls/arguments.ts";
import { HOSTS } from "../hosts/table.ts";
import type { Tool, ToolOutcome } from "../types.ts";
import { isRecord } from "../../util/checks.ts";

/** A tool that names a file and adds no text still changes the file if the tool's name has one of these words. */
// deno-fmt-ignore
const CHANGING_WORDS = [
  "write", "edit", "create", "delete", "remove", "move", "rename", "copy", "save", "patch", "replace",
  "insert", "append", "update", "download",
];

interface Listed {
  kind: "shell" | "read" | "edit";
  keys: readonly string[] | undefined;
  /** The list is this host's. Another host may have a different tool of the same name. */
  isOwn: boolean;
}

/** What the hosts' lists of tools say of a tool. Every host's list counts, in case we have mistaken the host. */
function listing(name: string, adapter: Adapter): Listed | undefined {
  for (const { tools } of [adapter, ...Object.values(HOSTS)]) {
    const kind = (["shell", "read", "edit"] as const).find((kind) => tools[kind]?.includes(name));
    if (kind) return { kind, keys: tools.keys?.[name], isOwn: tools === adapter.tools };
  }
  return undefined;
}

/** Copilot sends the arguments as JSON in a string, and a patch as bare text. */
function inputOf(given: unknown): Record<string, unknown> {
  const input = typeof given === "string" ? attempt(() => JSON.parse(given)) : given;
  return isRecord(input) ? input : given === undefined || given === null ? {} : { input: given };
}

/** What a call does, going by its arguments. A list decides only what they leave open. */
function kindOf(name: string, { commands, files, verb }: Holdings, listed?: Listed): Tool["kind"] {
  const isEditor = verb !== null && files.length > 0 && listed?.kind !== "shell";
  if (isEditor) return verb === "view" ? "read" : "edit";
  if (commands.length > 0 && (!listed?.isOwn || listed.kind === "shell")) return "shell";
  if (files.length === 0) return "other";
  const changesFile = files.some(({ added }) => added.length > 0) ||
    wordsOf(name).some((word) => CHANGING_WORDS.includes(word));
  if (listed && listed.kind !== "shell") return listed.kind;
  return changesFile ? "edit" : "read";
}

/** Each file once, by its absolute path, with all the text that the call adds to it. */
function filesByPath({ files }: Holdings, base: PathBase): Map<string, string> {
  const byPath = new Map<string, string>();
  for (const { paths, added } of files) {
    const text = added.join("\n");
    for (const path of new Set(paths.map((spelling) => absolutePath(spelling, base)))) {
      const before = byPath.get(path);
      byPath.set(path, before && text ? `${before}\n${text}` : before || text);
    }
  }
  return byPath;
}

/** The call in an event, once for each of its files. Throws if the payload does not say what it does. */
export function toolsOf(facts: Facts, adapter: Adapter, base: PathBase, project: string): Tool[] {
  const { toolName: name, mcp } = facts;
  if (!name) throw new Error("the hook's payload names no tool");
  const input = inputOf(facts.toolInput);
  const folderOf = (own = "."): string => absolutePath(own, base);
  if (mcp) return [{ kind: "mcp", mcp, name, input, cwd: folderOf(), project }];
  const listed = listing(name, adapter);
  const role = listed?.kind === "shell" ? "command" : "file";
  const holdings = holdingsOf(input, listed?.keys && { keys: listed.keys, role });
  const kind = kindOf(name, holdings, listed);
  const call = { name, input, cwd: folderOf(folderIn(input, kind === "shell")), project };
  if (kind === "shell") return [{ kind, command: holdings.commands.join("\n"), ...call }];
  if (kind !== "read" && kind !== "edit") {
    // Such a tool's payload has changed or was cut, and to pass it as harmless would blind the guard.
    // A tool with an unusual key is spared, since one that types into a shell may type nothing.
    if (listed?.isOwn && !listed.keys) {
      throw new Error(`the hook's payload has no ${role} for the tool ${displayValue(name)}`);
    }
    return [{ kind: "other", ...call }];
  }
  const files = filesByPath(holdings, { ...base, folder: () => call.cwd });
  const paths = [...files.keys()];
  return [...files].map(([path, content]) =>
    kind === "edit" ? { kind, path, paths, content, ...call } : { kind, path, paths, ...call }
  );
}

/** What became of a call. Only a command has an exit status: in a file's text, such prose means nothing. */
export function outcomeOf({ output, failed, exitStatus }: Facts, tool: Tool): ToolOutcome {
  if (tool.kind !== "shell" || exitStatus === null) return { output, failed, exitStatus: null };
  return { output, failed: exitStatus !== 0 || !!failed, exitStatus };
}
