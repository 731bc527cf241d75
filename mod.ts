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

export type { AgentId } from "./src/generated.ts";
export { agentEnv, agentHeaders, withoutAgentEnv } from "./src/carry.ts";
export { classify, type Environment } from "./src/classify.ts";
export { detect, detectAll, detectWith, isAiAgent } from "./src/detect.ts";
export { AGENT_ENV_VARS, AGENTS } from "./src/lists.ts";
export type {
  Agent,
  AgentInfo,
  Condition,
  DetectOptions,
  Env,
  Marker,
  Signal,
} from "./src/types.ts";
