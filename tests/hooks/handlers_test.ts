import { assertEquals, assertMatch } from "@std/assert";
import { HOSTS } from "../../src/hooks/hosts/table.ts";
import { hook, inProcess } from "../support/hooks.ts";
import { exec, NODE, testInFolder, testOnRuntimes } from "../support/processes.ts";

const CALL = {
  hook_event_name: "PreToolUse",
  tool_name: "Bash",
  tool_input: { command: "rm -rf /" },
};
const COPILOT_CALL = {
  sessionId: "s",
  timestamp: 1,
  toolName: "bash",
  toolArgs: { command: "ls" },
};
const REASON = 'no "}\n\u2028é';
const send = (argv, payload, env) =>
  exec(argv, { env, input: typeof payload === "string" ? payload : JSON.stringify(payload) });
const reasonOf = ({ stdout }) =>
  (JSON.parse(stdout).hookSpecificOutput ?? JSON.parse(stdout)).permissionDecisionReason;

testInFolder(
  "each host gets its own denial and resumption, or hears that it cannot",
  async (dir) => {
    const permission = { permissionDecision: "deny", permissionDecisionReason: REASON };
    const nested = { hookSpecificOutput: { hookEventName: "PreToolUse", ...permission } };
    const [deny, block] = ["deny", "block"].map((decision) => ({ decision, reason: REASON }));
    const shapes = {
      "claude-code": [nested, block],
      codex: [nested, block],
      "qwen-code": [nested, block],
      droid: [nested, block],
      "github-copilot": [permission, block],
      "gemini-cli": [deny, deny],
      "grok-build": [deny, block],
      "vscode-copilot": [nested, { hookSpecificOutput: { hookEventName: "Stop", ...block } }],
      cursor: [{ permission: "deny", agent_message: REASON, user_message: REASON }, {
        followup_message: REASON,
      }],
      "kimi-code": [nested, { hookSpecificOutput: { hookEventName: "Stop", ...permission } }],
      codebuddy: [nested, null],
      qoder: [nested, block],
      goose: [block, block],
      crush: [deny, null],
      openhands: [deny, { ...deny, additionalContext: REASON }],
      augment: [nested, { hookSpecificOutput: { hookEventName: "Stop", ...block } }],
      cline: [{ cancel: true, errorMessage: REASON }, null],
      antigravity: [deny, { decision: "continue", reason: REASON }],
      devin: [{ ...nested, ...block }, block],
      ...inProcess([{ deny: REASON }, { resume: REASON }]),
      windsurf: ["status", null],
      kiro: ["status", null],
      "amazon-q-cli": ["status", null],
    };
    assertEquals(Object.keys(shapes).sort(), Object.keys(HOSTS).sort());
    const handlers = `{
    beforeTool: ({ canDeny }) => ({ deny: canDeny ? ${JSON.stringify(REASON)} : "in vain" }),
    stop: ({ canResume }) => ({ resume: canResume ? ${JSON.stringify(REASON)} : "in vain" }),
  }`;
    for (const [host, expected] of Object.entries(shapes)) {
      const argv = hook(NODE, dir, handlers, `host: "${host}"`);
      for (const [index, payload] of [CALL, { hook_event_name: "Stop" }].entries()) {
        const { code, stdout, stderr } = await send(argv, payload);
        if (expected[index] === "status") {
          assertEquals([code, stdout, stderr], [2, "", `${REASON}\n`], host);
          continue;
        }
        assertEquals([code, JSON.parse(stdout || "null")], [0, expected[index]], host);
        assertMatch(
          stderr,
          expected[index] ? /^$/ : /cannot take a hook's (deny|resume).*in vain\n$/,
        );
      }
    }
  },
);

testOnRuntimes("not denying prints no approval, and logs go to stderr", async (runtime, dir) => {
  const argv = hook(
    runtime,
    dir,
    `{ beforeTool({ tool }) {
    console.log("one"); console.table([2]); process.stdout.write("three");
    if (tool.command !== "ls") return { deny: "", context: "c", message: "m" };
  } }`,
  );
  const denied = await send(argv, CALL);
  assertEquals(JSON.parse(denied.stdout), {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      additionalContext: "c",
      permissionDecision: "deny",
      permissionDecisionReason: "A hook denied this call.",
    },
    systemMessage: "m",
  });
  assertMatch(denied.stderr, /one[^]*2[^]*three/);
  const harmless = { ...CALL, tool_input: { command: "ls" } };
  assertEquals((await send(argv, harmless)).stdout, "");
  // Gemini CLI would take the logs for the answer.
  assertEquals((await send(argv, { ...harmless, hook_event_name: "BeforeTool" })).stdout, "{}");
  for (const hook_event_name of ["Stop", "Notification"]) {
    assertEquals(await send(argv, { hook_event_name }), {
      code: 0,
      signal: null,
      stdout: "",
      stderr: "",
    });
  }
});

