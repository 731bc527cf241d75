// The parts of Windows support that are pure. `deno task windows` runs the rest under Wine.

import { assertEquals, assertMatch, assertThrows } from "@std/assert";
import { fromRoot, IS_WINDOWS, writeFile } from "../../scripts/support/project.ts";
import { withoutAgentEnv } from "../../src/core/carry.ts";
import { isAiAgent } from "../../src/core/detect.ts";
import { windowsCommand } from "../../src/system/spawning/windows_command.ts";
import {
  DENO,
  exec,
  IS_LINUX,
  NODE,
  onTerminal,
  PATHS,
  testInFolder,
} from "../support/processes.ts";

const FILES = [
  "C:\\my bin\\vite.cmd",
  "C:\\node\\node.exe",
  "C:\\my proj\\here.cmd",
  "C:\\a;b\\odd.bat",
];
const PLACE = { cwd: "C:\\my proj", env: { Path: 'C:\\node;"C:\\my bin";"C:\\a;b"' } };
const resolved = (...command) => windowsCommand(command, PLACE, (path) => FILES.includes(path));
const lineOf = (...command) => resolved(...command).argv.at(-1).slice(1, -1);

/** What a Node that takes itself for Windows prints. */
async function asWindows(dir, code, wrap = (argv) => argv) {
  const file = writeFile(
    dir,
    "main.mjs",
    `Object.defineProperty(process, "platform", { value: "win32" });\n${code}`,
  );
  const { stdout, stderr } = await exec(wrap([PATHS.node, file]));
  return stdout + stderr;
}

Deno.test("a batch file goes through cmd.exe, with one level of quotes", () => {
  assertEquals(resolved("node", "a&b"), { argv: ["C:\\node\\node.exe", "a&b"], isVerbatim: false });
  assertEquals(resolved("vite", "dev"), {
    argv: ["cmd.exe", "/d", "/e:on", "/v:off", "/s", "/c", '""C:\\my bin\\vite.cmd" dev"'],
    isVerbatim: true,
  });
  assertEquals(
    lineOf("vite", "a&b", "", 'q"&x', 'a\\"', "a b\\", "%B%"),
    String.raw`"C:\my bin\vite.cmd" "a&b" "" "q""&x" "a\\""" "a b\\" "%%cd:~,%B%%cd:~,%"`,
  );
  assertThrows(() => resolved("vite", "a\nb"), Error, "line break");
});

Deno.test("a program is found from the project's folder and in quoted PATH entries, or not at all", () => {
  for (const program of ["here", "here.cmd", ".\\here.cmd", "../my proj/here"]) {
    assertEquals(lineOf(program), '"C:\\my proj\\here.cmd"');
  }
  assertEquals(lineOf("odd"), '"C:\\a;b\\odd.bat"');
  assertEquals(assertThrows(() => resolved("nosuch.cmd"), Error).code, "ENOENT");
});

testInFolder("only on Windows is a variable the same in any case", async (dir) => {
  const env = { ClaudeCode: "1", Agent: "amp", ps1: "###PS1JSON###", Kept: "x" };
  const code = `const { isAiAgent, withoutAgentEnv } = await import("${NODE.url("mod")}");
    const env = ${JSON.stringify(env)};
    console.log(JSON.stringify([isAiAgent({ env }), withoutAgentEnv(env)]));`;
  assertEquals(JSON.parse(await asWindows(dir, code)), [true, { Kept: "x" }]);
  if (!IS_WINDOWS) assertEquals([isAiAgent({ env }), withoutAgentEnv(env)], [false, env]);
});

testInFolder("a Windows console gets text through the stream that converts it", async (dir) => {
  const code = `const { createLogger } = await import("${NODE.url("src/output/mod")}");
    process.stderr.write = (text) => console.log("as text:", text);
    createLogger().info("é");`;
  assertMatch(await asWindows(dir, code, onTerminal), /^as text: .*é/);
  assertMatch(await asWindows(dir, code), /^\d.*é/);
}, { ignore: !IS_LINUX });

testInFolder("without Wine, the Windows task names what to install", async (dir) => {
  const { code, stderr } = await exec([...DENO.argv, fromRoot("scripts/windows/main.ts")], {
    env: { PATH: dir },
  });
  assertEquals([code, stderr], [
    2,
    "wine is not on PATH. Install Debian's packages wine and wine64\n",
  ]);
});

testInFolder(
  "on Windows, a printed command needs no &&, and PowerShell gets no PSModulePath",
  async (dir) => {
    const code = `import { createRequire } from "node:module";
    import { commandLine } from "${
      import.meta.resolve("../../src/system/runtime/command_line.ts")
    }";
    import { windowsProcesses } from "${
      import.meta.resolve("../../src/system/processes/windows.ts")
    }";
    Object.defineProperty(Deno, "build", { value: { os: "windows" } });
    console.log(commandLine("stop", { project: "C:/it's $x", name: "default" }));
    createRequire(import.meta.url)("child_process").execFileSync = (_, __, { env }) => JSON.stringify(Object.keys(env));
    console.log(windowsProcesses().filter((name) => /^(PSModulePath|KEPT)$/.test(name)).join());`;
    const argv = [Deno.execPath(), "run", "-A", writeFile(dir, "main.js", code)];
    assertEquals(
      (await exec(argv, { env: { PSModulePath: "7", KEPT: "1" } })).stdout,
      "if (Push-Location -PassThru -LiteralPath 'C:/it''s $x') { is-ai-agent stop; Pop-Location }\nKEPT\n",
    );
  },
);
