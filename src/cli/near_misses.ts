// Variables that look like a marker but are none.

import { CATALOGUE } from "../core/catalogue.ts";
import type { Marker } from "../core/types.ts";
import {
  agentNamed,
  claimsAgent,
  holds,
  isFalse,
  isTrue,
  NAME_VARIABLES,
  OVERRIDE,
} from "../core/engine.ts";
import type { ReadVariable } from "../system/runtime/globals.ts";
import { displayValue } from "../util/text.ts";
import { requirement } from "./conditions.ts";
import { redact } from "./redact.ts";

/** A variable that is set but identified nothing. */
export interface NearMiss {
  variable: string;
  /** The agent that it would have shown. */
  id: string | null;
  reason: string;
}

function quoted(variable: string, read: ReadVariable): string {
  return `"${displayValue(redact(read(variable) ?? ""))}"`;
}

function markerMiss(marker: Marker, read: ReadVariable): string | undefined {
  const { and = [], ...first } = marker;
  const { variable } = first;
  if (read(variable) === undefined) return undefined;
  if (!holds(first, read)) {
    // Everybody has a PS1 and a USER: another value there is no near miss.
    if (marker.shared) return undefined;
    // In cmd, `set KILO=1 && …` keeps the space.
    const isPadded = holds(first, (name) => read(name)?.trim());
    const advice = isPadded ? ", with no white space around it" : "";
    return `${variable} is ${quoted(variable, read)}, must ${requirement(first)}${advice}`;
  }
  const failed = and.find((condition) => !holds(condition, read));
  return failed && `${variable} is set, but ${failed.variable} must ${requirement(failed)}`;
}

function nameMiss(variable: string, read: ReadVariable): string | undefined {
  const value = read(variable);
  if (value === undefined || agentNamed(value)) return undefined;
  const shown = `${variable} is ${quoted(variable, read)}`;
  if (!value.trim() || isFalse(value)) return `${shown}, which is skipped and switches nothing off`;
  const effect = claimsAgent(variable, read) ? ", so it counts only as a last resort" : "";
  return `${shown}, which names no known agent${effect}`;
}

/** Every near miss, in the order of the catalogue. */
export function nearMisses(read: ReadVariable): NearMiss[] {
  const misses: NearMiss[] = [];
  function add(variable: string, id: string | null, reason: string | undefined): void {
    if (reason) misses.push({ variable, id, reason });
  }
  const override = read(OVERRIDE);
  if (override && !isTrue(override) && !isFalse(override)) {
    add(OVERRIDE, null, `${OVERRIDE} is ${quoted(OVERRIDE, read)}, must be a true or false value`);
  }
  for (const variable of NAME_VARIABLES) add(variable, null, nameMiss(variable, read));
  for (const { id, markers = [] } of CATALOGUE) {
    for (const marker of markers) add(marker.variable, id, markerMiss(marker, read));
  }
  return misses;
}