testInFolder(
  "a guard of one path sees every file of a patch, and a stop at shutdown is none",
  async (dir) => {
    const argv = hook(
      NODE,
      dir,
      `{
    beforeTool: ({ tool }) => tool.path.endsWith(".env") ? { deny: "not that" } : null,
    stop: ({ resumed }) => ({ resume: String(resumed) }),
  }`,
    );
    const command =
      "*** Begin Patch\n*** Add File: a\n+1\n*** Update File: .env\n+2\n*** End Patch";
    assertEquals(
      reasonOf(await send(argv, { ...CALL, tool_name: "apply_patch", tool_input: { command } })),
      "not that",
    );
    assertEquals(
      (await send(argv, { hook_event_name: "stop", cursor_version: "3", loop_count: 1 })).stdout,
      '{"followup_message":"true"}',
    );
    assertEquals(
      (await send(argv, { hookEventName: "stop", workspaceRoot: "/w", reason: "shutdown" })).stdout,
      "",
    );
  },
);

testInFolder(
  "a broken guard denies with the cause, unless onError is allow",
  async (dir) => {
    const guard = "{ beforeTool() {} }";
    const faults = [
      ['{ beforeTool() { throw new Error("broke") } }', CALL, /broke/],
      ['{ async beforeTool() { throw new Error("broke") } }', COPILOT_CALL, /broke/],
      [
        "{ beforeTool: () => ({ resume: 'x' }) }",
        CALL,
        /beforeTool's result takes deny.*, not resume/,
      ],
      ["{ beforeTool: () => new Error() }", CALL, /result must be/],
      ["({ input }) => {}", CALL, /object of handlers/],
      ["{ preToolUse() {} }", CALL, /unknown handler "preToolUse". Valid handlers: sessionStart/],
      [guard, { ...CALL, tool_input: {} }, /no command for the tool Bash/],
      [guard, { ...CALL, tool_name: "Write" }, /no file for the tool Write/],
      [guard, { hook_event_name: "PreToolUse" }, /names no tool/],
      [guard, JSON.stringify(COPILOT_CALL).slice(0, -9), /not valid JSON/],
      [guard, { ...CALL, hook_event_name: null }, /names no event/],
      [guard, { ...COPILOT_CALL, toolName: "" }, /names no event or tool/],
      [guard, "[]", /not an object/],
      [guard, "", /no payload/],
    ];
    for (const [handlers, payload, cause] of faults) {
      const { code, stdout, stderr } = await send(
        hook(NODE, dir, handlers, 'onError: "allow"'),
        payload,
      );
      assertEquals(
        [code, stdout.includes('"deny"'), stderr.split("\n").length],
        [0, false, 2],
        stderr,
      );
      assertMatch(stderr, cause);
      const denied = await send(hook(NODE, dir, handlers), payload);
      assertMatch(reasonOf(denied), cause);
      assertEquals([denied.code, denied.stdout.includes("hookSpecificOutput")], [
        0,
        !JSON.stringify(payload).includes("toolName"),
      ]);
    }
  },
);

testInFolder(
  "a failure in another event is told to the person, and resumes nothing",
  async (dir) => {
    const stop = 'stop() { return { resume: "go", typo: 1 } }';
    const cases = [
      [`{ beforeTool() {}, ${stop} }`, { hook_event_name: "AfterAgent" }],
      [`{ beforeTool() {}, ${stop} }`, '{"hook_event_name":"AfterAgent","a":'],
      [`{ ${stop} }`, "{"],
    ];
    for (const [handlers, payload] of cases) {
      const { code, stdout } = await send(hook(NODE, dir, handlers), payload);
      assertEquals(code, 0);
      assertMatch(stdout, /^\{"systemMessage":"The hook terse failed: [^\n]*"\}$/);
    }
  },
);
