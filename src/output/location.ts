// Where an error happened.

import { builtin } from "../system/runtime/builtins.ts";
import { attempt } from "../util/errors.ts";

/** A place in a file. */
export interface Location {
  file: string | null;
  line: number | null;
  column: number | null;
}

const LONGEST_URL = 100_000;
const RUNTIME_FILE = /^(node:|ext:|bun:|internal:|native$|unknown$|eval at |<anonymous>)/;

function locationAt(file: string, line: unknown, column: unknown): Location {
  const path = file.length < LONGEST_URL && file.startsWith("file:") &&
    attempt(() => builtin("url").fileURLToPath(file));
  const numberOf = (value: unknown): number | null => typeof value === "number" ? value : null;
  return { file: path || file, line: numberOf(line), column: numberOf(column) };
}

/** Build tools name the file that they were reading, which matters more than their own stack. */
function statedLocation(error: Record<string, unknown>): Location | undefined {
  for (const key of ["loc", "location", "position"]) {
    const { file = error.id, line, column } = (error[key] ?? {}) as Record<string, unknown>;
    if (typeof file === "string" && typeof line === "number") return locationAt(file, line, column);
  }
  return undefined;
}

function frameLocation(frame: string): Location | undefined {
  const body = /^\s+at (?:async )?(.*)$/.exec(frame)?.[1] ?? "";
  // `name (place)` or a bare place, and a place may hold brackets of its own.
  const place = body.endsWith(")") ? body.slice(body.indexOf(" (") + 2, -1) : body;
  const position = /:(\d+)(?::(\d+))?$/.exec(place);
  const file = place.slice(0, position?.index);
  if (!position || RUNTIME_FILE.test(file)) return undefined;
  return locationAt(file, Number(position[1]), position[2] && Number(position[2]));
}

/** The place that the error states, else its first frame outside the runtime. */
export function locate(error: object, frames: string): Location {
  return attempt(() => statedLocation(error as Record<string, unknown>)) ??
    frames.split("\n").map(frameLocation).find(Boolean) ?? { file: null, line: null, column: null };
}
