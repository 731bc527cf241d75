import { assertEquals, assertMatch, assertRejects } from "@std/assert";
import fc from "fast-check";
import { HOSTS } from "../../src/hooks/hosts/table.ts";
import { absolutePath } from "../../src/system/runtime/paths.ts";
import { checkProperty } from "../support/cases.ts";
import { inProcess, partOf, send, toolsFor } from "../support/hooks.ts";

const PATCH = "*** Begin Patch\r\n*** Update File: a b\r\n*** Move to: /x/c\r\n@@\r\n-old\r\n" +
  "+*** Add File: text\r\n*** Add File: e\r\n+1\r\n+2\r\n*** Delete File: ../d\r\n*** End Patch";
const filesOf = (tools) => tools.map(({ path, content }) => [path, content]);

Deno.test("a tool that is in no list is known by what it holds", async () => {
  const shell = (command) => ({ kind: "shell", command });
  const read = { kind: "read", path: "/p/a" };
  const edit = (content) => ({ kind: "edit", path: "/p/a", content });
  const calls = [
    ...[
      "command",
      "commands",
      "cmd",
      "cmdline",
      "commandline",
      "CommandLine",
      "shell_command",
      "script",
    ]
      .map((key) => ["Frob", { [key]: "ls" }, shell("ls")]),
    ["Frob", { command: ["rm", "-rf", "x"] }, shell("rm -rf x")],
    ["Frob", { commands: ["a", { command: "rm", args: ["-rf", "x"] }] }, shell("a\nrm -rf x")],
    ["Frob", { job: { step: { command: "ls" } } }, shell("ls")],
    ["Frob", { command: "ls", path: "a" }, shell("ls")],
    ["Frob", { command: "create" }, shell("create")],
    ["Frob", { command: `apply_patch <<E\n${PATCH}` }, shell(`apply_patch <<E\n${PATCH}`)],
    ...["path", "paths", "filepath", "file", "files", "filename", "filenames", "directory", "dir"]
      .concat("folder", "destination", "TargetFile", "notebook_path")
      .map((key) => ["Frob", { [key]: "a" }, read]),
    ["Frob", { uri: "file:///p/a" }, read],
    ["Frob", { url: "file:///p/a" }, read],
    ["Frob", { command: "view", path: "a" }, read],
    ...["create", "str_replace", "insert", "append", "undo_edit", "delete", "rename"]
      .map((command) => ["Frob", { command, path: "a" }, edit("")]),
    ...[
      "content",
      "contents",
      "file_text",
      "code",
      "after",
      "replacement",
      "new_str",
      "CodeContent",
    ]
      .map((key) => ["Frob", { path: "a", [key]: "x" }, edit("x")]),
    ...["old_text", "TargetContent", "search_text", "before_text", "original_code"]
      .map((key) => ["Frob", { path: "a", [key]: "x", newText: "y" }, edit("y")]),
    ...["write", "edit", "create", "delete", "remove", "move", "rename", "copy", "save", "patch"]
      .concat("replace", "insert", "append", "update", "download")
      .map((word) => [`frob-${word}`, { path: "a" }, edit("")]),
    ["Frob", { path: "a", edits: [{ new_string: "x" }, { new_string: "y" }] }, edit("x\ny")],
    ["Frob", { path: "a", diff: "------- SEARCH\nx\n=======\ny\n+++++++ REPLACE" }, edit("y\n")],
    ["Frob", { path: "a", patch: "-x\n+y" }, edit("y\n")],
    ["Frob", { url: "https://a.example", profile: "a", workspaceFolder: "/p" }, { kind: "other" }],
    ["constructor", undefined, { kind: "other", input: {} }],
  ];
  for (const [name, input, expected] of calls) {
    const tools = await toolsFor(name, input);
    assertEquals(tools.map((tool) => partOf(tool, expected)), [expected], JSON.stringify(input));
  }
});

