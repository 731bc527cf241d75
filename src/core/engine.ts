// Finds the signals that an environment holds.

import { liveFileExists } from "../system/file_exists.ts";
import { mayHaveAny, type ReadVariable } from "../system/variables.ts";
import { attempt } from "../util/errors.ts";
import { FILES, HINTS, markerRows, TRIGGERS } from "./generated.ts";
import type { AgentId } from "./generated_ids.ts";
import type { DetectOptions, Signal } from "./types.ts";
import { agentNamed, claimsAgent, holds, isFalse, NAME_VARIABLES, OVERRIDE } from "./values.ts";

const TRIGGER_SET = /* @__PURE__ */ new Set(TRIGGERS);

/** A signal, and the agent whose rule it is. */
export interface Match {
  id: AgentId;
  signal: Signal;
}

/** The signal for a variable that matched. */
export function envSignal(name: string, read: ReadVariable): Signal {
  return { type: "env", name, value: read(name) ?? "" };
}

/** Whether `path` exists in the world that `options` describes. */
export function hasFile(path: string, options?: DetectOptions): boolean {
  const exists = options?.fileExists ?? (options?.env ? undefined : liveFileExists);
  return !!attempt(() => exists?.(path));
}

/** Whether this process plainly has no agent, as nearly every one has not. It parses no rule. */
export function isPlainlyAlone(options: DetectOptions | undefined): boolean {
  if (options?.env || options?.fileExists || mayHaveAny(TRIGGER_SET, HINTS)) return false;
  // No callback and no attempt(): in a fresh process, each function costs its compilation.
  try {
    for (let index = 0; index < FILES.length; index++) {
      if (liveFileExists(FILES[index]?.[0] ?? "")) return false;
    }
    return true;
  } catch {
    return false;
  }
}

/** The matches, strongest first, and at most `limit` of them. */
export function matches(
  options: DetectOptions | undefined,
  read: ReadVariable,
  limit = Infinity,
): Match[] {
  const found: Match[] = [];
  function add(id: AgentId | undefined, signal: string | Signal): boolean {
    if (id) {
      found.push({ id, signal: typeof signal === "string" ? envSignal(signal, read) : signal });
    }
    return found.length >= limit;
  }
  if (!options?.ignoreOverride && isFalse(read(OVERRIDE))) return found;
  // `some` stops at the limit, and in cold code is faster than `for…of` or a generator.
  NAME_VARIABLES.some((name) => add(agentNamed(read(name)), name)) ||
    markerRows().some((row, index) => {
      const variable = TRIGGERS[index] as string;
      return read(variable) !== undefined && holds({ variable, ...row[1] }, read) &&
        add(row[0], variable);
    }) ||
    FILES.some((row) => hasFile(row[0], options) && add(row[1], { type: "file", path: row[0] }));
  if (found.length === 0) {
    [...NAME_VARIABLES, OVERRIDE].some((name) => claimsAgent(name, read) && add("unknown", name));
  }
  return found;
}
