import { assert, assertEquals } from "@std/assert";
import { stop, transform } from "esbuild";
import { readFileSync } from "node:fs";
import { fromRoot } from "../../scripts/support/project.ts";
import { join } from "node:path";
import { AGENT_ENV_VARS, classify, detect, detectAll, detectWith, isAiAgent } from "../../mod.ts";
import {
  anyEnv,
  anyText,
  CASES,
  checkProperty,
  optionsFor,
  TRACE_ID,
  TRACEPARENT,
} from "../support/cases.ts";
import { exec, testOnRuntimes, writeFile } from "../support/processes.ts";
import fc from "fast-check";

const idOf = (env) => detect({ env })?.id ?? null;
const idsOf = (env) => detectAll({ env }).map(({ id }) => id);

for (const { name, expect, ...given } of CASES) {
  Deno.test(`detect() answers the case: ${name}`, () => {
    const agent = detect(optionsFor(given));
    const actual = {
      id: agent?.id ?? null,
      signal: agent?.signal.name ?? agent?.signal.path,
      sessionId: agent?.sessionId,
      traceId: agent?.traceId,
      type: classify(optionsFor(given))?.type ?? null,
    };
    assert((expect.oneOf ?? [expect.id]).includes(actual.id), `got ${actual.id}`);
    for (const key of Object.keys(actual).filter((key) => key in expect)) {
      assertEquals(actual[key], expect[key], key);
    }
  });
}

Deno.test("detect() takes no credential, setting or terminal brand for an agent", () => {
  const names = `COPILOT_GITHUB_TOKEN COPILOT_MODEL COPILOT_ALLOW_ALL REPL_ID REPLIT_MODE GROK_AGENT
    DSH_SESSION_ID DSH_PTY_SESSION_ID DSH_HOME DSH_PROFILE DSH_PROFILE_DIR DEEPSEEK_API_KEY
    JUNIE_DATA MATTERHORN_SESSION_ID KILO_RUN_ID HERMES_SESSION_THREAD_ID QWEN_CODE_NO_RELAUNCH
    CODEX_VERSION CODEX_PERMISSION_PROFILE CODEX_HOME AGENT_SESSION_ID GOOSE_PROVIDER AIDER_API_KEY
    CLAUDE_CODE_SSE_PORT CLAUDE_PROJECT_DIR PLUGIN_DATA GEMINI_CLI_SESSION_ID OPENCODE_SESSION_ID
    TERM_PROGRAM TRACEPARENT CI`.split(/\s+/);
  for (const value of ["1", "true", "agent", "codex"]) {
    for (const name of names) assertEquals(idOf({ [name]: value }), null, name);
    assertEquals(idOf(Object.fromEntries(names.map((name) => [name, value]))), null);
  }
});

Deno.test("detect() returns plain data with every value as it was", () => {
  assertEquals(detect({ env: { CODEX_THREAD_ID: " t\n", TRACEPARENT } }), {
    id: "codex",
    name: "OpenAI Codex",
    signal: { type: "env", name: "CODEX_THREAD_ID", value: " t\n" },
    sessionId: " t\n",
    traceId: TRACE_ID,
    traceparent: TRACEPARENT,
  });
});

Deno.test("detect() reads names with versions, suffixes and any case", () => {
  const names = {
    "goose@1.2.3": "goose",
    "claude-code_2-1-201_agent": "claude-code",
    " Claude_Code ": "claude-code",
    "github_copilot_app_agent": "github-copilot",
    "gitlab-lsp_7.17.0__duo-cli": "gitlab-duo",
    "cursor_agent": "cursor",
    "pi-bot": "unknown",
    "@codex": "unknown",
    "_codex": "unknown",
    "__proto__": "unknown",
  };
  for (const [AI_AGENT, id] of Object.entries(names)) {
    assertEquals(idOf({ AI_AGENT }), id, AI_AGENT);
  }
});

Deno.test("detect() gives a trace id only for valid trace context", () => {
  const traceIdOf = (value) => detect({ env: { CRUSH: "1", TRACEPARENT: value } }).traceId;
  const span = "00f067aa0ba902b7";
  assertEquals(traceIdOf(`01-${TRACE_ID}-${span}-01-extra`), TRACE_ID);
  const invalid = [
    `00-${TRACE_ID}-${span}-01-extra`,
    `ff-${TRACE_ID}-${span}-01`,
    `00-${"0".repeat(32)}-${span}-01`,
    `00-${TRACE_ID}-${"0".repeat(16)}-01`,
    `01-${TRACE_ID}-${span}-012`,
    TRACEPARENT.toUpperCase(),
    `${TRACEPARENT}\n`,
    ` ${TRACEPARENT}`,
  ];
  for (const value of invalid) assertEquals(traceIdOf(value), null, value);
});

