// Passes an agent's identity on to a container or a server, or removes it from an environment.

import { variableKey, variableReader } from "../system/runtime/globals.ts";
import { CATALOGUE } from "./catalogue.ts";
import {
  agentNamed,
  claimsAgent,
  entryFor,
  holds,
  isFalse,
  OVERRIDE,
  traceIdOf,
} from "./engine.ts";
import type { Agent } from "./types.ts";

const MAX_HEADER_LENGTH = 256;

/**
 * Variables that carry the agent into a container or over SSH. Detecting from
 * them gives the same id, session id and trace id.
 *
 * @example
 * ```ts
 * import { agentEnv, detect } from "@sdairs/is-ai-agent";
 * import { assertEquals } from "@std/assert";
 *
 * const agent = detect({ env: { CODEX_THREAD_ID: "t-1" } });
 * assertEquals(agentEnv(agent), { AI_AGENT: "codex", CODEX_THREAD_ID: "t-1" });
 * ```
 */
export function agentEnv(agent: Omit<Agent, "signal"> | null): Record<string, string> {
  if (!agent) return {};
  const env: Record<string, string> = { AI_AGENT: agent.id };
  const sessionVariable = entryFor(agent.id)?.sessionVariables?.[0];
  if (sessionVariable && agent.sessionId) env[sessionVariable] = agent.sessionId;
  if (agent.traceparent) env.TRACEPARENT = agent.traceparent;
  return env;
}

function percentEncode(text: string): string {
  // encodeURIComponent throws on half a surrogate pair.
  return encodeURIComponent(text.replace(/[\ud800-\udfff]/gu, "\ufffd"));
}

/**
 * HTTP headers that carry the agent: `x-ai-agent`, `x-ai-agent-session`
 * (percent-encoded) and a valid `traceparent`. A value that would be longer
 * than 256 characters is left out.
 *
 * @example
 * ```ts
 * import { agentHeaders, detect } from "@sdairs/is-ai-agent";
 * import { assertEquals } from "@std/assert";
 *
 * const agent = detect({ env: { PI_SESSION_ID: "a b" } });
 * assertEquals(agentHeaders(agent), { "x-ai-agent": "pi", "x-ai-agent-session": "a%20b" });
 * ```
 */
export function agentHeaders(agent: Omit<Agent, "signal"> | null): Record<string, string> {
  if (!agent) return {};
  const headers: Record<string, string> = {};
  function add(name: string, value: string): void {
    if (value.length <= MAX_HEADER_LENGTH && /^[!-~]+$/.test(value)) headers[name] = value;
  }
  add("x-ai-agent", percentEncode(agent.id));
  if (agent.sessionId) add("x-ai-agent-session", percentEncode(agent.sessionId));
  if (agent.traceparent && traceIdOf(agent.traceparent)) add("traceparent", agent.traceparent);
  return headers;
}

/**
 * A copy of `env` that shows no agent, for the child processes of your tests.
 * Variables that other programs use too, such as `PS1` and `AGENT`, stay unless
 * they matched. `HOME` and `PAGER` always stay. The agent also stays in the
 * process tree, where `detectCaller()` finds it: `IS_AI_AGENT=0` hides that too.
 *
 * @example
 * ```ts
 * import { withoutAgentEnv } from "@sdairs/is-ai-agent";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(withoutAgentEnv({ CLAUDECODE: "1", AGENT: "build-01" }), { AGENT: "build-01" });
 * ```
 */
export function withoutAgentEnv(
  env: Readonly<Record<string, string | undefined>>,
): Record<string, string> {
  const read = variableReader(env);
  const dropped = new Set(["AI_AGENT"]);
  if (agentNamed(read("AGENT")) || claimsAgent("AGENT", read)) dropped.add("AGENT");
  if (!isFalse(read(OVERRIDE))) dropped.add(OVERRIDE);
  for (const { markers = [], sessionVariables = [] } of CATALOGUE) {
    for (const marker of markers) {
      if (!marker.shared || holds(marker, read)) dropped.add(marker.variable);
    }
    for (const name of sessionVariables) dropped.add(name);
  }
  return Object.fromEntries(
    Object.entries(env).filter((pair): pair is [string, string] =>
      typeof pair[1] === "string" && !dropped.has(variableKey(pair[0]))
    ),
  );
}
