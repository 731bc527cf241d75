// Asking, rewriting, refusing a prompt, the later events, answerHook() and pluginFiles().

import { assert, assertEquals, assertMatch, assertThrows } from "@std/assert";
import { join } from "node:path";
import { HOSTS } from "../../src/hooks/hosts/table.ts";
import { answerHook, hookManifest, pluginFiles } from "../../src/hooks/mod.ts";
import { inProcess, send } from "../support/hooks.ts";
import { exec, IS_WINDOWS, testInFolder, writeFile } from "../support/processes.ts";

const CALL = {
  hook_event_name: "PreToolUse",
  tool_name: "Bash",
  tool_input: { command: "npm i", timeout: 5 },
};
const PROMPT = { hook_event_name: "UserPromptSubmit", prompt: "my key" };
const OWN_CALLS = {
  "gemini-cli": { ...CALL, hook_event_name: "BeforeTool" },
  cursor: { ...CALL, hook_event_name: "preToolUse" },
  crush: { ...CALL, event: "PreToolUse" },
  antigravity: { conversationId: "c", toolCall: { name: "run_command", args: CALL.tool_input } },
};
const answer = (host, result, input = OWN_CALLS[host] ?? CALL, more) =>
  send(input, { host, attended: true, decide: () => result, ...more });
const nested = (fields, hookEventName = "PreToolUse") => ({
  hookSpecificOutput: { hookEventName, ...fields },
});

Deno.test("a host that can ask or rewrite is told in its own form, and every other one denies", async () => {
  const question = { permissionDecision: "ask", permissionDecisionReason: "why" };
  const input = { command: "pnpm i", timeout: 5 };
  const likeClaude = { ask: nested(question), rewrite: nested({ updatedInput: input }) };
  const forms = {
    "claude-code": likeClaude,
    "vscode-copilot": likeClaude,
    qoder: likeClaude,
    "github-copilot": { ask: question, rewrite: { modifiedArgs: input } },
    "gemini-cli": {
      ask: { decision: "ask", reason: "why", systemMessage: "why" },
      rewrite: nested({ tool_input: input }, "BeforeTool"),
    },
    cursor: { rewrite: { updated_input: input } },
    crush: { rewrite: { updated_input: input } },
    ...inProcess({ rewrite: { input } }),
    pi: { ask: { ask: "why" }, rewrite: { input } },
    "qwen-code": { ask: likeClaude.ask },
    "grok-build": { rewrite: likeClaude.rewrite },
    droid: { rewrite: likeClaude.rewrite },
    augment: { rewrite: likeClaude.rewrite },
    devin: { rewrite: likeClaude.rewrite },
    antigravity: {
      ask: { decision: "force_ask", reason: "why" },
      rewrite: { decision: "ask", overwrite: input },
    },
  };
  const results = {
    ask: [
      "why",
      "This call needs the user's approval: why\nThis host cannot ask for it, so a second try is denied too. Ask the user to run it or make the change themselves.",
    ],
    rewrite: ["pnpm i", "Do not run this command. Run this command instead:\npnpm i"],
  };
  for (const host of Object.keys(HOSTS)) {
    for (const [key, [value, deny]] of Object.entries(results)) {
      const { result, stdout, status, stderr, seen: [{ canAsk, canRewrite }] } = await answer(
        host,
        { [key]: value },
      );
      const form = forms[host]?.[key];
      assertEquals([result, key === "ask" ? canAsk : canRewrite], [{ [key]: value }, !!form], host);
      const denial = await answer(host, { deny });
      if (form) assertEquals(JSON.parse(stdout), form, host);
      else {assertEquals(
          [stdout, status, stderr],
          [denial.stdout, denial.status, denial.stderr],
          host,
        );}
    }
  }
});

