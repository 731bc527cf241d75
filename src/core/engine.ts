// Applies the catalogue's rules to an environment.

import { fileExists, type ReadVariable } from "../system/runtime/globals.ts";
import { CATALOGUE } from "./catalogue.ts";
import type { CatalogueEntry } from "./catalogue_entry.ts";
import type { AgentId } from "./generated_ids.ts";
import type { Agent, Condition, DetectOptions, Marker, Signal } from "./types.ts";

/** A signal, and the agent that it shows. */
export interface Match {
  id: AgentId;
  signal: Signal;
}

/** Switches detection off, or on as a last resort. */
export const OVERRIDE = "IS_AI_AGENT";

/** The variables in which an agent names itself, strongest first. */
export const NAME_VARIABLES: readonly string[] = ["AI_AGENT", "AGENT"];

const UNRANKED = 100;

function normalise(value: string | undefined): string {
  return value?.trim().toLowerCase() ?? "";
}

/** Whether the value switches something on. */
export function isTrue(value: string | undefined): boolean {
  return ["1", "true", "yes", "on"].includes(normalise(value));
}

/** Whether the value switches something off. */
export function isFalse(value: string | undefined): boolean {
  return ["0", "false", "no", "off"].includes(normalise(value));
}

/** Whether a variable says that there is an agent, whichever one it is. */
export function claimsAgent(name: string, read: ReadVariable): boolean {
  const value = read(name);
  // Build servers use AGENT for their own names, so only AI_AGENT may hold any name.
  return name === "AI_AGENT" ? !!value?.trim() && !isFalse(value) : isTrue(value);
}

/** Whether the condition, and all that it is joined to, holds. */
export function holds(condition: Condition, read: ReadVariable): boolean {
  const value = read(condition.variable);
  if (value === undefined) return false;
  const { equals, contains = "", startsWith = "", notBlank, trimmed, and = [] } = condition;
  const text = notBlank || trimmed ? value.trim() : value;
  return (equals === undefined ? !!text : text === equals) &&
    value.includes(contains) &&
    value.startsWith(startsWith) &&
    and.every((other) => holds(other, read));
}

/** Whether `text` is `pattern`. A `*` at the end of the pattern stands for any ending that is not empty. */
export function fitsPattern(text: string, pattern: string): boolean {
  if (!pattern.endsWith("*")) return text === pattern;
  return text.length >= pattern.length && text.startsWith(pattern.slice(0, -1));
}

/** The catalogue's entry for `id`. */
export function entryFor(id: string): CatalogueEntry | undefined {
  return CATALOGUE.find((entry) => entry.id === id);
}

/** The agent that has this id or alias. */
export function agentCalled(name: string): AgentId | undefined {
  return CATALOGUE.find(({ id, aliases }) => id === name || aliases?.includes(name))?.id;
}

/** The agent that a value such as `claude-code_2-1-201_agent` or `goose@1.2` names. */
export function agentNamed(value: string | undefined): AgentId | undefined {
  // No name is near 64 characters, and the cut bounds the work on a huge value.
  let name = value && normalise(value).slice(0, 64).split(/[@/]/)[0];
  while (name) {
    const id = agentCalled(name.replaceAll("_", "-"));
    if (id) return id;
    name = name.slice(0, Math.max(0, name.lastIndexOf("_")));
  }
  return undefined;
}

/** The trace id, if the value is valid W3C Trace Context. */
export function traceIdOf(traceparent: string): string | null {
  const [, version, traceId = null, extra] =
    /^(?!ff)([\da-f]{2})-(?!0{32})([\da-f]{32})-(?!0{16})[\da-f]{16}-[\da-f]{2}(-|$)/
      .exec(traceparent) ?? [];
  return version === "00" && extra ? null : traceId;
}

/** The signal for a variable that matched. */
export function envSignal(name: string, read: ReadVariable): Signal {
  return { type: "env", name, value: read(name) ?? "" };
}

function hasFile(path: string, options: DetectOptions | undefined): boolean {
  try {
    if (options?.fileExists) return !!options.fileExists(path);
    return !options?.env && fileExists(path);
  } catch {
    return false;
  }
}

/** The markers that pass a test, in the order that they are tried. */
export function markersInOrder(
  test: (marker: Marker) => boolean,
): { id: AgentId; marker: Marker }[] {
  const passed: { id: AgentId; marker: Marker }[] = [];
  for (const { id, markers = [] } of CATALOGUE) {
    for (const marker of markers) if (test(marker)) passed.push({ id, marker });
  }
  return passed.sort((one, other) =>
    (one.marker.rank ?? UNRANKED) - (other.marker.rank ?? UNRANKED)
  );
}

/** Every match, strongest first: a name, a marker, a file, and last a claim that names no known agent. */
export function matches(
  options: DetectOptions | undefined,
  read: ReadVariable,
  firstOnly = false,
): Match[] {
  const found: Match[] = [];
  if (!options?.ignoreOverride && isFalse(read(OVERRIDE))) return found;
  for (const name of NAME_VARIABLES) {
    const id = agentNamed(read(name));
    if (id) found.push({ id, signal: envSignal(name, read) });
  }
  if (firstOnly && found.length > 0) return found;
  for (const { id, marker } of markersInOrder((marker) => holds(marker, read))) {
    found.push({ id, signal: envSignal(marker.variable, read) });
  }
  if (firstOnly && found.length > 0) return found;
  for (const { id, file } of CATALOGUE) {
    if (file && hasFile(file, options)) found.push({ id, signal: { type: "file", path: file } });
  }
  if (found.length > 0) return found;
  for (const name of [...NAME_VARIABLES, OVERRIDE]) {
    if (claimsAgent(name, read)) found.push({ id: "unknown", signal: envSignal(name, read) });
  }
  return found;
}

/** The name to show for an agent. */
export function displayName(id: AgentId): string {
  return entryFor(id)?.name ?? "AI agent";
}

/** The full answer for an agent that a signal showed. */
export function describeAgent<S>(
  match: { id: AgentId; signal: S },
  read: ReadVariable,
): Omit<Agent, "signal"> & { signal: S } {
  const becomes = entryFor(match.id)?.becomes;
  const id = becomes && read(becomes.variable) ? becomes.id : match.id;
  const sessionId = entryFor(id)?.sessionVariables?.map(read).find((value) => value?.trim()) ??
    null;
  const traceparent = read("TRACEPARENT") || null;
  const traceId = traceparent && traceIdOf(traceparent);
  return { id, name: displayName(id), signal: match.signal, sessionId, traceId, traceparent };
}