Deno.test("ignoreOverride shows the agent that IS_AI_AGENT hides", () => {
  const env = { IS_AI_AGENT: " Off ", CRUSH: "1" };
  assertEquals(isAiAgent({ env }), false);
  assertEquals(detect({ env, ignoreOverride: true }).id, "crush");
  assertEquals(isAiAgent({ env: { IS_AI_AGENT: "0" }, ignoreOverride: true }), false);
});

Deno.test("detect() reads afresh, and reads nothing live when env is given", () => {
  assertEquals(detect(), null);
  Deno.env.set("CRUSH", "1");
  try {
    assertEquals(detect().id, "crush");
    assertEquals(detect({ env: {} }), null);
  } finally {
    Deno.env.delete("CRUSH");
  }
});

Deno.test("detect() copes with huge values", () => {
  assertEquals(idOf({ AI_AGENT: "_".repeat(100_000) }), "unknown");
  assertEquals(idOf({ AI_AGENT: `pi${"_".repeat(100_000)}` }), "pi");
  assertEquals(idOf({ AGENT: `${" ".repeat(100_000)}amp` }), "amp");
  assertEquals(detect({ env: { CRUSH: "x".repeat(100_000) } }).signal.value.length, 100_000);
});

Deno.test("detect() takes a value that is no string, or a look-up that throws, as unset", () => {
  for (const value of [1, true, null, {}, ["1"], Symbol("1"), () => "1"]) {
    assertEquals(idOf({ AI_AGENT: value, CLAUDECODE: value, IS_AI_AGENT: value }), null);
  }
  assertEquals(idOf(JSON.parse('{"__proto__":{"CRUSH":"1"}}')), null);
  const fail = () => {
    throw new Error("denied");
  };
  assertEquals(detectWith(fail, fail), null);
});

Deno.test("detectAll() lists each agent once, and a fork shows its parent", () => {
  assertEquals(idsOf({ AGENT: "1", KILO: "1", OPENCODE: "1", OPENCODE_PID: "2" }), [
    "kilo-code",
    "opencode",
  ]);
  assertEquals(idsOf({ AI_AGENT: "pi", CLAUDECODE: "1", PI_SESSION_ID: "s" }), [
    "pi",
    "claude-code",
  ]);
  assertEquals(idsOf({ AI_AGENT: "cowork", CLAUDECODE: "1", CLAUDE_CODE_IS_COWORK: "1" }), [
    "cowork",
  ]);
  assertEquals(idsOf({ AI_AGENT: "my-bot", AGENT: "1" }), ["unknown"]);
  assertEquals(idsOf({ IS_AI_AGENT: "0", CRUSH: "1" }), []);
});

Deno.test("every function agrees with detect(), and none throws", () => {
  checkProperty(anyEnv, fc.boolean(), (env, hasFile) => {
    const options = { env, fileExists: () => hasFile };
    const agent = detect(options);
    assertEquals(isAiAgent(options), agent !== null);
    assertEquals(detectAll(options)[0] ?? null, agent);
    assertEquals(detectWith((name) => env[name] ?? null, options.fileExists), agent);
    assertEquals(classify(options)?.type === "agent", agent !== null);
  });
});

Deno.test("unrelated variables change nothing", () => {
  const unrelated = fc.dictionary(
    anyText.filter((name) => !AGENT_ENV_VARS.includes(name)),
    anyText,
  );
  checkProperty(anyEnv, unrelated, (env, others) => {
    assertEquals(detectAll({ env: { ...others, ...env } }), detectAll({ env }));
  });
});

Deno.test("nothing outside AGENT_ENV_VARS is ever read", () => {
  checkProperty(anyEnv, (given) => {
    const asked = [];
    const env = (name) => (asked.push(name), given[name]);
    detectAll({ env });
    classify({ env });
    assertEquals(asked.filter((name) => !AGENT_ENV_VARS.includes(name)), []);
  });
});

testOnRuntimes(
  "the live file check finds a file or a folder, and nothing else",
  async (runtime, dir) => {
    const paths = [writeFile(dir, ".empty", ""), dir, join(dir, "missing")];
    // The package does not export it, so each runtime gets a copy without types.
    const source = readFileSync(fromRoot("src/system/runtime/globals.ts"), "utf8");
    const code = `${(await transform(source, { loader: "ts" }).finally(stop)).code}
    console.log(${
      JSON.stringify(paths)
    }.map((path) => { try { return fileExists(path); } catch { return false; } }).join());`;
    assertEquals(
      (await exec([...runtime.argv, writeFile(dir, "main.mjs", code)])).stdout,
      "true,true,false\n",
    );
  },
);

testOnRuntimes(
  "live detection sees a variable that is set after the import",
  async (runtime, dir) => {
    const code = `import { isAiAgent } from "${runtime.url("mod")}";
    const before = isAiAgent();
    process.env.CRUSH = "1";
    console.log([before, isAiAgent()].join());`;
    assertEquals(
      (await exec([...runtime.argv, writeFile(dir, "main.mjs", code)])).stdout,
      "false,true\n",
    );
  },
);
