import { variableReader } from "../system/variables.ts";
import { describeMatches } from "./describe.ts";
import { isPlainlyAlone, matches } from "./engine.ts";
import type { Agent, DetectOptions } from "./types.ts";

/**
 * The agent that started this process, or null. It reads afresh at each call,
 * and never throws or prompts: what it may not read counts as absent.
 *
 * @example
 * ```ts
 * import { detect } from "@sdairs/is-ai-agent";
 * import { assertEquals } from "@std/assert";
 *
 * const agent = detect({ env: { CODEX_THREAD_ID: "t-1" } });
 * assertEquals([agent?.id, agent?.sessionId], ["codex", "t-1"]);
 * ```
 */
export function detect(options?: DetectOptions): Agent | null {
  return describeMatches(options, 1)[0] ?? null;
}

/**
 * Whether an AI coding agent started this process.
 *
 * @example
 * ```ts
 * import { isAiAgent } from "@sdairs/is-ai-agent";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(isAiAgent({ env: { CLAUDECODE: "1" } }), true);
 * assertEquals(isAiAgent({ env: { TERM_PROGRAM: "WarpTerminal" } }), false);
 * ```
 */
export function isAiAgent(options?: DetectOptions): boolean {
  // Not through detect(), so that a bundle of this alone holds no names or session variables.
  return !isPlainlyAlone(options) && matches(options, variableReader(options?.env), 1).length > 0;
}

/**
 * {@linkcode detect} over two look-ups of your own.
 *
 * @example
 * ```ts
 * import { detectWith } from "@sdairs/is-ai-agent";
 * import { assertEquals } from "@std/assert";
 *
 * const agent = detectWith(() => null, (path) => path === "/opt/.devin");
 * assertEquals(agent?.id, "devin");
 * ```
 */
export function detectWith(
  env: (name: string) => string | null | undefined,
  fileExists: (path: string) => boolean,
): Agent | null {
  return detect({ env, fileExists });
}

/**
 * Every agent with a match, once each. The first is {@linkcode detect}'s.
 * Variables cannot tell which agent started which, and a fork also shows its parent.
 *
 * @example
 * ```ts
 * import { detectAll } from "@sdairs/is-ai-agent";
 * import { assertEquals } from "@std/assert";
 *
 * const agents = detectAll({ env: { CODEX_CI: "1", GEMINI_CLI: "1" } });
 * assertEquals(agents.map((agent) => agent.id), ["gemini-cli", "codex"]);
 * ```
 */
export function detectAll(options?: DetectOptions): Agent[] {
  return describeMatches(options).filter((agent, index, all) =>
    all.findIndex(({ id }) => id === agent.id) === index
  );
}
