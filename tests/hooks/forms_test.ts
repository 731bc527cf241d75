// A guard sees a call as it is, however it is spelt and however large it is.

import { assertEquals, assertMatch } from "@std/assert";
import { send, toolsFor } from "../support/hooks.ts";

const call = (tool_name, tool_input, more) => ({
  hook_event_name: "PreToolUse",
  cwd: "/p",
  tool_name,
  tool_input,
  ...more,
});

Deno.test("a Windows path has one form, and a POSIX name keeps its backslash", async () => {
  const pathOf = async (file_path, cwd) =>
    (await send(call("Read", { file_path }, { cwd }))).tools[0].path;
  const spellings = String.raw`.env|c:\p\.env|C:/p/.env. .|.env::$DATA|.env:x:$data|\\?\c:\p\.env
    |//?/C:/p/.env|\\.\C:\p\.env|\p\.env|c:.env|/c/p/.env|/c:/p/.env|file:///c:/p/.env|a\..\.env
    |C:\p.\.env|C:\p::$INDEX_ALLOCATION\.env`.split(/\s*\|/);
  for (const path of spellings) assertEquals(await pathOf(path, "c:\\p"), "C:/p/.env", path);
  assertEquals(await pathOf("\\\\?\\UNC\\host\\share\\a.", "/p"), "//host/share/a");
  assertEquals(await pathOf("a", "\\\\host\\share"), "//host/share/a");
  assertEquals(await pathOf("a\\b.", "/p"), "/p/a\\b.");
  assertEquals(await pathOf("/c/a", "/p"), "/c/a");
});

Deno.test("a call runs in its own folder, and its paths start there", async () => {
  for (const key of ["cwd", "workdir", "directory", "working_directory"]) {
    assertEquals((await toolsFor("Bash", { command: "ls", [key]: "web" }))[0].cwd, "/p/web");
  }
  const [{ cwd, path }] = await toolsFor("Frob", { path: "a", workdir: "/w" });
  assertEquals([cwd, path], ["/w", "/w/a"]);
  assertEquals((await toolsFor("list", { dir_path: "web" }))[0].cwd, "/p");
});

Deno.test("large and deep calls reach the guard, or are refused with the cause", async () => {
  const edits = Array.from({ length: 50_000 }, () => ({ old_string: "a", new_string: "b" }));
  assertEquals((await toolsFor("MultiEdit", { file_path: "a", edits }))[0].content.length, 99_999);
  const content = Array(200_000).fill("x");
  assertEquals((await toolsFor("Write", { file_path: "a", content }))[0].content.length, 399_999);
  const patch = `*** Add File:${" ".repeat(1e6)}\n*** Add File: a\n+1`;
  assertEquals((await toolsFor("apply_patch", { patch }))[0].path, "/p/a");
  const deep = (payload) =>
    JSON.stringify(payload).replace('"DEEP"', `${"[".repeat(1e5)}${"]".repeat(1e5)}`);
  const { tools } = await send(deep(call("Bash", { command: "ls" }, { tool_response: "DEEP" })));
  assertEquals(tools[0].command, "ls");
  assertMatch((await send(deep(call("Frob", { a: "DEEP" })))).result.deny, /nested over 100/);
  assertMatch((await send(call("Bash", { command: "x".repeat(17 << 20) }))).result.deny, /16 MiB/);
});

Deno.test("Cursor asks only before a shell command, hides what it types, and limits context", async () => {
  const options = { host: "cursor", decide: () => ({ ask: "why" }) };
  const shell = { hook_event_name: "beforeShellExecution", command: "ls" };
  assertEquals(JSON.parse((await send(shell, options)).stdout).permission, "ask");
  const typing = await send(call("WriteShellStdin", { chars_length: 9 }), { host: "cursor" });
  assertMatch(typing.result.deny, /no command for the tool WriteShellStdin/);
  const decide = () => ({ context: "x".repeat(10_001) });
  const { stdout, stderr } = await send({ hook_event_name: "sessionStart" }, {
    ...options,
    decide,
  });
  assertEquals(JSON.parse(stdout).additional_context.length, 10_000);
  assertMatch(stderr, /was cut/);
});

Deno.test("Antigravity's calls and events are read, and Kiro 3 is denied by status", async () => {
  const seen = async (fields) =>
    (await send({ conversationId: "c", workspacePaths: ["/p"], ...fields })).seen[0];
  const typing = { name: "send_command_input", args: { CommandId: "1", Input: "ls\n" } };
  assertEquals((await seen({ toolCall: typing })).tool.command, "ls\n");
  const args = { ServerName: "s", ToolName: "t", Arguments: {} };
  const { tool } = await seen({ toolCall: { name: "call_mcp_tool", args }, error: "no" });
  assertEquals([tool.mcp, tool.failed], [{ server: "s", tool: "t" }, true]);
  assertEquals((await seen({ terminationReason: "x", executionNum: 1 })).resumed, true);
  assertEquals(await seen({ invocationNum: 0 }), undefined);
  const decide = () => ({ deny: "no" });
  assertEquals((await send(call("execute_bash", { command: "ls" }), { decide })).status, 2);
  const env = { KIRO_SESSION_ID: "k" };
  assertEquals((await send(call("read_file", { path: "a" }), { decide, env })).status, 2);
});
