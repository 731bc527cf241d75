import { assert, assertEquals, assertMatch, assertThrows } from "@std/assert";
import { join } from "node:path";
import { isResumed } from "../../src/hooks/fields.ts";
import { detectHost, hookManifest } from "../../src/hooks/mod.ts";
import { eventOf } from "../../src/hooks/payload.ts";
import { toolsOf } from "../../src/hooks/tool.ts";
import { CAPTURES } from "../support/cases.ts";

const RECORDED = CAPTURES.filter(({ expect }) => expect.event);

Deno.test("every recorded payload gives its host, event and tool", () => {
  assert(RECORDED.length > 80);
  for (const { name, agent, env, stdin, expect } of RECORDED) {
    assertEquals([detectHost({ env: { HOME: "/h", ...env }, input: stdin }).id, eventOf(stdin)], [
      agent,
      expect.event,
    ], name);
    if (expect.event === "stop") assertEquals(isResumed(stdin), name.endsWith("resumed"), name);
    if (!expect.kind) continue;
    const [tool] = toolsOf(stdin, agent, expect.event === "after-tool");
    assertEquals([tool.kind, typeof tool.output], [
      expect.kind,
      expect.event === "after-tool" ? "string" : "undefined",
    ], name);
    assertMatch(
      tool.command ?? tool.path.replaceAll("\\", "/"),
      /^(touch forbidden|echo output.*|\/home\/user\/project\/a\.txt)$/,
    );
  }
});

Deno.test("a call that edits several files comes once for each", () => {
  const patch =
    "*** Begin Patch\r\n*** Update File: a b\r\n*** Move to: /x/c\r\n+*** Add File: text\r\n*** Delete File: ../d\r\n*** End Patch";
  const pathsOf = (host, tool_name, tool_input) =>
    toolsOf({ cwd: "/p", tool_name, tool_input }, host).map(({ path }) => path);
  const all = [join("/p", "a b"), "/x/c", join("/d")];
  assertEquals(pathsOf("codex", "apply_patch", { command: patch }), all);
  assertEquals(pathsOf("github-copilot", "Edit", patch), all);
  assertEquals(
    toolsOf({ cwd: "/p", tool_name: "ApplyPatch", tool_input: { input: patch } }, "droid")[1].paths,
    all,
  );
  assertEquals(
    pathsOf("vscode-copilot", "multi_replace_string_in_file", {
      replacements: [{ filePath: "/a" }, { filePath: "C:\\b" }],
    }),
    ["/a", "C:\\b"],
  );
  assertEquals(pathsOf("claude-code", "Write", { file_path: "/a.patch", content: patch }), [
    "/a.patch",
  ]);
});

Deno.test("the hosts that were not run give their tools too", () => {
  const calls = [
    ["cursor", { command: "ls", output: "a" }, {
      kind: "shell",
      name: "Shell",
      command: "ls",
      output: "a",
    }],
    ["cursor", { tool_name: "MCP:search", tool_output: "{}" }, { kind: "mcp", output: "{}" }],
    ["github-copilot", { toolName: "bash", toolArgs: '{"command":"ls"}' }, {
      command: "ls",
      input: { command: "ls" },
    }],
    ["claude-code", { tool_name: "run_in_terminal", tool_input: { command: "ls" } }, {
      kind: "shell",
    }],
    ["claude-code", { tool_name: "mcp__files__Read", tool_response: [1] }, {
      kind: "mcp",
      output: "[1]",
    }],
    ["claude-code", { tool_name: "constructor" }, { kind: "other", input: {} }],
  ];
  for (const [host, payload, expected] of calls) {
    const [tool] = toolsOf(payload, host, true);
    for (const key of Object.keys(expected)) {
      assertEquals(tool[key], expected[key], JSON.stringify(payload));
    }
  }
});

Deno.test("hookManifest() has each host's names, form and unit", () => {
  const manifestOf = (host, ...events) =>
    hookManifest({ host, command: "c", events, timeoutMs: 1500 });
  const group = (timeout) => [{ hooks: [{ type: "command", command: "c", timeout }] }];
  assertEquals(manifestOf("claude-code", "beforeTool", "before-tool", "stop"), {
    PreToolUse: group(2),
    Stop: group(2),
  });
  assertEquals(manifestOf("gemini-cli", "stop", "subagentStart"), { AfterAgent: group(1500) });
  assertEquals(manifestOf("cursor", "prompt"), {
    beforeSubmitPrompt: [{ command: "c", timeout: 2 }],
  });
  assertEquals(manifestOf("kimi-code", "afterTool"), [{
    event: "PostToolUse",
    command: "c",
    timeout: 2,
  }]);
  assertEquals(
    hookManifest({ host: "qwen-code", command: "c", events: ["stop"], timeoutMs: 500 }),
    { Stop: group(1000) },
  );
  assertThrows(() => manifestOf("codex", "PreToolUse"), TypeError, "Valid events: sessionStart");
  assertThrows(
    () => hookManifest({ host: "codex", command: "c", events: [], timeoutMs: 0 }),
    TypeError,
    "timeoutMs",
  );
});
