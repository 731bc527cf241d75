// resolveMode() and reportErrors(), as a tool uses them.

import { assertEquals, assertMatch, assertThrows } from "@std/assert";
import { IS_WINDOWS, shellLine, writeFile } from "../../scripts/support/project.ts";
import { resolveMode } from "../../src/output/mod.ts";
import { codeBlocks } from "../support/docs.ts";
import { script } from "../support/output.ts";
import {
  eventually,
  exec,
  IS_LINUX,
  NODE,
  onTerminal,
  start,
  testInFolder,
  testOnRuntimes,
} from "../support/processes.ts";

const AGENT = { CLAUDECODE: "1" };

testInFolder("resolveMode() detects only what is not given", async (dir) => {
  const { argv } = script(
    NODE,
    dir,
    `const modes = [{}, { format: "text", interactive: true }, { format: "json", interactive: undefined }].map(resolveMode);
    console.log(JSON.stringify(modes.map(({ agent, ...mode }) => [...Object.values(mode), agent?.id])));`,
  );
  const modesFor = async (env) =>
    JSON.parse((await exec(argv, { env: { FORCE_COLOR: "1", ...env } })).stdout);
  assertEquals(await modesFor(AGENT), [["json", false, false, "claude-code"], [
    "text",
    true,
    true,
    "claude-code",
  ], ["json", false, false, "claude-code"]]);
  assertEquals((await modesFor({ IS_AI_AGENT: "0" }))[0], ["text", false, true, null]);
  assertThrows(() => resolveMode({ format: "yaml" }), TypeError, "Valid formats: json, text");
  assertThrows(() => resolveMode({ interactive: "no" }), TypeError, "true, false");
});

testOnRuntimes(
  "every kind of crash is one record, with the error's status",
  async (runtime, dir) => {
    const error = (exitCode) => `Object.assign(new Error("boom"), { exitCode: ${exitCode} })`;
    const crashes = [
      [`throw ${error(7)}`, 7],
      [`await null; throw ${error(255)}`, 255],
      [`setTimeout(() => { throw ${error(256)} }); setInterval(() => {}, 1e3)`, 1],
      [`Promise.reject(${error(3)}); Promise.reject(new Error("second"))`, 3],
      [`Promise.reject(${error(0)})`, 1],
      [`process.nextTick(() => { throw ${error('"4"')} })`, 1],
      ['Promise.reject("boom")', 1],
    ];
    for (const [code, status] of crashes) {
      const { argv } = script(
        runtime,
        dir,
        `reportErrors(); reportErrors({ label: "cli" }); ${code}`,
      );
      const { stdout, stderr, ...end } = await exec(argv, { env: AGENT });
      const { level, label, message } = JSON.parse(stderr);
      assertEquals(
        [end.code, stdout, level, label, message],
        [status, "", "error", "cli", "boom"],
        code,
      );
    }
  },
);

testOnRuntimes("a long report arrives whole through a slow pipe", async (runtime, dir) => {
  const { argv } = script(
    runtime,
    dir,
    'process.stderr; reportErrors(); throw new Error("x".repeat(70_000));',
  );
  const { stdout } = await exec(["sh", "-c", `${shellLine(argv)} 2>&1 | { sleep 0.3; cat; }`], {
    env: AGENT,
  });
  assertEquals(JSON.parse(stdout).error.message.length, 70_000);
}, { ignore: IS_WINDOWS });

testOnRuntimes("the CLI in the docs suits an agent and a person", async (runtime, dir) => {
  const code = codeBlocks("docs/output.md", "js")[0].replace(
    "is-ai-agent/output",
    runtime.url("src/output/mod"),
  );
  const argv = [...runtime.argv, writeFile(dir, "cli.mjs", code)];
  writeFile(dir, "README.md", "a\nb");
  const options = { cwd: dir, env: { NO_COLOR: "1", IS_AI_AGENT: "0" } };
  const { stdout } = await exec(onTerminal(argv), { ...options, env: { GEMINI_CLI: "1" } });
  assertEquals(JSON.parse(stdout).lines, 2);
  const crash = await exec([...argv, "--json", "missing"], options);
  assertEquals([crash.code, JSON.parse(crash.stderr).error.path], [1, "missing"]);
  assertMatch(
    (await exec(onTerminal([...argv, "--yes", "missing"]), options)).stdout,
    /Z error ENOENT[^]*syscall: open/,
  );

  const { child, seen, done } = start(onTerminal(argv), { ...options, keepStdin: true });
  await eventually(() => seen.stdout.includes("File (README.md)?"));
  const keyboard = child.stdin.getWriter();
  await keyboard.write(Uint8Array.of(13));
  assertMatch((await done).stdout, /Z info {2}Counted lines=2/);
  await keyboard.close();
}, { ignore: !IS_LINUX });