Deno.test("every name in a host's lists decides a call", async () => {
  const claude = "Bash PowerShell / Read / Edit Write MultiEdit NotebookEdit";
  const amazon = "execute_bash / fs_read / fs_write";
  const lists = {
    "claude-code": claude,
    codebuddy: claude,
    qoder: claude,
    "kimi-code": claude,
    "grok-build": "run_terminal_command / read_file / search_replace write",
    "github-copilot":
      "bash powershell Bash write_bash:input write_powershell:input / view Read / " +
      "create edit apply_patch str_replace_editor Write Edit",
    "vscode-copilot":
      "run_in_terminal send_to_terminal create_and_run_task run_vscode_command:commandId / read_file / " +
      "create_file replace_string_in_file multi_replace_string_in_file insert_edit_into_file " +
      "edit_notebook_file apply_patch",
    codex: "Bash write_stdin:chars / view_image / apply_patch",
    droid: "Execute / Read / Create Edit MultiEdit ApplyPatch",
    "qwen-code": "run_shell_command / read_file / edit write_file notebook_edit",
    "gemini-cli": "run_shell_command / read_file read_many_files:include / replace write_file",
    cursor: "Shell WriteShellStdin / Read / Write Delete",
    goose: "shell / read_image:source / write edit",
    crush: "bash / view / edit write multiedit",
    openhands: "terminal / / file_editor",
    augment:
      "launch-process write-process:input_text / / str-replace-editor save-file remove-files",
    windsurf: "run_command / read_code / write_code",
    cline:
      "execute_command run_commands / read_file read_files / write_to_file replace_in_file editor",
    ...inProcess("bash shell / read / write edit apply_patch:patchText patch:patchText"),
    pi: "bash powershell / read / write edit",
    kiro: amazon,
    "amazon-q-cli": amazon,
    antigravity: "run_command send_command_input:Input / view_file / write_to_file",
    devin: "exec write_to_process:text_input / read / write edit",
  };
  assertEquals(Object.keys(lists).sort(), Object.keys(HOSTS).sort());
  for (const [host, text] of Object.entries(lists)) {
    for (const [index, names] of text.split("/").entries()) {
      const kind = ["shell", "read", "edit"][index];
      const entries = names.split(" ").filter(Boolean).map((entry) => entry.split(":"));
      assertEquals(HOSTS[host].tools[kind] ?? [], entries.map(([name]) => name), host);
      for (const [tool_name, key] of entries) {
        const call = (tool_input) =>
          send({ hook_event_name: "PreToolUse", tool_name, tool_input }, { host });
        const { tools } = await call({ [key ?? (kind === "shell" ? "command" : "path")]: "/a" });
        assertEquals([tools[0].kind, tools[0].command ?? tools[0].path], [kind, "/a"], tool_name);
        // Without the list, a call that has lost its argument would pass as harmless.
        if (!key) assertMatch((await call({})).stderr, /has no (command|file) for the tool/);
      }
    }
  }
});

Deno.test("a call that edits several files comes once for each, with that file's text", async () => {
  const all = [["/p/a b", ""], ["/x/c", "*** Add File: text\n"], ["/p/e", "1\n2\n"], ["/d", ""]];
  assertEquals(filesOf(await toolsFor("apply_patch", { command: PATCH })), all);
  assertEquals(filesOf(await toolsFor("Edit", PATCH)), all);
  assertEquals((await toolsFor("Frob", { input: PATCH }))[1].paths, all.map(([path]) => path));
  const replacements = [{ filePath: "/a", newString: "1" }, { filePath: "C:\\b", newString: "2" }];
  assertEquals(filesOf(await toolsFor("Frob", { replacements })), [["/a", "1"], ["C:/b", "2"]]);
  const diff = "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x\n+y\n--- a/b\n+++ /dev/null\n@@ -1 +0,0 @@\n-z";
  assertEquals(filesOf(await toolsFor("Frob", { diff })), [["/p/a", "y\n"], ["/p/b", ""]]);
  assertEquals(filesOf(await toolsFor("Write", { file_path: "/a.patch", content: PATCH })), [
    ["/a.patch", PATCH],
  ]);
  await assertRejects(() => toolsFor("Write", { content: "x" }), Error, "no file");
});