Deno.test("deny beats both, and no mistake beside a question or a new command lets the call pass", async () => {
  const decision = async (...args) =>
    JSON.parse((await answer(...args)).stdout).hookSpecificOutput.permissionDecision;
  assertEquals((await answer("claude-code", { deny: "no", ask: "why", rewrite: "ls" })).result, {
    deny: "no",
  });
  assertEquals(await decision("claude-code", { ask: "why", rewrite: "ls" }), "ask");
  assertEquals(await decision("claude-code", { ask: "", typo: 1 }), "deny");
  assertEquals(
    await decision("claude-code", { ask: "", typo: 1 }, CALL, { onError: "allow" }),
    "ask",
  );
  for (const bad of [{ ask: true }, { rewrite: " " }, { rewrite: ["ls"] }]) {
    assertEquals(await decision("claude-code", bad), "deny");
  }
  const read = { ...CALL, tool_name: "Read", tool_input: { file_path: "/a" } };
  assertEquals(await decision("claude-code", { rewrite: "ls" }, read), "deny");
  assertMatch(
    (await answer("claude-code", { rewrite: "ls" }, read)).stderr,
    /rewrite is for a shell tool/,
  );
  assertEquals(
    await decision("claude-code", { rewrite: "ls" }, {
      ...CALL,
      tool_input: { command: ["npm", "i"] },
    }),
    "deny",
  );
  assertMatch(
    (await answer("cursor", { rewrite: "ls" }, {
      hook_event_name: "beforeShellExecution",
      command: "x",
    })).stdout,
    /"deny"/,
  );
  assertMatch(
    (await answer("codex", { ask: "why", rewrite: "ls" })).stdout,
    /Ask the user.*If they agree.*ls/,
  );
  assertEquals((await answer("codex", { rewrite: "npm i" })).stdout, "");
});

