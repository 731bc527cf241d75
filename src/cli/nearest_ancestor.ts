import { detectAncestors } from "../ancestors/mod.ts";
import { describeAgent, entryFor } from "../core/engine.ts";
import type { Answer } from "../core/types.ts";
import { variableReader } from "../system/variables.ts";

/** The nearest agent in the process tree, as an answer. */
export function nearestAncestor(): Answer | null {
  const [nearest] = detectAncestors();
  const entry = nearest && entryFor(nearest.id);
  if (!entry) return null;
  return describeAgent(entry, { type: "process", name: nearest.program }, variableReader());
}
