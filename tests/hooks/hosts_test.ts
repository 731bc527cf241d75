import { assert, assertEquals, assertThrows } from "@std/assert";
import { join } from "node:path";
import { HOSTS } from "../../src/hooks/hosts/table.ts";
import { detectHost } from "../../src/hooks/mod.ts";
import { CAPTURES } from "../support/cases.ts";
import { IN_PROCESS, inProcess, send } from "../support/hooks.ts";

const HOOKS = CAPTURES.filter(({ surface, agent }) =>
  surface === "hook" && agent in HOSTS && !IN_PROCESS.includes(agent)
)
  .map((capture) => ({ ...capture, agent: capture.host ?? capture.agent }));
const hostOf = (env, input) => detectHost({ env: { HOME: "/h", ...env }, input });

Deno.test("detectHost() names the host of every captured hook", () => {
  assert(HOOKS.length > 10);
  for (const { name, agent, env, stdin } of HOOKS) assertEquals(hostOf(env, stdin).id, agent, name);
});

Deno.test("detectHost() names the inner host under any other agent's variables", () => {
  const outers = CAPTURES.filter(({ surface }) => surface === "shell-tool" || surface === "nested");
  for (const { name, agent, env, stdin } of HOOKS) {
    for (const outer of outers) {
      assertEquals(hostOf({ ...outer.env, ...env }, stdin).id, agent, `${name} in ${outer.name}`);
    }
  }
});

Deno.test("detectHost() knows the hosts that have no capture", () => {
  const claude = { CLAUDECODE: "1", CLAUDE_PLUGIN_ROOT: "/p" };
  const cases = [
    ["cursor", claude, { cursor_version: "2.0" }],
    ["cursor", { CURSOR_PLUGIN_ROOT: "/p" }],
    ["grok-build", claude, { hookEventName: "session_start", workspaceRoot: "/w" }],
    ["grok-build", { ...claude, GROK_HOOK_EVENT: "session_start" }],
    ["kimi-code", claude, { client_type: "kimi_code_cli" }],
    ["kimi-code", { KIMI_PLUGIN_ROOT: "/p" }],
    ["codebuddy", { ...claude, CODEBUDDY_PLUGIN_ROOT: "/p" }],
    ["gemini-cli", { QWEN_PROJECT_DIR: "/w" }, { hook_event_name: "BeforeAgent" }],
    ["codex", {}, { transcript_path: "C:\\s\\rollout-1.jsonl" }],
    ["codex", { PLUGIN_DATA: "/d", COPILOT_CLI: "1" }],
    ["qoder", { QODER_SESSION_ID: "s" }],
    ["vscode-copilot", { CLAUDE_PLUGIN_ROOT: "/h/.vscode-insiders/agent-plugins/x" }],
    ["vscode-copilot", { CLAUDE_PLUGIN_ROOT: "C:\\Code\\agentPlugins\\x" }],
    ["claude-code", { CLAUDE_PLUGIN_ROOT: "/h/agent-plugins/.vscode/x" }],
    ["claude-code", { COPILOT_PLUGIN_DATA: "" }, { transcript_path: "/rollout-1/a.jsonl" }],
  ];
  for (const [id, env, input] of cases) {
    assertEquals(hostOf(env, input).id, id, JSON.stringify(env));
  }
});

Deno.test("detectHost() falls back to Claude Code, and the caller's choice beats all", () => {
  assertEquals(hostOf({}), {
    id: "claude-code",
    name: "Claude Code",
    stateDir: join("/h", ".claude"),
    signal: null,
  });
  const forced = detectHost({ env: { HOME: "/h" }, input: { cursor_version: "2" }, host: "droid" });
  assertEquals([forced.id, forced.signal], ["droid", { type: "option" }]);
  assertThrows(() => detectHost({ host: "constructor" }), TypeError, "Valid hosts: claude-code");
});

