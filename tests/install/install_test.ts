import { assert, assertEquals, assertMatch } from "@std/assert";
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { HOSTS } from "../../src/hooks/hosts/table.ts";
import { hookManifest } from "../../src/hooks/mod.ts";
import { BUNDLE, CLAUDE, decisionOf, GUARD, testGuarded } from "../support/guarded.ts";
import { exec, PATHS, sleep, writeFile } from "../support/processes.ts";

testGuarded(
  "every host's files can be committed, are written once, and go again",
  async (project) => {
    const before = project.files();
    const hosts = Object.keys(HOSTS).flatMap((host) => ["--host", host]);
    assertMatch(
      (await project.hooks(["install", "guard.mjs", "--dry-run", ...hosts])).stdout,
      /would write/,
    );
    assertEquals(project.files(), before);
    const { code, stdout } = await project.install(...Object.keys(HOSTS));
    assertEquals([code, stdout.match(/: wrote /g).length, stdout.match(/with --user/g).length], [
      0,
      29,
      2,
    ]);
    const installed = project.files();
    assert(!/my home|is-ai-agent-\w+\//.test(Object.values(installed).join()));
    assert(!(await project.install(...Object.keys(HOSTS))).stdout.includes("wrote"));
    const { hooks } = JSON.parse((await project.hooks(["doctor", "-o", "json"])).stdout);
    assertEquals(hooks.filter(({ milliseconds }) => milliseconds > 0).length, 22);
    // The guard sets its mode on every call, so this also shows that the state was left alone.
    assertEquals(project.files(), installed);
    rmSync(join(project.root, "guard.mjs"));
    assertEquals(
      (await project.hooks(["uninstall", "../guard.mjs"], join(project.root, "web"))).code,
      0,
    );
    assertEquals(project.files(), {});
  },
);

testGuarded("with no host named, it takes those that there are signs of", async (project) => {
  assertMatch((await project.install()).stderr, /Give --host with any of/);
  mkdirSync(join(project.home, ".qwen"));
  project.write("CLAUDE.md", "");
  assertEquals((await project.install()).stdout.match(/wrote \S+/g), [
    `wrote ${BUNDLE}`,
    `wrote ${CLAUDE}`,
    "wrote .qwen/settings.json",
    "wrote .agent-guards/.gitattributes",
  ]);
});

testGuarded("a guard for the user works outside its project", async (project) => {
  await project.hooks(["install", "guard.mjs", "--user", "--host", "claude-code"]);
  assert(
    existsSync(join(project.home, ".agent-guards")) &&
      !existsSync(join(project.root, ".agent-guards")),
  );
  const { stdout } = await project.call(join(project.home, CLAUDE), "forbidden", { cwd: "/" });
  assertMatch(stdout, /reason-for-denial/);
  assertEquals(await project.doctor(), [0]);
  assertMatch((await project.hooks(["uninstall", "guard.mjs"])).stdout, /removed/);
});

testGuarded(
  "an entry stands down only for a host that the payload proves, and that covers the event",
  async (project) => {
    const call = async (more) => await project.call(join(project.root, CLAUDE), "forbidden", more);
    const fromCursor = {
      payload: { cursor_version: "1", hook_event_name: "preToolUse", tool_name: "Shell" },
    };
    await project.install("claude-code");
    assertMatch((await call(fromCursor)).stdout, /"permission":"deny"/);
    await project.install("cursor", "github-copilot", "devin", "grok-build");
    assertEquals((await call(fromCursor)).stdout, "{}");
    const inherited = [
      "CURSOR_VERSION",
      "COPILOT_CLI",
      "DEVIN_PROJECT_DIR",
      "GROK_HOOK_EVENT",
      "GEMINI_PROJECT_DIR",
    ];
    for (const name of inherited) {
      assertEquals(decisionOf(await call({ [name]: "1" })), "deny", name);
    }
    const { hooks: { preToolUse: [entry], stop } } = JSON.parse(project.read(".cursor/hooks.json"));
    for (const hooks of [{ stop }, { preToolUse: [{ ...entry, matcher: "Read" }] }]) {
      project.write(".cursor/hooks.json", { version: 1, hooks });
      assertMatch((await call(fromCursor)).stdout, /"permission":"deny"/);
    }
  },
);

testGuarded(
  "a second install writes new options in place, and names what it replaces",
  async (project) => {
    await project.install("claude-code", "cursor", "opencode");
    const settings = JSON.parse(project.read(CLAUDE));
    const [group] = settings.hooks.PreToolUse;
    assertEquals(group.hooks[0].timeout, 60);
    group.matcher = "Bash";
    settings.hooks.Stop[0].hooks[0].command += " # mine";
    settings.hooks.PreToolUse.push({ hooks: [{ command: `sha256sum ${BUNDLE}` }] });
    project.write(CLAUDE, settings);
    for (const path of [BUNDLE, ".opencode/plugins/guard.js"]) {
      project.write(
        path,
        `${project.read(path)}// mine`,
      );
    }
    project.write(
      "guard.mjs",
      GUARD.replace('"guard"', '"guard", onError: "allow", timeoutMs: 100_000'),
    );
    const { stdout } = await project.install("claude-code");
    assertEquals(stdout.match(/(?<=replaces )(matcher: "Bash"|command|what was changed)/g), [
      "what was changed",
      'matcher: "Bash"',
      "command",
      "what was changed",
    ]);
    const [ours, theirs] = JSON.parse(project.read(CLAUDE)).hooks.PreToolUse;
    assertEquals([ours.matcher, ours.hooks[0].timeout, theirs], [
      undefined,
      140,
      settings.hooks.PreToolUse[1],
    ]);
    assert(!project.read(".cursor/hooks.json").includes("failClosed"));
    assertEquals(await project.doctor(), [0]);
  },
);

testGuarded("installs at the same time all land", async (project) => {
  const names = ["a", "b", "c", "d"];
  const hosts = ["claude-code", "codex", "cursor", "droid"].flatMap((host) => ["--host", host]);
  for (const name of names) project.write(`${name}.mjs`, GUARD);
  // They wait for this lock, and so all come to write at once.
  const lock = project.write(".agent-guards.lock", "");
  const running = Promise.all(
    names.map((name) => project.hooks(["install", `${name}.mjs`, ...hosts])),
  );
  await sleep(4000);
  assert(!existsSync(join(project.root, CLAUDE)));
  rmSync(lock);
  assertEquals((await running).map(({ code }) => code), [0, 0, 0, 0]);
  assertEquals(JSON.parse(project.read(CLAUDE)).hooks.PreToolUse.length, 4);
});

testGuarded(
  "a dangling link in a linked folder is followed from where it really is",
  async (project) => {
    mkdirSync(join(project.root, "dotfiles/claude"), { recursive: true });
    symlinkSync("dotfiles/claude", join(project.root, ".claude"));
    symlinkSync("../shared/claude.json", join(project.root, CLAUDE));
    const { code, stdout } = await project.install("claude-code");
    assertEquals([code, existsSync(join(project.root, "shared"))], [2, false]);
    assertMatch(stdout, /leads nowhere/);
    mkdirSync(join(project.root, "dotfiles/shared"));
    assertEquals((await project.install("claude-code")).code, 0);
    assertMatch(project.read("dotfiles/shared/claude.json"), /guard\.cjs/);
  },
);

testGuarded(
  "each host's hooks go where it reads them, and switch no others off",
  async (project) => {
    const theirs = [{ hooks: [{ command: "theirs" }] }];
    const keysOf = (path, ...keys) =>
      Object.keys(keys.reduce((it, key) => it[key], JSON.parse(project.read(path))));
    writeFile(project.home, ".openhands/hooks.json", { stop: theirs });
    assertMatch(
      (await project.install("openhands")).stdout,
      /alone, since it would hide your own hooks/,
    );
    project.write(".openhands/hooks.json", { pre_tool_use: theirs });
    project.write(".factory/hooks.json", { PreToolUse: theirs });
    project.write(".devin/hooks.json", { hooks: { pre_read_code: [{ command: "theirs" }] } });
    const before = project.files();
    await project.install("openhands", "droid", "windsurf", "kiro", "cline");
    assertEquals(keysOf(".openhands/hooks.json"), ["pre_tool_use", "Stop"]);
    assertEquals([
      keysOf(".factory/hooks.json", "PreToolUse"),
      keysOf(".factory/settings.json", "hooks"),
    ], [["0", "1"], ["Stop"]]);
    assert(keysOf(".devin/hooks.json", "hooks").includes("pre_run_command"));
    const { version, hooks } = JSON.parse(project.read(".kiro/hooks/guard.json"));
    assertEquals([version, hooks.map(({ trigger, action }) => `${trigger} ${action.type}`)], [
      "v1",
      ["PreToolUse command", "Stop command"],
    ]);
    assertMatch(project.read(".clinerules/hooks/PreToolUse.ps1"), /\.agent-guards\/guard\.cjs/);
    assertEquals(await project.doctor(), [1, "it does not trust this project"]);
    const trust = writeFile(project.home, ".factory/settings.json", {
      trustedFolders: { [project.home]: {} },
    });
    assertEquals(await project.doctor(), [0]);
    await project.hooks(["uninstall", "guard.mjs"]);
    rmSync(trust);
    for (const path of [BUNDLE, ".agent-guards/.gitattributes"]) {
      delete before[`/it's a project/${path}`];
    }
    assertEquals(project.files(), before);

    const moved = { CRUSH_GLOBAL_CONFIG: `${project.home}/c`, APPDATA: `${project.home}/a` };
    const args = [
      "install",
      "guard.mjs",
      "--user",
      ...["crush", "devin", "kimi-code"].flatMap((it) => ["--host", it]),
    ];
    assertMatch(
      (await project.hooks(args, project.root, moved)).stdout,
      /c\/crush.json[^]*a\/devin\/config.json[^]*\[\[hooks\]\]/,
    );
  },
);

testGuarded(
  "a person's settings come back byte for byte, with their links and permissions",
  async (project) => {
    const theirs = '{ "hooks": [{ "type": "command", "command": "touch theirs" }] }';
    const texts = [
      `\uFEFF{\r\n\t// mine\r\n\t"a": 1.0, /* b */\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n\t\t\t${theirs} // é\r\n\t\t],\r\n\t},\r\n}`,
      `{"hooks":{"Stop":[${theirs}]},"z":"$&"}`,
      '{\n    "model": "x" // last\n}\n',
      "{\n  // only a comment\n}\n",
    ];
    const real = project.write("dotfiles/settings.json", "");
    chmodSync(real, 0o660);
    mkdirSync(join(project.root, ".qwen"));
    const link = join(project.root, ".qwen/settings.json");
    symlinkSync("../dotfiles/settings.json", link);
    for (const text of texts) {
      project.write("dotfiles/settings.json", text);
      await project.install("qwen-code");
      const installed = project.read("dotfiles/settings.json");
      assertEquals(await project.doctor(), [0], installed);
      assertEquals(/[^\r]\n/.test(installed), /[^\r]\n/.test(text));
      assertEquals(/^ /m.test(installed), /^ /m.test(text));
      await project.hooks(["uninstall", "guard.mjs"]);
      assertEquals(project.read("dotfiles/settings.json"), text);
    }
    assertEquals([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777], [true, 0o660]);
    linkSync(real, join(project.root, "twin"));
    await project.install("qwen-code");
    assertMatch(project.read("twin"), /guard\.cjs/);
    assert(!Object.keys(project.files()).some((path) => path.endsWith("theirs")));
  },
);

testGuarded(
  "uninstall spares another guard, and a hook that was added to our group",
  async (project) => {
    project.write("second.mjs", GUARD);
    await project.install("claude-code");
    await project.hooks(["install", "second.mjs", "--host", "claude-code"]);
    const settings = JSON.parse(project.read(CLAUDE));
    settings.hooks.Stop[0].hooks.push({ command: "theirs" });
    project.write(CLAUDE, settings);
    await project.hooks(["uninstall", "guard.mjs"]);
    settings.hooks.PreToolUse.shift();
    settings.hooks.Stop[0].hooks.shift();
    assertEquals(JSON.parse(project.read(CLAUDE)), settings);
  },
);

testGuarded("what cannot be changed safely is named and left alone", async (project) => {
  project.write(CLAUDE, '{\n"a": }');
  project.write(".qwen/settings.json", '{ "hooks": [] }');
  project.write(".pi/extensions/guard.js", "// mine");
  Deno.writeFileSync(
    project.write(".gemini/settings.json", ""),
    new Uint8Array([123, 34, 233, 34, 58, 49, 125]),
  );
  const before = project.files();
  const { code, stdout } = await project.install("claude-code", "qwen-code", "pi", "gemini-cli");
  rmSync(join(project.root, ".agent-guards"), { recursive: true });
  assertEquals([code, stdout.match(/left \S+ alone/g).length, project.files()], [2, 4, before]);
  assertMatch(stdout, /settings.json alone, since it is not valid JSON at line 2/);
  project.write("guard.mjs", GUARD.replace("stop()", "stpo()"));
  assertMatch((await project.install("codex")).stderr, /does not work.*stpo/);
  assert(!Object.keys(project.files()).some((path) => path.includes(".codex")));
});

testGuarded(
  "the files for OpenCode and Pi obey the guard, and deny when it cannot load",
  async (project) => {
    await project.install("opencode", "pi");
    project.write("package.json", { type: "module" });
    const url = (path) => JSON.stringify(pathToFileURL(join(project.root, path)));
    const script = writeFile(
      project.root,
      "hosts.mjs",
      `
    import openCode from ${url(".opencode/plugins/guard.js")};
    import extension from ${url(".pi/extensions/guard.js")};
    const [cwd, pi, seen] = [process.cwd(), {}, []];
    const before = (await openCode.server({ directory: cwd }))["tool.execute.before"];
    const hooks = {};
    const domain = { hook: (name, handler) => hooks[name] = handler };
    await openCode.setup({ location: { directory: cwd }, tool: domain, session: domain });
    extension({ on: (name, handler) => pi[name] = handler });
    const context = { cwd, sessionManager: { getSessionId: () => "s" }, ui: { confirm: () => true } };
    for (const command of ["forbidden", "old", "asked"]) {
      const [args, input] = [{ command }, { command }];
      seen.push(await before({ tool: "bash" }, { args }).then(() => args.command, () => "denied"));
      const call = { tool: "shell", input: { command } };
      seen.push(await hooks["execute.before"](call).then(() => call.input.command, () => "denied"));
      seen.push(await pi.tool_call({ toolName: "bash", input }, context) ? "denied" : input.command);
    }
    console.log(seen.join(" "));`,
    );
    const run = async () =>
      (await exec([PATHS.node, script], { cwd: project.root, env: project.env })).stdout.trim();
    const obeyed = "denied denied denied new new new denied denied asked";
    assertEquals(await run(), obeyed);
    const installed = project.files();
    // The files that hookManifest gives stand alone.
    for (
      const [host, folder] of Object.entries({
        opencode: ".opencode/plugins",
        pi: ".pi/extensions",
      })
    ) {
      const command = `node ${BUNDLE} ${host}`;
      project.write(
        `${folder}/guard.js`,
        hookManifest({ host, command, events: ["beforeTool"] })["hook.js"],
      );
    }
    assertEquals(await run(), obeyed);
    for (const [path, text] of Object.entries(installed)) {
      writeFile(project.home, path.slice(1), text);
    }
    for (const text of ["not valid (", ""]) {
      project.write(BUNDLE, text);
      assertEquals(await run(), Array(9).fill("denied").join(" "));
    }
  },
);
