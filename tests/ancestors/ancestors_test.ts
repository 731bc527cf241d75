import { assert, assertEquals } from "@std/assert";
import { AGENTS } from "../../mod.ts";
import { detectAncestors } from "../../src/ancestors/mod.ts";
import { anyText, CAPTURES, checkProperty } from "../support/cases.ts";
import { exec, PATHS, testOnRuntimes, writeFile } from "../support/processes.ts";
import fc from "fast-check";

const idsOf = (...ancestors) => detectAncestors({ ancestors }).map(({ id }) => id);

/** A script with an agent's name, which runs the rest of its arguments and prints its pid first. */
function fakeAgent(dir, name) {
  const code = `console.log(process.pid);
    const [file, ...args] = JSON.parse(process.argv[2]);
    process.exitCode = require("child_process").spawnSync(file, args, { stdio: "inherit" }).status;`;
  return (
    argv,
  ) => [PATHS.node, writeFile(dir, `${name}.cjs`, code), JSON.stringify(argv), "secret"];
}

Deno.test("detectAncestors() answers every captured chain", () => {
  const chains = CAPTURES.filter(({ ancestors }) => ancestors);
  assert(chains.length > 50);
  for (const { name, ancestors, expect } of chains) {
    assertEquals(idsOf(...ancestors), expect.ancestors, name);
  }
});

Deno.test("detectAncestors() knows each program, alone and behind an interpreter", () => {
  for (const { id, programs } of AGENTS) {
    for (const program of programs) {
      const lines = [
        [`/opt/my tools/.${program}`],
        [`C:\\Program Files\\${program.toUpperCase()}.EXE`],
        ["node", "--require", "hook.js", "--no-warnings", `/bin/${program}.mjs`],
        ["deno", "run", "-A", "--config", "deno.json", `${program}.js`],
        ["/usr/bin/python3.12", "-X", "utf8", "-m", program],
      ];
      for (const argv of lines) assertEquals(idsOf(argv), [id], argv.join(" "));
    }
  }
});

Deno.test("detectAncestors() matches whole program names, and never arguments", () => {
  const lines = [
    ["vim", "codex.md"],
    ["vim", "codex"],
    ["/home/devin/bin/sh"],
    ["pip"],
    ["node", "build.js", "claude"],
    ["node", "-r", "./pi.js", "build.js"],
    ["node", "-e", "pi"],
    ["python", "-c", "aider"],
    ["deno", "task", "goose"],
    ["npm install @openai/codex"],
    ["/Applications/Claude.app/Contents/MacOS/Claude"],
    [],
    [1],
    null,
  ];
  for (const argv of lines) assertEquals(idsOf(argv), [], String(argv));
});

Deno.test("detectAncestors() merges only neighbours, and never returns arguments", () => {
  assertEquals(idsOf(["pi"], ["sh"], ["pi"], ["claude"], ["pi"]), ["pi", "claude-code", "pi"]);
  checkProperty(fc.array(anyText), fc.array(anyText), (args, other) => {
    const [nearest] = detectAncestors({ ancestors: [["codex", ...args], other] });
    assertEquals(nearest, { id: "codex", name: "OpenAI Codex", pid: null, program: "codex" });
  });
});

testOnRuntimes("a real chain of processes is found, nearest first", async (runtime, dir) => {
  const probe = writeFile(
    dir,
    "probe.mjs",
    `import { detectAncestors } from "${runtime.url("src/ancestors/mod")}";
     console.log(JSON.stringify(detectAncestors()));`,
  );
  const chain = fakeAgent(dir, "cline")(fakeAgent(dir, "cn")([...runtime.argv, probe]));
  const [outer, inner, found] = (await exec(chain)).stdout.trim().split("\n").map((line) =>
    JSON.parse(line)
  );
  // Whoever runs the tests may be an agent too.
  assertEquals(found.slice(0, 2), [
    { id: "continue", name: "Continue", pid: inner, program: "cn" },
    { id: "cline", name: "Cline", pid: outer, program: "cline" },
  ]);
});

testOnRuntimes(
  "-p falls back to the nearest ancestor, unless switched off",
  async ({ cli }, dir) => {
    const answer = async (args, env) => {
      const { code, stdout } = await exec(fakeAgent(dir, "cn")([...cli, "-ojson", ...args]), {
        env,
      });
      const { id, signal } = JSON.parse(stdout.split("\n")[1]);
      return [code, id, signal?.type, signal?.name];
    };
    assertEquals(await answer(["-p"]), [0, "continue", "process", "cn"]);
    assertEquals(await answer(["-p"], { CRUSH: "1" }), [0, "crush", "env", "CRUSH"]);
    assertEquals(await answer(["-p"], { IS_AI_AGENT: "0" }), [1, null, undefined, undefined]);
    assertEquals(await answer([]), [1, null, undefined, undefined]);
    assertEquals(await answer(["explain", "-p"]), [0, "continue", "process", "cn"]);
  },
);
