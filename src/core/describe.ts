// From a match to the full answer.

import { type ReadVariable, variableReader } from "../system/variables.ts";
import { isPlainlyAlone, matches } from "./engine.ts";
import { detailRows, renameRows } from "./generated.ts";
import type { AgentId } from "./generated_ids.ts";
import type { Agent, DetectOptions } from "./types.ts";
import { traceIdOf } from "./values.ts";

/** The name to show for an agent, and the variables that hold its session id. */
export function detailsOf(id: AgentId): { name: string; sessionVariables: string[] } {
  const row = detailRows().find((row) => row[0] === id);
  return { name: row?.[1] ?? "AI agent", sessionVariables: row?.slice(2) ?? [] };
}

/** The full answer for an agent that a signal identified. */
export function describeAgent<S>(
  match: { id: AgentId; signal: S },
  read: ReadVariable,
): Omit<Agent, "signal"> & { signal: S } {
  const id = renameRows().find((row) => row[0] === match.id && read(row[1]))?.[2] ?? match.id;
  const { name, sessionVariables } = detailsOf(id);
  const sessionId = sessionVariables.map(read).find((value) => value?.trim()) ?? null;
  const traceparent = read("TRACEPARENT") || null;
  const traceId = traceparent && traceIdOf(traceparent);
  return { id, name, signal: match.signal, sessionId, traceId, traceparent };
}

/** One answer for each signal that matches, strongest first, and at most `limit` of them. */
export function describeMatches(options: DetectOptions | undefined, limit?: number): Agent[] {
  if (isPlainlyAlone(options)) return [];
  const read = variableReader(options?.env);
  return matches(options, read, limit).map((match) => describeAgent(match, read));
}
