// Applies the catalogue to an environment.

import { liveFileExists } from "../system/file_exists.ts";
import { type ReadVariable, variableReader } from "../system/variables.ts";
import { attempt } from "../util/errors.ts";
import { CATALOGUE } from "./catalogue.ts";
import type { Agent, CatalogueEntry, DetectOptions, Signal } from "./types.ts";
import { agentNamed, holds, isFalse, isTrue, traceIdOf } from "./values.ts";

/** Switches detection off, or on as a last resort. */
export const OVERRIDE = "IS_AI_AGENT";

/** The variables in which an agent names itself, strongest first. */
export const NAME_VARIABLES: readonly string[] = ["AI_AGENT", "AGENT"];

const UNKNOWN: CatalogueEntry = { id: "unknown", name: "AI agent" };

/** The catalogue's entry for `id`. */
export function entryFor(id: string): CatalogueEntry | undefined {
  return CATALOGUE.find((entry) => entry.id === id);
}

/** The signal for a variable that matched. */
export function envSignal(name: string, read: ReadVariable): Signal {
  return { type: "env", name, value: read(name) ?? "" };
}

/** The full answer for an agent that `signal` identified. */
export function describeAgent<S>(
  matched: CatalogueEntry,
  signal: S,
  read: ReadVariable,
): Omit<Agent, "signal"> & { signal: S } {
  const { becomes } = matched;
  const { id, name, sessionVariables = [] } =
    (becomes && read(becomes.variable) && entryFor(becomes.id)) || matched;
  const sessionId = sessionVariables.map(read).find((value) => value?.trim()) ?? null;
  const traceparent = read("TRACEPARENT") || null;
  const traceId = traceparent && traceIdOf(traceparent);
  return { id, name, signal, sessionId, traceId, traceparent };
}

/** Whether a variable says that there is an agent, whichever one it is. */
export function claimsAgent(name: string, read: ReadVariable): boolean {
  const value = read(name);
  // Build servers use AGENT for their own names, so only AI_AGENT may hold any name.
  return name === "AI_AGENT" ? !!value?.trim() && !isFalse(value) : isTrue(value);
}

/** Whether `path` exists in the world that `options` describes. */
export function hasFile(path: string, options?: DetectOptions): boolean {
  const exists = options?.fileExists ?? (options?.env ? undefined : liveFileExists);
  return !!attempt(() => exists?.(path));
}

/** One answer for each signal that matches, strongest first, and at most `limit` of them. */
export function matches(options: DetectOptions | undefined, limit = Infinity): Agent[] {
  const read = variableReader(options?.env);
  const found: Agent[] = [];
  function add(entry: CatalogueEntry | undefined, signal: string | Signal): boolean {
    if (entry) {
      found.push(
        describeAgent(entry, typeof signal === "string" ? envSignal(signal, read) : signal, read),
      );
    }
    return found.length >= limit;
  }
  if (!options?.ignoreOverride && isFalse(read(OVERRIDE))) return found;
  // `some` stops at the limit, and in cold code is faster than `for…of` or a generator.
  NAME_VARIABLES.some((name) => add(agentNamed(read(name)), name)) ||
    CATALOGUE.some((entry) =>
      entry.markers?.some((marker) => holds(marker, read) && add(entry, marker.variable))
    ) ||
    CATALOGUE.some((entry) =>
      entry.file && hasFile(entry.file, options) && add(entry, { type: "file", path: entry.file })
    );
  if (found.length === 0) {
    [...NAME_VARIABLES, OVERRIDE].some((name) => claimsAgent(name, read) && add(UNKNOWN, name));
  }
  return found;
}
