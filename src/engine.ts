// Applies the catalogue to an environment.

import { CATALOGUE } from "./agents.ts";
import { hasFile, variableReader } from "./runtime.ts";
import type { Agent, CatalogueEntry, DetectOptions, ReadVariable, Signal } from "./types.ts";
import { agentNamed, holds, isFalse, isTrue, traceIdOf } from "./values.ts";

/** Switches detection off, or on as a last resort. */
export const OVERRIDE = "IS_AI_AGENT";

/** The variables in which an agent names itself, strongest first. */
export const NAME_VARIABLES: readonly string[] = ["AI_AGENT", "AGENT"];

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
  return { id, name, signal, sessionId, traceId: traceIdOf(traceparent), traceparent };
}

/** Whether a variable says that there is an agent, whichever one it is. */
export function claimsAgent(name: string, read: ReadVariable): boolean {
  const value = read(name);
  // Build servers use AGENT for their own names, so only AI_AGENT may hold any name.
  return name === "AI_AGENT" ? !!value?.trim() && !isFalse(value) : isTrue(value);
}

function* knownAgents(read: ReadVariable, options?: DetectOptions): Generator<Agent> {
  for (const name of NAME_VARIABLES) {
    const entry = agentNamed(read(name));
    if (entry) yield describeAgent(entry, envSignal(name, read), read);
  }
  for (const entry of CATALOGUE) {
    for (const marker of entry.markers ?? []) {
      if (holds(marker, read)) yield describeAgent(entry, envSignal(marker.variable, read), read);
    }
  }
  for (const entry of CATALOGUE) {
    if (entry.file && hasFile(entry.file, options)) {
      yield describeAgent<Signal>(entry, { type: "file", path: entry.file }, read);
    }
  }
}

/** One answer for each signal that matches, strongest first. Lazy, so the first is cheap. */
export function* matches(options?: DetectOptions): Generator<Agent, undefined> {
  const read = variableReader(options?.env);
  if (!options?.ignoreOverride && isFalse(read(OVERRIDE))) return;
  let isKnown = false;
  for (const agent of knownAgents(read, options)) {
    isKnown = true;
    yield agent;
  }
  if (isKnown) return;
  for (const name of [...NAME_VARIABLES, OVERRIDE]) {
    if (claimsAgent(name, read)) {
      yield describeAgent({ id: "unknown", name: "AI agent" }, envSignal(name, read), read);
    }
  }
}
