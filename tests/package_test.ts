// Tests the built package as a user gets it. It takes tsc's build, or with
// `-- npm` after the file's name, the folder that dnt wrote.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { build, stop } from "esbuild";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { runInNewContext } from "node:vm";
import { checksCommand } from "../scripts/runtimes/copy_checks.ts";
import { installPackage } from "../scripts/support/install.ts";
import { capture } from "../scripts/support/project.ts";
import {
  DENO,
  exec,
  fromRoot,
  IS_WINDOWS,
  PATHS,
  RUNTIMES,
  testInFolder,
  writeFile,
} from "./support/processes.ts";
import { ask, isAlive, openProject, SERVER } from "./support/servers.ts";
import config from "../deno.json" with { type: "json" };
import manifest from "../package.json" with { type: "json" };

const AGENT = { CLAUDECODE: "1" };
const PROMISED_EXPORTS = {
  "is-ai-agent":
    "AGENTS AGENT_ENV_VARS agentEnv agentHeaders classify detect detectAll detectMcpClient detectWith " +
    "isAiAgent withoutAgentEnv",
  "is-ai-agent/ancestors": "detectAncestors detectCaller",
  "is-ai-agent/hooks": "answerHook detectHost hookManifest openState pluginFiles runHook",
  "is-ai-agent/commands":
    "changesGuard commandsOf filesOf forcesPush killsByName removesOutside rewriteCommands saveWork touchesSecret wipesData",
  "is-ai-agent/output": "canPrompt createLogger describeError reportErrors resolveMode",
  "is-ai-agent/background":
    "ServerError checkServer getServer listServers readLogs restartServer runServer stopServer stopServers",
  "is-ai-agent/cli": "",
};

const tool = (path, ...args) => [PATHS.node, fromRoot("node_modules", path), ...args];

async function bundle(dir, contents, options) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: dir },
    bundle: true,
    write: false,
    ...options,
  });
  await stop();
  return outputFiles[0].text;
}

async function assertDetaches(cli, dir) {
  const project = openProject(cli, dir);
  try {
    const server = await project.started("--", ...SERVER);
    assertEquals((await ask(server.url)).pid, server.pid);
  } finally {
    await project.asAgent("stop");
  }
  assertEquals(project.starts().filter(isAlive), []);
}

Deno.test("deno.json, package.json and --version agree", async () => {
  assertEquals(config.name, `@sdairs/${manifest.name}`);
  assertEquals([manifest.version, (await exec([...DENO.cli, "-V"])).stdout], [
    config.version,
    `${config.version}\n`,
  ]);
  const expected = Object.entries(config.exports).map(([name, source]) => {
    const stem = `./esm/${source.slice(2, -3)}`;
    const plain = `${stem}.js`;
    const node = `${stem}.compat.js`;
    const module = name === "."
      ? { node: "./esm/bundler.compat.js", default: "./esm/bundler.js" }
      : { node };
    const conditions = name === "./cli" ? {} : { deno: plain, module, "module-sync": plain, node };
    return [name, { types: `${stem}.d.ts`, ...conditions, default: plain }];
  });
  // As text, since the first condition that holds wins.
  assertEquals(
    JSON.stringify(Object.entries(manifest.exports)),
    JSON.stringify([...expected, ["./package.json", "./package.json"]]),
  );
  assertEquals(
    Object.keys(config.exports).map((name) => `is-ai-agent${name.slice(1)}`),
    Object.keys(PROMISED_EXPORTS),
  );
  assert(!readFileSync(fromRoot("package-lock.json"), "utf8").includes('"resolved"'));
});

