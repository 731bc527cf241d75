import { assert, assertEquals, assertMatch } from "@std/assert";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { which } from "../../scripts/support/project.ts";
import { pluginFiles } from "../../src/hooks/mod.ts";
import { sealed } from "../../src/install/seal.ts";
import { BUNDLE, CLAUDE, GUARD, testGuarded } from "../support/guarded.ts";
import { exec, NODE, PATHS, writeFile } from "../support/processes.ts";

testGuarded("doctor finds a broken guard, a new handler and a switch", async (project) => {
  assertEquals(await project.doctor(), [1]);
  await project.install("claude-code", "opencode");
  assertMatch(
    (await project.hooks(["doctor"])).stdout,
    /^OK: Claude Code: guard.mjs answered in \d+ ms\nOK: OpenCode/,
  );
  project.write("guard.mjs", GUARD.replace("stop()", "prompt() {}, stop()"));
  assertMatch((await project.doctor()).join("|"), /^1(\|guard.mjs has changed[^|]*){2}$/);
  await project.install("claude-code", "opencode");
  project.write(".claude/settings.local.json", { disableAllHooks: true });
  assertEquals(await project.doctor(), [1, "its hooks are switched off"]);
  project.write("guard.mjs", GUARD.replace("state.setMode", "nowhere"));
  assertMatch((await project.install()).stderr, /nowhere is not defined/);
});

testGuarded(
  "doctor finds a bundle that was edited, emptied or made by another version",
  async (project) => {
    await project.install("claude-code");
    const bundle = project.read(BUNDLE);
    const unsealed = bundle.replace(/\/\/ Fingerprint.*\n/, "");
    const problems = [
      [bundle.replace("forbidden", "forgotten"), /has been edited/],
      [unsealed, /has been edited/],
      ["", /is empty/],
      [sealed(BUNDLE, unsealed.replace(/(?<=is-ai-agent )\S+/, "0.0.9")), /from version 0.0.9/],
    ];
    for (const [text, problem] of problems) {
      project.write(BUNDLE, text);
      const [code, found] = await project.doctor();
      assertEquals([code, problem.test(found)], [1, true], found);
    }
    project.write(BUNDLE, bundle);
    project.write(CLAUDE, `// mine\n${project.read(CLAUDE)}`);
    assertMatch(
      (await project.hooks(["doctor"])).stdout,
      /remove the comments and trailing commas/,
    );
  },
);

testGuarded("doctor runs nothing that somebody else wrote", async (project) => {
  const settings = { hooks: { PreToolUse: [{ hooks: [{ command: ": > ran" }] }] } };
  project.write(CLAUDE, settings);
  await project.install("claude-code");
  assertEquals(await project.doctor(), [0]);
  project.write(CLAUDE, project.read(CLAUDE).replaceAll('"node ', '": > ran; node '));
  assertEquals(await project.doctor(), [1, "what is registered is not what the guard now needs"]);
  assert(!existsSync(join(project.root, "ran")));
});

testGuarded("doctor reads Codex's approvals, and gives none", async (project) => {
  project.write("guard.mjs", GUARD.replace("stop() {},", ""));
  await project.install("codex");
  const before = project.files();
  assertEquals(await project.doctor(), [
    1,
    "it does not trust this project",
    "nobody has approved the hook",
  ]);
  assertEquals(project.files(), before);
  const { command } = JSON.parse(project.read(".codex/hooks.json")).hooks.PreToolUse[0].hooks[0];
  // `deno task agents` checks this form against the real Codex.
  const hooks = [{ async: false, command, timeout: 60, type: "command" }];
  const hash = createHash("sha256").update(JSON.stringify({ event_name: "pre_tool_use", hooks }))
    .digest("hex");
  const key = `"${project.root}/.codex/hooks.json:pre_tool_use:0:0"`;
  const approved = `[hooks.state.${key}]\r\ntrusted_hash = "sha256:${hash}" # mine\r\n`;
  const cases = {
    [approved]: [0],
    [`${approved}enabled = false`]: [1, "this hook is switched off"],
    [`${approved}[features]\nhooks = false`]: [1, "its hooks are switched off"],
    [approved.replace(hash, "0")]: [1, "its approval is for another version of the hook"],
    [`[hooks.state]\n${key} = { trusted_hash = "sha256:${hash}" }`]: [0],
    [`${approved}note = """\nenabled = false\n"""`]: [0],
  };
  for (const [text, expected] of Object.entries(cases)) {
    writeFile(
      project.home,
      ".codex/config.toml",
      `[projects."${project.root}"]\ntrust_level = 'trusted'\n${text}`,
    );
    assertEquals(await project.doctor(), expected);
  }
});