Deno.test("a prompt is refused in each host's form, and a host that cannot says so", async () => {
  const refusal = (host, input = PROMPT) =>
    answer(host, { deny: "secret", context: "more" }, input);
  assertEquals((await refusal("claude-code")).stdout, '{"decision":"block","reason":"secret"}');
  assertEquals((await refusal("gemini-cli")).stdout, '{"decision":"deny","reason":"secret"}');
  assertEquals((await refusal("cursor")).stdout, '{"continue":false,"user_message":"secret"}');
  assertEquals((await refusal("droid")).stdout, '{"continue":false,"stopReason":"secret"}');
  assertEquals((await refusal("windsurf")).status, 2);
  const { stderr, status, seen } = await refusal("amazon-q-cli");
  assertEquals([status, seen[0].canDeny], [0, false]);
  assertMatch(stderr, /cannot take a hook's deny of a prompt/);
});

Deno.test("a subagent's stop never reaches stop, and compaction is told", async () => {
  const stops = [
    [{ hook_event_name: "SubagentStop" }],
    [{ hook_event_name: "SubagentStop" }, { event: "stop" }],
    [{ hook_event_name: "Stop", agent_id: "a" }],
    [{ hook_event_name: "subagentStop", cursor_version: "1" }],
    [{ sessionId: "s", timestamp: 1, agentName: "a", stopReason: "end_turn" }],
  ];
  // Copilot sends these just before its SubagentStop, for the same end.
  for (
    const input of [{ hook_event_name: "Stop", agent_id: "a" }, {
      stopReason: "end_turn",
      agentId: "a",
    }]
  ) {
    assertEquals((await send(input, { host: "github-copilot" })).seen, []);
  }
  for (const [input, options] of stops) {
    assertEquals((await send(input, options)).seen[0].event, "subagent-stop");
  }
  assertEquals(
    (await answer("codex", { resume: "go" }, stops[0][0])).stdout,
    '{"decision":"block","reason":"go"}',
  );
  for (const hook_event_name of ["PreCompact", " PreCompact ", "PreCompress", "preCompact"]) {
    assertEquals((await send({ hook_event_name })).seen[0].event, "before-compact");
  }
  const compacted = async (source) =>
    (await send({ hook_event_name: "SessionStart", source })).seen[0].compacted;
  assertEquals([await compacted("compact"), await compacted("resume")], [true, false]);
});

testInFolder(
  "answerHook() needs no permission, keeps state in memory, and names a failure",
  async (dir) => {
    const guard = {
      beforeTool({ state, tool }) {
        state.setMode("on");
        return { deny: `${state.readMode()} ${tool.path}` };
      },
    };
    const input = JSON.stringify({ ...CALL, tool_name: "Read", tool_input: { file_path: "~/a" } });
    const { result } = await answerHook({ plugin: "p" }, guard, { input, env: { HOME: dir } });
    assertEquals([result, [...Deno.readDirSync(dir)]], [{ deny: `on ${join(dir, "a")}` }, []]);
    const closed = { plugin: "p", timeoutMs: 10 };
    const busy = {
      beforeTool() {
        for (;;);
      },
    };
    assertMatch((await answerHook(closed, busy, { input })).result.deny, /within 10 ms/);
    assertMatch(
      (await answerHook(closed, { beforeTool: () => new Promise(() => {}) }, { input })).result
        .deny,
      /within 10 ms/,
    );
    assertMatch((await answerHook(closed, guard, { input: "{" })).result.deny, /not valid JSON/);
    assertMatch((await answerHook({ plugin: "a/b" }, guard, { input })).stderr, /plugin/);
    const code = `import { answerHook } from "${import.meta.resolve("../../src/hooks/mod.ts")}";
    const { result } = await answerHook({ plugin: "p" }, { beforeTool: ({ host, tool }) => ({ deny: host.id + tool.path }) }, { input: ${input} });
    console.log(result.deny);`;
    const { stdout } = await exec([Deno.execPath(), "run", writeFile(dir, "main.js", code)], {
      env: { CURSOR_VERSION: "1" },
    });
    assertEquals(stdout, "claude-code/home/user/a\n");
  },
  { ignore: IS_WINDOWS },
);

Deno.test("hookManifest() passes on matcher, commandWindows and statusMessage", () => {
  const more = { commandWindows: "w", statusMessage: "s" };
  const hooks = [{ type: "command", command: "c", ...more }];
  assertEquals(
    hookManifest({
      host: "codex",
      command: "c",
      events: ["beforeTool", "stop"],
      matcher: "Bash",
      onError: "allow",
      ...more,
    }),
    {
      PreToolUse: [{ matcher: "Bash", hooks }],
      Stop: [{ hooks }],
    },
  );
  assertEquals(
    hookManifest({ host: "cursor", command: "c", events: ["sessionStart"], matcher: "m" }),
    { sessionStart: [{ matcher: "m", command: "c" }] },
  );
  assertThrows(
    () => hookManifest({ host: "codex", command: "c", events: [], matcher: /a/ }),
    TypeError,
    "matcher",
  );
});

testInFolder(
  "pluginFiles() keeps a script's path one word, and refuses what no host would take",
  async (dir) => {
    const options = {
      name: "my-guard",
      version: "1.0.0",
      script: './a b/it\'s "$HOME" `x`.mjs',
      events: ["beforeTool"],
    };
    const files = pluginFiles(options);
    const root = join(dir, "o'brien x");
    writeFile(root, options.script, 'console.log("ran")');
    for (
      const [path, event] of [["hooks/hooks.json", "PreToolUse"], [
        "gemini/hooks/hooks.json",
        "BeforeTool",
      ]]
    ) {
      const { command } = JSON.parse(files[path]).hooks[event][0].hooks[0];
      const env = { CLAUDE_PLUGIN_ROOT: root, extensionPath: root };
      assertEquals((await exec(["sh", "-c", command], { env })).stdout, "ran\n");
    }
    assert(Object.values(files).every((text) => JSON.parse(text)));
    const mistakes = {
      name: ["My Guard", "../a", undefined],
      version: ["one"],
      script: ["", "../a.mjs", "a/../../b"],
      events: [[], ["beforeTol"]],
      matcher: ["x"],
    };
    for (const [key, values] of Object.entries(mistakes)) {
      for (const value of values) {
        assertThrows(
          () => pluginFiles({ ...options, [key]: value }),
          TypeError,
          key.replace(/s$/, ""),
        );
      }
    }
  },
  { ignore: IS_WINDOWS },
);
