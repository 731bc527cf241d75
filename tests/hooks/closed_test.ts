// With no option set, a guard that breaks denies the call.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { attempt } from "../../src/util/errors.ts";
import { which } from "../../scripts/support/project.ts";
import { bundleLines, HOSTS } from "../../src/hooks/internal.ts";
import { hookManifest, pluginFiles } from "../../src/hooks/mod.ts";
import { hook, IN_PROCESS, send } from "../support/hooks.ts";
import {
  exec,
  IS_LINUX,
  IS_WINDOWS,
  NODE,
  onTerminal,
  shellLine,
  testInFolder,
  writeFile,
} from "../support/processes.ts";

const CALL = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };
const PWSH = attempt(() => which("pwsh"));

function guardFor(host, command) {
  const [first] = Object.values(hookManifest({ host, command, events: ["beforeTool"] }));
  const [item] = [first].flat();
  return typeof first === "string" ? { command: first } : item.hooks?.[0] ?? item;
}

function brokenCommands(dir) {
  return [
    "node missing.mjs",
    "no-such-runtime hook.mjs",
    `node ${writeFile(dir, "import.mjs", 'import "no-such-package";')};`,
    `node ${writeFile(dir, "syntax.mjs", "}")} # a comment`,
  ];
}

testInFolder("under every host, a script that cannot start blocks the call", async (dir) => {
  assertEquals(guardFor("cursor", "c"), { command: "c", timeout: 60, failClosed: true });
  assertEquals(guardFor("goose", "c").on_failure, "block");
  assertEquals(guardFor("claude-code", "c"), {
    type: "command",
    command: "c",
    timeout: 60,
    onFailure: "block",
  });
  // Codex lets the call run unless stderr has a reason.
  assertMatch(
    (await exec(["sh", "-c", guardFor("codex", "false").command])).stderr,
    /guard failed/,
  );
  // These block by themselves on any status but 0, or our file in them does.
  const closed = ["claude-code", "goose", "cursor", "antigravity", ...IN_PROCESS];
  const hosts = Object.keys(HOSTS).filter((host) => !closed.includes(host));
  const linesFor = (command) => new Set(hosts.map((host) => guardFor(host, command).command));
  for (const shell of ["sh", "bash"]) {
    for (const line of brokenCommands(dir).flatMap((command) => [...linesFor(command)])) {
      const { code, stdout, stderr } = await exec([shell, "-c", line], { cwd: dir });
      assert(code === 2 ? stderr : JSON.parse(stdout).cancel, line);
    }
    for (const line of linesFor("echo {}")) {
      const { code, stdout, stderr } = await exec([shell, "-c", line]);
      assertEquals([code, stdout, stderr], [0, "{}\n", ""], line);
    }
  }
}, { ignore: IS_WINDOWS });

testInFolder("the lines for PowerShell do the same", async (dir) => {
  const keys = { "gemini-cli": "command", windsurf: "powershell", "vscode-copilot": "windows" };
  for (const [host, key] of Object.entries(keys)) {
    const run = (command) => exec([PWSH, "-NoProfile", "-Command", guardFor(host, command)[key]]);
    for (const command of brokenCommands(dir)) assertEquals((await run(command)).code, 2, command);
    assertEquals((await run("node -e 0")).code, 0);
  }
}, { ignore: !PWSH });

Deno.test("no line that Grok Build reads names a variable, since it would refuse one that is unset", () => {
  for (const host of ["grok-build", "claude-code", "cursor"]) {
    const { command } = bundleLines({ file: "g.cjs", host, runtime: "node" }, true);
    assertEquals(`${command} ${guardFor(host, "c").command}`.match(/\$(\w+|\{\w+\})/), null);
  }
});

Deno.test("Claude Code is not taken for a host whose variable it has inherited", async () => {
  for (
    const name of [
      "CURSOR_VERSION",
      "CURSOR_PLUGIN_ROOT",
      "GROK_HOOK_EVENT",
      "COPILOT_CLI",
      "DEVIN_PROJECT_DIR",
    ]
  ) {
    const { stdout } = await send(CALL, { env: { [name]: "1" }, decide: () => ({ deny: "no" }) });
    assertEquals(JSON.parse(stdout).hookSpecificOutput.permissionDecision, "deny", name);
  }
});

Deno.test("a plugin's guard is closed unless onError is allow, and its other hooks are not", () => {
  const options = { name: "g", version: "1.0.0", script: "g.mjs", events: ["beforeTool", "stop"] };
  const closed = (onError) =>
    Object.entries(pluginFiles({ ...options, onError })).filter(([path]) => /hooks\//.test(path))
      .flatMap(([, text]) => Object.values(JSON.parse(text).hooks))
      .map(([{ hooks }]) => hooks[0].onFailure ?? hooks[0].command.includes("exit"));
  assertEquals(closed(undefined), ["block", false, true, false, true, false]);
  assertEquals(closed("allow"), Array(6).fill(false));
});

Deno.test("any deny but false, null and undefined denies", async () => {
  const denialOf = async (deny) => (await send(CALL, { decide: () => ({ deny }) })).result.deny;
  for (const deny of [true, 0, "", [], {}, new Error()]) {
    assertEquals(await denialOf(deny), "A hook denied this call.");
  }
  assertEquals(await denialOf(new Error("why")), "why");
  for (const deny of [false, null, undefined]) assertEquals(await denialOf(deny), undefined);
});

testInFolder("Gemini CLI is asked only when a person is at its terminal", async (dir) => {
  const guard = shellLine(hook(NODE, dir, '{ beforeTool: () => ({ ask: "why" }) }'));
  const input = JSON.stringify({ ...CALL, hook_event_name: "BeforeTool" });
  const gemini = writeFile(
    dir,
    "gemini",
    `console.log(require("child_process").execSync(${JSON.stringify(`${guard}; exit`)},
      { input: ${JSON.stringify(input)}, encoding: "utf8" }))`,
  );
  const decision = async (args, wrap = onTerminal, env = {}) =>
    JSON.parse((await exec(wrap([...NODE.argv, gemini, ...args]), { env })).stdout).decision;
  for (const args of [[], ["-m", "x", "--yolo"], ["-i", "go"]]) {
    assertEquals(await decision(args), "ask");
  }
  for (const args of [["-p", "go"], ["--prompt=go"], ["go"], ["--new-flag", "go"]]) {
    assertEquals(await decision(args), "deny");
  }
  assertEquals(await decision([], (argv) => argv), "deny");
  assertEquals(await decision([], onTerminal, { CI: "true" }), "deny");
  assertMatch((await send(input, { decide: () => ({ ask: "why" }) })).stdout, /"deny"/);
}, { ignore: !IS_LINUX });