testGuarded("doctor reads Pi's trust, where the nearest folder decides", async (project) => {
  await project.install("pi");
  const untrusted = [1, "it does not trust this project"];
  assertEquals(await project.doctor(), untrusted);
  writeFile(project.home, ".pi/agent/trust.json", { [project.home]: true });
  assertEquals(await project.doctor(), [0]);
  writeFile(project.home, ".pi/agent/trust.json", { [project.home]: true, [project.root]: false });
  assertEquals(await project.doctor(), untrusted);
});

testGuarded("doctor checks a plugin from a copy, as a host would run it", async (project) => {
  function build(code, events) {
    const files = pluginFiles({ name: "guard", version: "1.0.0", script: "hook.mjs", events });
    for (
      const [path, text] of Object.entries({ ...files, "hook.mjs": code, "gemini/hook.mjs": code })
    ) {
      project.write(`plugin/${path}`, text);
    }
    return project.doctor("plugin");
  }
  const call =
    'await runHook({ plugin: "guard", stateIn: "config" }, { beforeTool: ({ state }) => state.setMode("x"), stop() {} });';
  const bundled = `import { runHook } from "${NODE.url("src/hooks/mod")}"; ${call}`;
  assertEquals(await build(bundled, ["beforeTool", "stop"]), [0]);
  assertEquals(await build(bundled, ["stop"]), [
    1,
    ...Array(2).fill("the handler beforeTool is not registered"),
  ]);
  const [code, problem] = await build(`import { runHook } from "is-ai-agent/hooks"; ${call}`, [
    "stop",
  ]);
  assertEquals(code, 1);
  assertMatch(problem, /did not start: .*Cannot find package 'is-ai-agent'/);
  assertEquals((await build("", ["stop"]))[0], 2);
  assert(!existsSync(join(project.home, ".claude")));
});

testGuarded("doctor tries the guard as a host would find it", async (project) => {
  await project.install("claude-code", "opencode");
  const { code, stdout } = await project.hooks(["doctor"], join(project.root, "web"));
  assertEquals(code, 1);
  assertMatch(
    stdout,
    /^Not OK: Claude Code[^]*does not read the project's settings[^]*\nOK: OpenCode/,
  );

  // npx puts the project's own programs on PATH, and a host does not.
  const onlyFromNpx = join(project.root, "node_modules/.bin");
  mkdirSync(onlyFromNpx);
  symlinkSync(PATHS.node, join(onlyFromNpx, "node"));
  assertMatch(
    (await project.hooks(["doctor"], project.root, { PATH: onlyFromNpx })).stdout,
    /node.*not found/,
  );

  const git = { PATH: project.pathWith({ node: PATHS.node, git: which("git") }) };
  const problemsWith = async (ignored) => {
    project.write(".gitignore", ignored);
    return (await project.hooks(["doctor"], project.root, git)).stdout.match(
      /git ignores the bundle/g,
    )?.length;
  };
  await exec([which("git"), "init", "-q"], { cwd: project.root });
  assertEquals([await problemsWith("*.cjs"), await problemsWith(".*"), await problemsWith("")], [
    2,
    undefined,
    undefined,
  ]);
});

testGuarded(
  "hooks plugin writes a folder that works, and raises its version on a change",
  async (project) => {
    const versionAfter = async (...args) => {
      assertEquals((await project.hooks(["plugin", "guard.mjs", "plugin", ...args])).code, 0);
      return JSON.parse(project.read("plugin/gemini/gemini-extension.json")).version;
    };
    assertEquals([await versionAfter(), await versionAfter()], ["1.0.0", "1.0.0"]);
    project.write("guard.mjs", GUARD.replace("forbidden", "other"));
    assertEquals([await versionAfter(), await versionAfter("--set-version", "2.0.0")], [
      "1.0.1",
      "2.0.0",
    ]);
    assertEquals(await project.doctor("plugin"), [0]);
    project.write("theirs/hooks/hooks.json", "{}");
    assertMatch((await project.hooks(["plugin", "guard.mjs", "theirs"])).stderr, /did not make/);
  },
);
