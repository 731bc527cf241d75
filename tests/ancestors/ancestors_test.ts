import { assert, assertEquals } from "@std/assert";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../../mod.ts";
import { detectAncestors } from "../../src/ancestors/mod.ts";
import { ALL_TRAITS } from "../../src/ancestors/traits.ts";
import { anyText, CAPTURES, checkProperty } from "../support/cases.ts";
import { fakeAgent } from "../support/fake_agent.ts";
import { exec, IS_LINUX, testOnRuntimes, writeFile } from "../support/processes.ts";
import fc from "fast-check";

const idsOf = (...ancestors) => detectAncestors({ ancestors }).map(({ id }) => id);

Deno.test("detectAncestors() answers every captured chain", () => {
  const chains = CAPTURES.filter(({ expect }) => expect.ancestors);
  assert(chains.length > 50);
  for (const { name, ancestors, expect } of chains) {
    assertEquals(idsOf(...ancestors), expect.ancestors, name);
  }
});

Deno.test("detectAncestors() knows each program, alone and behind an interpreter", () => {
  for (const { id, programs } of AGENTS) {
    for (const program of programs) {
      const lines = [
        [`/opt/my tools/.${program}`, "--flag"],
        [`/opt/My Tools/${program}`],
        [`/nix/store/x/bin/.${program}-wrapped`],
        [`/nix/store/x/bin/..${program}-unwrapped-wrapped_`],
        [`C:\\Program Files\\${program.toUpperCase()}.EXE`],
        ["node", "--require", "hook.js", "--no-warnings", `/bin/${program}`],
        ["deno", "run", "-A", "--config", "deno.json", program],
        ["/usr/bin/python3.12", "-X", "utf8", "-m", program],
      ];
      for (const argv of lines) assertEquals(idsOf(argv), [id], argv.join(" "));
    }
  }
});

Deno.test("detectAncestors() knows any script in an agent's package, however it is started", () => {
  for (const [id, { packages = [] }] of ALL_TRAITS) {
    for (const name of packages) {
      const lines = [
        ["node", `/x/node_modules/.pnpm/p@1/node_modules/${name}/dist/any.js`],
        ["node.exe", `C:\\a b\\node_modules\\.bin\\\\..\\${name.replace("/", "\\")}\\any.mjs`],
        ["bun", "run", `node_modules/${name}/src/cli.ts`],
        ["deno", "run", "-r", `npm:${name}@1.2.3/bin`],
        ["deno", "-A", `npm:${name}`],
      ];
      for (const argv of lines) assertEquals(idsOf(argv), [id], argv.join(" "));
    }
  }
});

Deno.test("detectAncestors() knows the unusual ways to start an agent", () => {
  const lines = [
    ["codex", "/opt/codex-x86_64-unknown-linux-musl"],
    ["codex", "codex-aarch64-pc-windows-msvc.exe"],
    ["aider", "python3.13t", "-m", "aider.main"],
    ["continue", "node", "--unhandled-rejections", "strict", "cn"],
    ["continue", "bun", "-r", "./x.js", "cn"],
    ["continue", "bun", "run", "/usr/local/bin/cn"],
    ["pi", "node", "/x/node_modules/openclaw/node_modules/@earendil-works/pi-coding-agent/cli.js"],
  ];
  for (const [id, ...argv] of lines) assertEquals(idsOf(argv), [id], argv.join(" "));
});

testOnRuntimes("a link in .bin is followed to its package", async (runtime, dir) => {
  const probe = writeFile(
    dir,
    "probe.mjs",
    `import { detectAncestors } from "${runtime.url("src/ancestors/mod")}";
    console.log(JSON.stringify(detectAncestors().find(({ pid }) => pid === process.ppid)?.id ?? null));`,
  );
  const [node, script, ...args] = fakeAgent(dir, "any")([...runtime.argv, probe]);
  mkdirSync(join(dir, "node_modules/.bin"), { recursive: true });
  for (
    const [link, owner, id] of [["grok", "@vibe-kit/grok-cli", "grok-cli"], ["pi", "digits", null]]
  ) {
    symlinkSync(
      writeFile(dir, `node_modules/${owner}/index.js`, readFileSync(script, "utf8")),
      join(dir, "node_modules/.bin", link),
    );
    const { stdout } = await exec([node, `node_modules/.bin/${link}`, ...args], { cwd: dir });
    assertEquals(JSON.parse(stdout.split("\n")[1]), id);
  }
}, { ignore: !IS_LINUX });

Deno.test("detectAncestors() matches whole program names, and never arguments", () => {
  const lines = [
    ["vim", "codex.md"],
    ["vim", "codex"],
    ["/home/devin/bin/sh"],
    ["pip"],
    ["node", "claude.js"],
    ["deno", "run", "-A", "/x/node_modules/other/gemini.ts"],
    ["node", "/x/node_modules/digits/bin/pi"],
    ["node", "/x/node_modules/cline-docs/index.js"],
    ["node", "/x/node_modules/cline/../other/index.js"],
    ["bun", "run", "--silent", "codex"],
    ["/home/user/versions/2.1.201"],
    ["python3", "-m", "pytest", "aider"],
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
  "-p is the short form of --caller",
  async ({ cli }, dir) => {
    const answer = async (args, env) => {
      const { code, stdout } = await exec(fakeAgent(dir, "cn")([...cli, "-ojson", ...args]), {
        env,
      });
      const { id, signal } = JSON.parse(stdout.split("\n")[1]);
      return [code, id, signal?.type, signal?.name];
    };
    assertEquals(await answer(["-p"]), [0, "continue", "process", "cn"]);
    assertEquals(await answer(["-p"], { CRUSH: "1" }), [0, "continue", "process", "cn"]);
    assertEquals(await answer(["-p"], { IS_AI_AGENT: "0" }), [1, null, undefined, undefined]);
    assertEquals(await answer([]), [1, null, undefined, undefined]);
    assertEquals(await answer(["explain", "-p"]), [0, "continue", "process", "cn"]);
  },
);