testInFolder("the npm package works once installed", async (dir, test) => {
  const run = (argv) => exec(argv, { cwd: dir, env: AGENT });
  await installPackage(Deno.args[0] ? resolve(Deno.args[0]) : fromRoot(), dir);
  const installed = join(dir, "node_modules/is-ai-agent");

  await test.step("it has no dependencies or side effects, and npx runs it", async () => {
    const { dependencies, sideEffects, engines } = JSON.parse(
      readFileSync(join(installed, "package.json"), "utf8"),
    );
    assertEquals([dependencies, sideEffects, engines], [undefined, ["./esm/cli.js"], {
      node: ">=18",
      bun: ">=1.1",
      deno: ">=2.1",
    }]);
    const npx = IS_WINDOWS ? ["cmd", "/c", "npx"] : ["npx"];
    assertEquals((await run([...npx, "--offline", "is-ai-agent", "-o"])).stdout, "claude-code\n");
  });

  for (const { name, argv } of RUNTIMES) {
    await test.step(`every entry point has the promised exports on ${name}`, async () => {
      const imports = Object.keys(PROMISED_EXPORTS)
        .map((entry) => `"${entry}": Object.keys(await import("${entry}")).sort().join(" ")`);
      const { stdout, stderr } = await run([
        ...argv,
        writeFile(dir, "all.js", `console.log(JSON.stringify({ ${imports} }))`),
      ]);
      assertEquals(JSON.parse(stdout || stderr), PROMISED_EXPORTS);
      const checks = await exec(checksCommand(dir, argv), { cwd: dir });
      assertEquals([checks.code, checks.stdout.includes("refused")], [0, false], checks.stdout);
    });
  }

  await test.step("it installs no peer, and says which one a part needs", async () => {
    assertEquals(readdirSync(join(dir, "node_modules")).filter((name) => name[0] !== "."), [
      "is-ai-agent",
    ]);
    const code =
      'import { commandsOf } from "is-ai-agent/commands"; commandsOf({ command: "ls" });';
    const { stderr } = await run([PATHS.node, writeFile(dir, "peer.js", code)]);
    assertMatch(stderr, /needs the package unbash\. Run: npm install unbash@6/);
  });

  await test.step("the core is one file with no optional part, and its traces have real names", () => {
    const code = readFileSync(join(installed, "esm/mod.js"), "utf8");
    assertEquals(code.match(/\bimport[ {"*]|hookSpecificOutput|IS_AI_AGENT_SERVER|ptyHost/g), null);
    assertMatch(code, /^function describeAgent\(match, read\) \{$/m);
  });

  await test.step("every entry point but the command bundles for a browser, as source too", async () => {
    for (const [name, source] of Object.entries(config.exports).slice(0, -1)) {
      for (const from of [`is-ai-agent${name.slice(1)}`, fromRoot(source)]) {
        const code = await bundle(dir, `export * from ${JSON.stringify(from)};`, {
          platform: "browser",
          format: "esm",
        });
        assertMatch(code, /^export \{/m);
      }
    }
  });

  await test.step("a bundle for Node keeps the way to built-in modules on old runtimes", async () => {
    const contents = `delete process.getBuiltinModule;
      const { detectAncestors } = await import("is-ai-agent/ancestors");
      detectAncestors();
      console.log(typeof globalThis[Symbol.for("is-ai-agent.require")]);`;
    const code = await bundle(dir, contents, { platform: "node", format: "esm" });
    assertEquals((await run([PATHS.node, writeFile(dir, "old.js", code)])).stdout, "function\n");
  });

  await test.step("require() loads it", async () => {
    const code =
      'console.log(require("is-ai-agent").detect().id, typeof require("is-ai-agent/hooks").runHook)';
    assertEquals(
      (await run([PATHS.node, writeFile(dir, "main.cjs", code)])).stdout,
      "claude-code function\n",
    );
  });

  await test.step("a strict program that uses the documented types compiles, with no other types", async () => {
    const compilerOptions = {
      strict: true,
      exactOptionalPropertyTypes: true,
      noUncheckedIndexedAccess: true,
      module: "nodenext",
      lib: ["es2022"],
      types: [],
      noEmit: true,
    };
    const files = ["released/consumer.ts", "released/consumer_a38fc6d.ts", "typed.ts"].map((path) =>
      writeFile(dir, path, readFileSync(fromRoot("tests/fixtures", path), "utf8"))
    );
    writeFile(dir, "tsconfig.json", { compilerOptions, files });
    const { code, stdout } = await run(tool("typescript/bin/tsc"));
    assertEquals([code, stdout], [0, ""]);
  });

  await test.step("a browser bundle runs without process, and drops what is not imported", async () => {
    const contents =
      'import { isAiAgent } from "is-ai-agent"; report(isAiAgent(), isAiAgent({ env: { CRUSH: "1" } }));';
    const code = await bundle(dir, contents, { platform: "browser" });
    const answers = [];
    runInNewContext(code, { report: (...values) => answers.push(...values) });
    assertEquals(answers, [false, true]);
    assertEquals(code.match(/WarpTerminal|codex-mcp-client|claude-vscode|x-ai-agent/), null);
  });

  await test.step("a bundle of two entry points has one catalogue", async () => {
    const contents = 'export * from "is-ai-agent"; export * from "is-ai-agent/output";';
    for (const platform of ["node", "browser"]) {
      const code = await bundle(dir, contents, { platform, format: "esm" });
      assertEquals(code.match(/"Firebender"/g).length, 1, platform);
    }
  });

  await test.step("its code keeps its lines", () => {
    const esm = join(dir, "node_modules/is-ai-agent/esm");
    for (const name of readdirSync(esm, { recursive: true }).filter((it) => it.endsWith(".js"))) {
      const code = readFileSync(join(esm, name), "utf8");
      assert(code.length < 2000 + 60 * code.split("\n").length, name);
    }
  });

  await test.step("a bundler keeps an import of the command", async () => {
    const code = await bundle(dir, 'import "is-ai-agent/cli";', {
      platform: "node",
      format: "esm",
    });
    assertEquals(
      (await run([PATHS.node, writeFile(dir, "own_cli.js", code), "-o"])).stdout,
      "claude-code\n",
    );
  });

  await test.step("a bundled ./background refuses to start the bundle again", async () => {
    const contents = `import { runServer } from "is-ai-agent/background";
      await runServer({ command: ["sleep", "9"], background: true }).catch((error) => console.log(error.code));`;
    const file = writeFile(
      dir,
      "bundled.js",
      await bundle(dir, contents, { platform: "node", format: "esm" }),
    );
    const { stdout } = await exec([PATHS.node, file], {
      env: { IS_AI_AGENT_STATE_DIR: join(dir, "state") },
    });
    assertEquals(stdout, "unsupported\n");
  });

  await test.step("publint passes, and every resolution, node10 too, finds the types", async () => {
    assertMatch(
      await capture(tool("publint/src/cli.js", "--strict", "package.tgz"), { cwd: dir }),
      /All good/,
    );
    await capture(
      tool(
        "@arethetypeswrong/cli/dist/index.js",
        "package.tgz",
        "--ignore-rules",
        "cjs-resolves-to-esm",
      ),
      { cwd: dir },
    );
  });
});

testInFolder("the executable detects, detaches and ignores a project's .env", async (dir) => {
  const executable = join(dir, IS_WINDOWS ? "is-ai-agent.exe" : "is-ai-agent");
  await capture([PATHS.deno, "run", "-A", "scripts/compile/main.ts", "--outfile", executable]);
  writeFile(dir, ".env", "CLAUDECODE=1\n");
  assertEquals((await exec([executable], { cwd: dir })).code, 1);
  assertEquals((await exec([executable, "-o"], { cwd: dir, env: AGENT })).stdout, "claude-code\n");
  if (!IS_WINDOWS) await assertDetaches([executable], dir);
});
