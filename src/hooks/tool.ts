// A payload's tool call, in one form for every host.

import { joinPath } from "../system/platform.ts";
import { attempt } from "../util/errors.ts";
import { displayValue } from "../util/text.ts";
import { cwdOf, firstText } from "./fields.ts";
import type { HostId, Payload } from "./host_entry.ts";
import { HOSTS } from "./hosts.ts";

/** A call of a tool. One that touches several files comes once for each. */
export type Tool =
  & {
    /** The host's own name for the tool. */
    name: string;
    /** The host's own arguments for it. */
    input: Readonly<Record<string, unknown>>;
    /** After the call: what it gave, as text. */
    output?: string;
  }
  & (
    | { kind: "shell"; command: string; path?: undefined; paths?: undefined }
    | { kind: "read" | "edit"; path: string; paths: readonly string[]; command?: undefined }
    | { kind: "mcp" | "other"; command?: undefined; path?: undefined; paths?: undefined }
  );

const PATH_KEYS = [
  "file_path",
  "path",
  "filePath",
  "notebook_path",
  "absolute_path",
  "target_file",
  "include",
  "paths",
];
const OUTPUT_KEYS = [
  "llmContent",
  "textResultForLlm",
  "text_result_for_llm",
  "output_for_prompt",
  "output",
  "stdout",
  "stderr",
];

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function inputOf(given: unknown): Record<string, unknown> {
  // Copilot sends the arguments as JSON in a string, and a patch as bare text.
  const input = typeof given === "string" ? attempt(() => JSON.parse(given)) : given;
  return isRecord(input) ? input : given === undefined ? {} : { input: given };
}

function kindOf(name: string, host: HostId): Tool["kind"] {
  const { mcp } = HOSTS[host].tools;
  // The others' names too: a host that was mistaken for another must not let a command through.
  for (const { tools } of [HOSTS[host], ...Object.values(HOSTS)]) {
    const kind = (["shell", "read", "edit"] as const).find((kind) => tools[kind].includes(name));
    if (kind) return kind;
  }
  return name.includes(mcp ?? "mcp__") ? "mcp" : "other";
}

function pathsIn(input: Record<string, unknown>): string[] {
  const values = Object.values(input);
  const named = [input, ...values.flat().filter(isRecord)].flatMap((each) =>
    PATH_KEYS.flatMap((key) => each[key])
  );
  const paths = named.flatMap((path) => firstText(path) ?? []);
  // A call that names its file may be writing a patch into it.
  if (paths.length > 0) return paths;
  const patch = values.flat().filter((value) => typeof value === "string").join("\n");
  return [...patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.*\S)/gm)].map(
    (line) => line[1] ?? "",
  );
}

function outputOf(result: unknown): string {
  if (typeof result === "string") return result;
  const texts = isRecord(result)
    ? OUTPUT_KEYS.map((key) => result[key]).filter((text) => typeof text === "string")
    : [];
  return texts.length > 0 ? texts.filter(Boolean).join("\n") : JSON.stringify(result) ?? "";
}

/** The call in a payload, once for each file. Throws if the payload does not say what it does. */
export function toolsOf(payload: Payload, host: HostId, isAfter: boolean): Tool[] {
  // Cursor's events for the shell alone have no tool, only the command.
  const isBare = typeof payload.command === "string" && !payload.tool_name;
  const name = firstText(payload.tool_name, payload.toolName, isBare && HOSTS[host].tools.shell[0]);
  if (!name) throw new Error("the hook's payload names no tool");
  const input = inputOf(
    isBare
      ? { command: payload.command }
      : payload.tool_input ?? payload.toolInput ?? payload.toolArgs,
  );
  const result = payload.tool_response ?? payload.tool_result ?? payload.toolResult ??
    payload.tool_output ?? payload.output;
  const call = { name, input, ...isAfter && { output: outputOf(result) } };
  const kind = kindOf(name, host);
  if (kind === "mcp" || kind === "other") return [{ kind, ...call }];
  const missing = (what: string): Error =>
    new Error(`the hook's payload has no ${what} for the tool ${displayValue(name)}`);
  if (kind === "shell") {
    const command = Array.isArray(input.command) ? input.command.join(" ") : input.command;
    if (typeof command !== "string") throw missing("command");
    return [{ kind, command, ...call }];
  }
  // The hook's own folder may be the plugin's, so a relative path would be of no use to it.
  const cwd = cwdOf(payload);
  const paths = [
    ...new Set(
      pathsIn(input).map((path) =>
        cwd && !/^([\\/~]|[a-z]:)/i.test(path) ? joinPath(cwd, path) : path
      ),
    ),
  ];
  if (paths.length === 0) throw missing("file");
  return paths.map((path) => ({ kind, path, paths, ...call }));
}
