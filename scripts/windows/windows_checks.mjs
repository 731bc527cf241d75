// What only Windows can get wrong, after the checks that every runtime gets.

import { deepStrictEqual as equal, match, throws } from "node:assert";
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import "./checks.mjs";
import { check, CLI, cli, script, writeFile } from "./harness.mjs";

const cmd = (line) =>
  spawnSync("cmd.exe", ["/d", "/s", "/c", `"${line}"`], {
    windowsVerbatimArguments: true,
    encoding: "utf8",
  });

await check("variables in mixed case", () => {
  equal(cli(["-o"], { env: { ClaudeCode: "1" } }).stdout, "claude-code\n");
  equal(cli([], { env: { ClaudeCode: "1", is_ai_agent: "0" } }).status, 1);
});

await check("withoutAgentEnv", () => {
  const code = `import { spawnSync } from "node:child_process";
    import { isAiAgent, withoutAgentEnv } from "is-ai-agent";
    const env = withoutAgentEnv({ ...process.env });
    const { status } = spawnSync(process.execPath, [${JSON.stringify(CLI)}], { env });
    console.log(isAiAgent({ env: { ...process.env } }), status, env.Kept);`;
  equal(script(code, { env: { ClaudeCode: "1", Agent: "amp", Kept: "x" } }).stdout, "true 1 x\n");
});

await check("explain names the space that cmd's `set` keeps", () => {
  match(
    cmd(`set KILO=1 && "${process.execPath}" "${CLI}" explain`).stdout,
    /KILO is .*white space/,
  );
});

await check("state that was written by hand", () => {
  const read = () =>
    script(
      `import { openState } from "is-ai-agent/hooks";
      console.log(JSON.stringify(openState({ plugin: "hand" }).readMode()));`,
      { env: { CLAUDE_PLUGIN_DATA: resolve(".") } },
    ).stdout;
  cmd("echo quiet > .hand-active");
  equal(read(), '"quiet"\n');
  writeFile(".hand-active", Buffer.from("\ufeffon\r\n", "utf16le"));
  equal(read(), '"on"\n');
});

await check("run with a batch file in a folder with a space", () => {
  const echo = writeFile("echo.mjs", "console.log(JSON.stringify(process.argv.slice(2)));");
  writeFile(
    "my proj/tool.cmd",
    `@echo off\r\nif "%~1"=="dev" echo is dev\r\n"${process.execPath}" "${echo}" %*\r\n`,
  );
  const args = ["dev", "a b", "x&y", 'say "hi"', "", "c:\\end\\", "a b\\"];
  const cwd = resolve("my proj");
  const places = [
    [resolve("my proj/tool.cmd"), {}],
    [".\\tool.cmd", { cwd }],
    ["tool.cmd", { cwd }],
    ["tool", { env: { PATH: `"${cwd}";${process.env.PATH}` } }],
  ];
  for (const [program, options] of places) {
    const { stdout, stderr } = cli(["run", "--", program, ...args], options);
    equal(stdout + stderr, `is dev\r\n${JSON.stringify(args)}\n`);
  }
  const library = `import { runServer } from "is-ai-agent/background";
    await runServer({ command: ["./tool.cmd", "dev"], cwd: "my proj" });`;
  match(script(library).stdout, /^is dev/);
  equal(cli(["run", "--", "nosuch.cmd"]).status, 127);
});

await check("a project is the same in any case", () => {
  const env = { IS_AI_AGENT_STATE_DIR: resolve("case state") };
  const cwd = resolve("my proj");
  for (const spelling of [cwd.toUpperCase(), cwd.toLowerCase()]) {
    cli(["run", "--", process.execPath, "-v"], { env, cwd: spelling });
  }
  equal(readdirSync("case state/servers").length, 1);
});

await check("only --background detaches, and stop blames no container", () => {
  const env = { CLAUDECODE: "1" };
  equal(cli(["run", "--", process.execPath, "-p", "'plain'"], { env }).stdout, "plain\n");
  const forever = [process.execPath, "-e", "setInterval(() => {}, 1000)"];
  const { pid, confirmed } = JSON.parse(
    cli(["run", "--background", "--timeout", "1s", "--", ...forever], { env }).stdout,
  );
  const stopped = cli(["stop"], { env });
  equal([confirmed, stopped.stderr, stopped.status], [false, "", 0]);
  throws(() => process.kill(pid, 0), /ESRCH/);
});
