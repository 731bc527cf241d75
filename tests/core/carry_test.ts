import { assert, assertEquals } from "@std/assert";
import { agentEnv, agentHeaders, detect, detectAll, withoutAgentEnv } from "../../mod.ts";
import { anyEnv, anyText, CASES, checkProperty, TRACEPARENT } from "../support/cases.ts";

const identity = (agent) => agent && [agent.id, agent.sessionId, agent.traceId];

Deno.test("detecting from agentEnv() gives the same id, session id and trace id", () => {
  checkProperty(anyEnv, (env) => {
    const agent = detect({ env });
    assertEquals(identity(detect({ env: agentEnv(agent) })), identity(agent));
  });
});

Deno.test("agentEnv() carries nothing but the identity", () => {
  const env = { CLAUDE_CODE_SESSION_ID: "s", CLAUDE_CODE_MESSAGING_TOKEN: "secret", TRACEPARENT };
  assertEquals(agentEnv(detect({ env })), {
    AI_AGENT: "claude-code",
    CLAUDE_CODE_SESSION_ID: "s",
    TRACEPARENT,
  });
  assertEquals(agentEnv(null), {});
});

Deno.test("withoutAgentEnv() leaves no agent, and keeps HOME, PAGER and the rest", () => {
  const check = (env) => {
    const given = Object.freeze({ ...env, MY_SETTING: "x" });
    const clean = withoutAgentEnv(given);
    assertEquals(detectAll({ env: clean, ignoreOverride: true }), []);
    for (const name of ["HOME", "PAGER", "MY_SETTING"]) assertEquals(clean[name], given[name]);
  };
  checkProperty(anyEnv, check);
  for (const { env } of CASES) check(env);
});

Deno.test("withoutAgentEnv() drops a shared variable only when it matched", () => {
  const unmatched = {
    PS1: "$ ",
    AGENT: "build-01",
    AWS_EXECUTION_ENV: "AWS_Lambda",
    USER: "swebot",
  };
  assertEquals(withoutAgentEnv({ ...unmatched, CLAUDECODE: "1" }), unmatched);
  const matched = { PS1: "###PS1JSON###", AGENT: "amp", AWS_EXECUTION_ENV: "AmazonQ-For-CLI" };
  assertEquals(withoutAgentEnv(matched), {});
});

Deno.test("withoutAgentEnv() keeps a switch that is off, and drops what is no string", () => {
  assertEquals(withoutAgentEnv({ IS_AI_AGENT: "0", A: undefined, B: 1 }), { IS_AI_AGENT: "0" });
  assertEquals(Object.keys(withoutAgentEnv(JSON.parse('{"__proto__":"x"}'))), ["__proto__"]);
});

Deno.test("new Headers() accepts agentHeaders() unchanged, for any input", () => {
  checkProperty(anyEnv, anyText, (env, sessionId) => {
    const agent = detect({ env });
    for (const headers of [agentHeaders(agent), agentHeaders(agent && { ...agent, sessionId })]) {
      assertEquals(Object.fromEntries(new Headers(headers)), headers);
      assertEquals(headers["x-ai-agent"], agent?.id);
      assert(!headers.traceparent || agent.traceId);
    }
  });
});

Deno.test("agentHeaders() encodes the session id, and leaves out a long one or a bad trace", () => {
  const headersFor = (env) => agentHeaders(detect({ env }));
  assertEquals(headersFor({ PI_SESSION_ID: "é\r\nx: y", TRACEPARENT }), {
    "x-ai-agent": "pi",
    "x-ai-agent-session": "%C3%A9%0D%0Ax%3A%20y",
    traceparent: TRACEPARENT,
  });
  assertEquals(headersFor({ PI_SESSION_ID: "x".repeat(256) })["x-ai-agent-session"].length, 256);
  assertEquals(headersFor({ PI_SESSION_ID: "x".repeat(257), TRACEPARENT: "00-abc-01" }), {
    "x-ai-agent": "pi",
  });
});

Deno.test("withoutAgentEnv() drops a variable that only renames an agent", () => {
  assertEquals(withoutAgentEnv({ CLAUDECODE: "1", CLAUDE_CODE_IS_COWORK: "1", CI: "1" }), {
    CI: "1",
  });
});
