/**
 * Finds agents among the parent processes. This sees agents that set no
 * variable, and gives the true order of nested ones.
 *
 * @module
 */

export type { AgentId } from "../core/generated.ts";
export { type AncestorOptions, detectAncestors } from "./detect_ancestors.ts";
export type { Ancestor } from "../core/identify.ts";
