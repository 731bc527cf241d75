import { homeFolder, joinPath } from "../system/platform.ts";
import { type Env, type ReadVariable, variableReader } from "../system/variables.ts";
import { hostEntry } from "./choices.ts";
import type { HostEntry, HostId } from "./hosts.ts";
import { type Payload, sessionIdOf } from "./payload.ts";
import { FIELD_SIGNS, VARIABLE_SIGNS } from "./signs.ts";

/** What showed the host: the caller's option, a field of the payload, or a variable. */
export type HostSignal =
  | { type: "option" }
  | { type: "input"; name: string }
  | { type: "env"; name: string; value: string };

/** The program that runs this hook. */
export interface Host {
  /** A stable id, such as `codex`. */
  id: HostId;
  /** The name to show. */
  name: string;
  /** Where a plugin's state belongs. It may not exist yet. */
  stateDir: string;
  /** Null when nothing showed a host, and Claude Code is assumed. */
  signal: HostSignal | null;
}

/** What {@linkcode detectHost} looks at. */
export interface HostOptions {
  /** Variables to use instead of this process's. */
  env?: Env | undefined;
  /** The hook's payload, which is the best evidence. */
  input?: Readonly<Record<string, unknown>> | undefined;
  /** Skips detection. */
  host?: HostId | undefined;
}

function recognise(input: Payload, read: ReadVariable): [HostId, HostSignal | null] {
  for (const { host, field, test } of FIELD_SIGNS) {
    const value = input[field];
    if (value && (!test || test(value, input))) return [host, { type: "input", name: field }];
  }
  for (const { host, variable, test } of VARIABLE_SIGNS) {
    const value = read(variable);
    if (value && (!test || test(value, sessionIdOf(input)))) {
      return [host, { type: "env", name: variable, value }];
    }
  }
  return ["claude-code", null];
}

function stateDirOf(entry: HostEntry, read: ReadVariable): string {
  const valueOf = (name: string | undefined): string | undefined => name && read(name);
  return valueOf(entry.dataVariable) || valueOf(entry.configVariable) ||
    joinPath(valueOf(entry.homeVariable) || homeFolder(read), entry.configFolder);
}

/**
 * Which host runs this hook. Call it only from a hook: it trusts weaker signs
 * than `detect()` does, and falls back to Claude Code.
 *
 * @example
 * ```ts
 * import { detectHost } from "@sdairs/is-ai-agent/hooks";
 * import { assertEquals } from "@std/assert";
 *
 * const host = detectHost({ env: { PLUGIN_DATA: "/data" }, input: { turn_id: "1", model: "m" } });
 * assertEquals([host.id, host.stateDir], ["codex", "/data"]);
 * ```
 */
export function detectHost(options?: HostOptions): Host {
  const read = variableReader(options?.env);
  const [id, signal]: [HostId, HostSignal | null] = options?.host === undefined
    ? recognise(options?.input ?? {}, read)
    : [options.host, { type: "option" }];
  const entry = hostEntry(id);
  return { id, name: entry.name, stateDir: stateDirOf(entry, read), signal };
}
