import { assertEquals, assertThrows } from "@std/assert";
import { EVENTS } from "../../src/hooks/read/event.ts";
import { HOSTS } from "../../src/hooks/hosts/table.ts";
import { hookManifest } from "../../src/hooks/mod.ts";
import { IN_PROCESS, inProcess } from "../support/hooks.ts";

Deno.test("hookManifest() registers each host's own names", () => {
  const basic = "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop SessionEnd";
  const claude = `${basic} SubagentStart PostToolUseFailure`;
  const later = "SubagentStop PreCompact";
  const all = `${claude} ${later}`;
  const amazon = "agentSpawn userPromptSubmit preToolUse postToolUse stop";
  const names = {
    "claude-code": all,
    "grok-build": claude,
    codebuddy: all,
    qoder: all,
    "kimi-code": all,
    "qwen-code": all,
    "github-copilot": `${basic} subagentStart PostToolUseFailure ${later}`,
    "vscode-copilot":
      `SessionStart UserPromptSubmit SubagentStart PreToolUse PostToolUse Stop ${later}`,
    codex: `${basic} SubagentStart ${later}`,
    droid: `${basic} ${later}`,
    devin: basic,
    openhands: basic,
    goose: `${basic} PostToolUseFailure`,
    augment: "SessionStart PromptSubmit PreToolUse PostToolUse Stop SessionEnd",
    "gemini-cli": "SessionStart BeforeAgent BeforeTool AfterTool AfterAgent SessionEnd PreCompress",
    cursor: "sessionStart beforeSubmitPrompt subagentStart preToolUse postToolUse " +
      "postToolUseFailure stop sessionEnd subagentStop preCompact",
    crush: "PreToolUse",
    antigravity: "SessionStart PreToolUse PostToolUse Stop",
    windsurf: "pre_user_prompt pre_run_command pre_read_code pre_write_code pre_mcp_tool_use " +
      "post_run_command post_read_code post_write_code post_mcp_tool_use post_cascade_response",
    cline: "TaskStart TaskResume UserPromptSubmit PreToolUse PostToolUse".replace(
      /\w+/g,
      "$& $&.ps1",
    ),
    ...inProcess("hook.js"),
    kiro: amazon,
    "amazon-q-cli": amazon,
  };
  assertEquals(Object.keys(names).sort(), Object.keys(HOSTS).sort());
  for (const [host, expected] of Object.entries(names)) {
    const manifest = hookManifest({ host, command: "c", events: Object.keys(EVENTS) });
    const actual = manifest.map?.(({ event }) => event) ?? Object.keys(manifest);
    assertEquals(actual.sort(), expected.split(" ").sort(), host);
  }
});

Deno.test("hookManifest() has each host's form and unit", () => {
  const group = (more) => [{ hooks: [{ type: "command", command: "c", timeout: 2, ...more }] }];
  const inMs = group({ timeout: 1500 });
  const amazon = [{ command: "c", timeout_ms: 1500 }];
  const hooks = {
    "gemini-cli": inMs,
    "qwen-code": inMs,
    augment: inMs,
    "github-copilot": group({ powershell: "c; exit $LASTEXITCODE" }),
    cursor: [{ command: "c", timeout: 2 }],
    crush: [{ command: "c", timeout: 2 }],
    "kimi-code": { event: "PreToolUse", command: "c", timeout: 2 },
    windsurf: [{ command: "c", powershell: "c; exit $LASTEXITCODE" }],
    cline: '#!/bin/sh\n[ "$OS" = Windows_NT ] && exit 0\nc\n',
    kiro: amazon,
    "amazon-q-cli": amazon,
    antigravity: [{ matcher: "*", ...group()[0] }],
  };
  const options = { command: "c", events: ["beforeTool"], timeoutMs: 1500, onError: "allow" };
  for (const host of Object.keys(HOSTS).filter((host) => !IN_PROCESS.includes(host))) {
    const [first] = Object.values(hookManifest({ ...options, host }));
    assertEquals(first, hooks[host] ?? group(), host);
  }
  assertEquals(
    hookManifest({ host: "cursor", command: "c", events: ["prompt"] }),
    {
      beforeSubmitPrompt: [{ command: "c" }],
    },
  );
  assertEquals(hookManifest({ ...options, host: "kimi-code", timeoutMs: 1e7 })[0].timeout, 600);
  assertEquals(hookManifest({ ...options, host: "qwen-code", timeoutMs: 500 }), {
    PreToolUse: group({ timeout: 1000 }),
  });
});

Deno.test("hookManifest() names a bad option", () => {
  const mistakes = [
    [{ events: ["PreToolUse"] }, "Valid events: sessionStart"],
    [{ timeoutMs: 0 }, "timeoutMs"],
    [{ events: ["before-tool"] }, "Valid events"],
    [{ failClosed: true }, "onError"],
    [{ onError: "block" }, "allow, deny"],
    [{ command: " " }, "shell line"],
  ];
  for (const [options, cause] of mistakes) {
    const make = () => hookManifest({ host: "codex", command: "c", events: [], ...options });
    assertThrows(make, TypeError, cause);
  }
});
