// The questions that users ask.

import { variableReader } from "../system/runtime/globals.ts";
import { mcpClients, places } from "./catalogue.ts";
import { describeAgent, displayName, envSignal, fitsPattern, holds, matches } from "./engine.ts";
import type { Agent, DetectOptions, Environment, McpClient } from "./types.ts";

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
  const read = variableReader(options?.env);
  const match = matches(options, read, true)[0];
  return match ? describeAgent(match, read) : null;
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
  return matches(options, variableReader(options?.env), true).length > 0;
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
  const read = variableReader(options?.env);
  return matches(options, read).map((match) => describeAgent(match, read)).filter((
    agent,
    index,
    all,
  ) => all.findIndex(({ id }) => id === agent.id) === index);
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
  const place = places().find((place) => holds(place, read));
  if (!place) return null;
  const { type, id, variable } = place;
  return { type, id, name: displayName(id), signal: envSignal(variable, read) };
}

/**
 * A client's name without what differs between its spellings: case, the kind of separator, and the
 * ending that a proxy adds. Each separator stays, so `Visual Studio Code - *` needs all three.
 */
function clientWords(name: string): string {
  const [own = ""] = name.slice(0, 256).toLowerCase().split(" (via ");
  return own.trim().replace(/[\s_.]/g, "-");
}

/**
 * The coding agent that an MCP client's `clientInfo` names. It is null
 * for any other client, and for anything that is no `clientInfo`. It reads
 * nothing else, and never throws.
 *
 * @example
 * ```ts
 * import { detectMcpClient } from "@sdairs/is-ai-agent";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(detectMcpClient({ name: "codex-mcp-client", version: "0.177.3" }), {
 *   id: "codex",
 *   name: "OpenAI Codex",
 *   version: "0.177.3",
 * });
 * assertEquals(detectMcpClient({ name: "Postman-Client", version: "1.0" }), null);
 * ```
 */
export function detectMcpClient(clientInfo?: unknown): McpClient | null {
  try {
    const { name, version } = clientInfo as { name?: unknown; version?: unknown };
    const words = typeof name === "string" && clientWords(name);
    const client = words && mcpClients().find((each) => fitsPattern(words, clientWords(each.name)));
    if (!client) return null;
    const isOwnVersion = typeof version === "string" && !!version.trim() && !client.hasOtherVersion;
    return { id: client.id, name: displayName(client.id), version: isOwnVersion ? version : null };
  } catch {
    return null;
  }
}
