import { variableReader } from "../system/variables.ts";
import { detailsOf } from "./describe.ts";
import { detect } from "./detect.ts";
import { envSignal } from "./engine.ts";
import { placeRows } from "./generated.ts";
import type { AgentId } from "./generated_ids.ts";
import type { DetectOptions, Signal } from "./types.ts";
import { holds } from "./values.ts";

/** The AI tool that this process runs in. */
export interface Environment {
  /** `agent`: an agent. `hybrid`: a person or an agent. `interactive`: a person. */
  type: "agent" | "hybrid" | "interactive";
  /** The tool's id in the catalogue. */
  id: AgentId;
  /** The name to show. */
  name: string;
  /** What matched. */
  signal: Signal;
}

/**
 * Tells an agent from a person in an AI tool. The type is `agent` exactly when
 * `isAiAgent()` is true, and the result is null outside any known tool.
 *
 * @example
 * ```ts
 * import { classify } from "@sdairs/is-ai-agent";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(classify({ env: { CURSOR_TRACE_ID: "t" } })?.type, "interactive");
 * assertEquals(classify({ env: { CURSOR_AGENT: "1" } })?.type, "agent");
 * ```
 */
export function classify(options?: DetectOptions): Environment | null {
  const agent = detect(options);
  if (agent) return { type: "agent", id: agent.id, name: agent.name, signal: agent.signal };
  const read = variableReader(options?.env);
  const place = placeRows().find((place) => holds(place, read));
  if (!place) return null;
  const { type, id, variable } = place;
  return { type, id, name: detailsOf(id).name, signal: envSignal(variable, read) };
}
