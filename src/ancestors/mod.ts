/**
 * Who is really calling: the agents among the parent processes, and the
 * answer that checks variables against them.
 *
 * @module
 */

export type { AgentId } from "../core/generated_ids.ts";
export { type AncestorOptions, detectAncestors } from "./detect_ancestors.ts";
export type { Ancestor } from "./identify.ts";
export type { Surface } from "../core/types.ts";
export type { Caller } from "./describe_caller.ts";
export { type CallerOptions, detectCaller } from "./detect_caller.ts";