Deno.test("state goes in the host's own data folder, else its configuration folder", () => {
  const folders = {
    "claude-code": [".claude", "CLAUDE_CONFIG_DIR", "CLAUDE_PLUGIN_DATA"],
    "vscode-copilot": [".claude", "CLAUDE_CONFIG_DIR", "CLAUDE_PLUGIN_DATA"],
    codex: [".codex", "CODEX_HOME", "PLUGIN_DATA"],
    "github-copilot": [".copilot", "COPILOT_HOME", "COPILOT_PLUGIN_DATA"],
    qoder: [".qoder", "QODER_CONFIG_DIR", "QODER_PLUGIN_DATA"],
    cursor: [".cursor"],
    "gemini-cli": [".gemini"],
    "qwen-code": [".qwen"],
    droid: [".factory"],
    "grok-build": [".grok", "GROK_HOME", "GROK_PLUGIN_DATA"],
    "kimi-code": [".kimi-code", "KIMI_CODE_HOME"],
    codebuddy: [".codebuddy", "CODEBUDDY_CONFIG_DIR", "CODEBUDDY_PLUGIN_DATA"],
    goose: [".config/goose"],
    crush: [".config/crush"],
    openhands: [".openhands"],
    augment: [".augment"],
    windsurf: [".codeium/windsurf"],
    cline: [".cline"],
    opencode: [".config/opencode"],
    "kilo-code": [".config/kilo"],
    pi: [".pi/agent", "PI_CODING_AGENT_DIR"],
    kiro: [".kiro"],
    "amazon-q-cli": [".aws/amazonq"],
    antigravity: [".gemini/antigravity"],
    devin: [".config/devin", "CLAUDE_PLUGIN_DATA"],
  };
  assertEquals(Object.keys(folders).sort(), Object.keys(HOSTS).sort());
  const all = Object.values(folders).flatMap((names) => names.slice(1));
  for (const [host, [folder, ...own]] of Object.entries(folders)) {
    const env = Object.fromEntries(all.map((name) => [name, own.includes(name) ? "" : "/other"]));
    const stateDir = () => detectHost({ host, env: { ...env, HOME: "/h" } }).stateDir;
    assertEquals(stateDir(), join("/h", folder));
    for (const name of own) {
      env[name] = `/${name}`;
      assertEquals(stateDir(), `/${name}`);
    }
  }
  const gemini = detectHost({ host: "gemini-cli", env: { GEMINI_CLI_HOME: "/g" } });
  assertEquals(gemini.stateDir, join("/g", ".gemini"));
  assertEquals(
    detectHost({ host: "crush", env: { XDG_CONFIG_HOME: "/x" } }).stateDir,
    join("/x/crush"),
  );
});

Deno.test("each host gets its own shape on each event", async () => {
  const nested = (hookEventName) => ({
    hookSpecificOutput: { hookEventName, additionalContext: "c" },
  });
  const [start, prompt, sub] = ["SessionStart", "UserPromptSubmit", "SubagentStart"].map(nested);
  const flat = { additionalContext: "c" };
  const shapes = {
    "claude-code": [start, prompt, sub],
    codex: [start, prompt, sub],
    "github-copilot": [flat, flat, flat],
    "vscode-copilot": [start, prompt, sub].map((shape) => ({ ...shape, ...flat })),
    "gemini-cli": [start, nested("BeforeAgent")],
    "qwen-code": [start, prompt, sub],
    droid: [start, prompt],
    qoder: [start, prompt, sub],
    codebuddy: [start, prompt],
    cursor: [{ additional_context: "c" }, { continue: true, additional_context: "c" }, {
      additional_context: "c",
    }],
    "kimi-code": [undefined, "c"],
    devin: [start, prompt],
    augment: [start],
    openhands: [undefined, flat],
    antigravity: [{ injectSteps: [{ systemMessage: { systemMessage: "c" } }] }],
    ...inProcess([flat, flat]),
    kiro: ["c", "c"],
    "amazon-q-cli": ["c", "c"],
  };
  for (const host of Object.keys(HOSTS)) {
    const expected = shapes[host] ?? [];
    for (const [index, event] of ["session-start", "prompt", "subagent-start"].entries()) {
      const empty = host === "cursor" || IN_PROCESS.includes(host) ? "{}" : "";
      const shape = expected[index] ?? empty;
      const text = typeof shape === "string" ? shape : JSON.stringify(shape);
      const { stdout, seen } = await send({}, { host, event, decide: () => ({ context: "c" }) });
      assertEquals([stdout, seen[0].deliversContext], [text, text !== empty], `${host} ${event}`);
      for (const nothing of [undefined, null, {}, { context: "" }]) {
        const { stdout } = await send({}, { host, event, decide: () => nothing });
        assertEquals(stdout, empty);
      }
    }
  }
});