Deno.test("a denial stops at its file, and a failure on one file does not hide the next", async () => {
  const call = { hook_event_name: "PreToolUse", cwd: "/p", tool_name: "Edit", tool_input: PATCH };
  const { tools, result, stderr } = await send(call, {
    decide({ tool }) {
      if (tool.path === "/p/a b") throw new Error("broke");
      return { deny: tool.path };
    },
  });
  assertEquals([tools.length, result, stderr], [2, { deny: "/x/c" }, "p: broke\n"]);
});

Deno.test("a path has one spelling", () => {
  const inFolder = (folder) => ({ folder: () => folder, home: () => "/p/$&" });
  const spellings = {
    "/p/s/k": ["s/k", "./s//k/", "//p/x/../s/./k", "file:///p/%73/k", "FILE://localhost/p/s/k"],
    "/p/$&/k": ["~/k", "~//x/../k"],
    "/p/~k": ["~k"],
    "/p/100%": ["100%", "file:///p/100%"],
    "C:/s/k": ["C:/x/../s/k", "file:///C:/s/k", "/C:/s/k"],
  };
  for (const [path, others] of Object.entries(spellings)) {
    for (const other of others) assertEquals(absolutePath(other, inFolder("/p")), path, other);
  }
  assertEquals(absolutePath("..\\s/k", inFolder("c:/p/q")), "C:/p/s/k");
  const part = fc.constantFrom("a", "..", ".", "", "~", "b c");
  checkProperty(fc.array(part, { minLength: 1 }), (parts) => {
    assertMatch(absolutePath(parts.join("/"), inFolder("/p")), /^(\/|(\/[^/.]+)+)$/);
  });
});

Deno.test("what a command or a file says of an exit status is not the host's word", async () => {
  const outcome = async (tool_name, tool_input, fields, host) => {
    const event = { hook_event_name: host === "gemini-cli" ? "AfterTool" : "PostToolUse" };
    const [tool] = (await send({ ...event, tool_name, tool_input, ...fields }, { host })).tools;
    return [tool.failed, tool.exitStatus];
  };
  const run = ["Bash", { command: "cat log" }];
  const text = "x\nExit Code: 7";
  const tool_response = {
    llmContent: `Output: ${text}\nProcess Group PGID: 1`,
    returnDisplay: text,
  };
  assertEquals(await outcome(...run, { tool_response }, "gemini-cli"), [false, null]);
  assertEquals(await outcome(...run, { tool_response: "Exit code 7" }, "claude-code"), [
    false,
    null,
  ]);
  const result = (text) => ({ tool_result: { result_type: "success", text_result_for_llm: text } });
  const [seven, zero] = [7, 0].map((status) => `<shellId: 0 completed with exit code ${status}>`);
  assertEquals(await outcome(...run, result(`${seven}\n${zero}`), "github-copilot"), [false, 0]);
  assertEquals(await outcome("Read", { path: "a" }, result(seven), "github-copilot"), [
    false,
    null,
  ]);
});

Deno.test("a tool call of a host that we do not know is named on stderr", async () => {
  const strangers = [
    { kind: "tool.before", tool: { id: "sh", arguments: { command: "ls" } } },
    { step: "run", action: { cmd: "ls" } },
    { hook_event_name: "OnToolCall", tool_name: "sh", tool_input: { command: "ls" } },
    { event: "pre_tool_use", tool_name: "sh", tool_input: { command: "ls" } },
    { source: "model", toolUse: { command: "ls" } },
  ];
  for (const input of strangers) {
    for (const env of [{}, { CLAUDECODE: "1" }]) {
      assertMatch((await send(input, { env })).stderr, /^p: .*tool call of an unknown host.*\n$/);
    }
  }
  const question = { ...strangers[2], hook_event_name: "PermissionRequest", session_id: "s" };
  const known = await send(question, { env: { CLAUDE_CODE_SESSION_ID: "s" }, onError: "deny" });
  assertEquals([known.stdout, known.stderr], ["", ""]);
});
