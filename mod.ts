/**
 * Learn whether an AI coding agent started this process, and which one.
 *
 * @example
 * ```ts
 * import { detect } from "@sdairs/is-ai-agent";
 *
 * const agent = detect();
 * if (agent) console.log(`Run by ${agent.name}`);
 * ```
 *
 * @module
 */

export { AGENT_ENV_VARS, type AgentId } from "./src/core/generated_ids.ts";
export { agentEnv, agentHeaders, withoutAgentEnv } from "./src/core/carry.ts";
export {
  classify,
  detect,
  detectAll,
  detectMcpClient,
  detectWith,
  isAiAgent,
} from "./src/core/detect.ts";
export { AGENTS } from "./src/core/catalogue.ts";
export type {
  Agent,
  AgentInfo,
  Condition,
  DetectOptions,
  Environment,
  Marker,
  McpClient,
  Signal,
} from "./src/core/types.ts";
export type { Env } from "./src/system/runtime/globals.ts";