Deno.test("a message goes only to the hosts that show one", async () => {
  const showing = ["claude-code", "vscode-copilot", "codebuddy", "codex", "qoder", "droid"]
    .concat("qwen-code", "gemini-cli", "augment");
  for (const host of Object.keys(HOSTS)) {
    const { stdout } = await send({}, { host, event: "prompt", decide: () => ({ message: "m" }) });
    assertEquals(
      stdout.replace("{}", ""),
      showing.includes(host) ? '{"systemMessage":"m"}' : inProcess('{"message":"m"}')[host] ?? "",
      host,
    );
  }
});

Deno.test("a result that would be dropped without a word is refused", async () => {
  const results = [
    ["text", "{ context?, message? }"],
    [{ additionalContext: "c" }, "not additionalContext"],
    [{ context: 1 }, "must be a string"],
  ];
  for (const [result, cause] of results) {
    assert(
      (await send({}, { event: "session-start", decide: () => result })).stderr.includes(cause),
    );
  }
});

Deno.test("each host gets its own shape of context around a tool", async () => {
  const nested = (hookEventName) => ({
    hookSpecificOutput: { hookEventName, additionalContext: "c" },
  });
  const before = nested("PreToolUse");
  const after = nested("PostToolUse");
  const both = (key) => [{ [key]: "c" }, { [key]: "c" }];
  const shapes = {
    "claude-code": [before, after],
    "grok-build": [before, after],
    "vscode-copilot": [before, after],
    codex: [before, after],
    qoder: [before, after],
    codebuddy: [null, after],
    droid: [null, after],
    "qwen-code": [null, after],
    augment: [null, after],
    "gemini-cli": [null, nested("AfterTool")],
    "github-copilot": both("additionalContext"),
    cursor: both("additional_context"),
    cline: both("contextModification"),
    crush: [{ context: "c" }, null],
    ...inProcess([{}, { additionalContext: "c" }]),
  };
  const replyTo = async (hook_event_name, host) => {
    const payload = { hook_event_name, tool_name: "Frob" };
    return JSON.parse(
      (await send(payload, { host, decide: () => ({ context: "c" }) })).stdout || null,
    );
  };
  for (const host of Object.keys(HOSTS)) {
    const replies = [await replyTo("PreToolUse", host), await replyTo("PostToolUse", host)];
    assertEquals(replies, shapes[host] ?? [null, null], host);
  }
  assertEquals(await replyTo("PostToolUseFailure", "claude-code"), nested("PostToolUseFailure"));
});

Deno.test("an event is read whatever its host calls it, or leaves out", async () => {
  const eventOf = async (payload) => (await send(payload)).seen[0]?.event ?? "other";
  const events = {
    "session-start": ["SessionStart", "sessionStart", "session_start"],
    prompt: ["UserPromptSubmit", "beforeSubmitPrompt", "BeforeAgent", "user_prompt_submit"],
    "subagent-start": ["SubagentStart", "subagentStart", "subagent_start"],
    "before-tool": ["PreToolUse", "BeforeTool", "pre_tool_use", "beforeShellExecution"],
    other: ["Notification", "constructor"],
  };
  for (const [event, names] of Object.entries(events)) {
    for (const name of names) {
      assertEquals(await eventOf({ hook_event_name: name, source: "x", tool_name: "Frob" }), event);
      assertEquals(await eventOf({ hookEventName: name, toolName: "Frob" }), event);
    }
  }
  const unnamed = [{ source: "new" }, { agentName: "a" }, { prompt: "" }, { reason: "exit" }];
  assertEquals(await Promise.all(unnamed.map(eventOf)), [
    "session-start",
    "subagent-start",
    "prompt",
    "session-end",
  ]);
});
