// The lines that `hooks install` registers, in the shells that run them.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { which } from "../../scripts/support/project.ts";
import { bundleLines, HOSTS } from "../../src/hooks/internal.ts";
import { attempt } from "../../src/util/errors.ts";
import { BUNDLE, CLAUDE, decisionOf, GUARD, testGuarded } from "../support/guarded.ts";
import { exec, PATHS } from "../support/processes.ts";

const PWSH = attempt(() => which("pwsh"));
const CURSOR = ".cursor/hooks.json";

/** The three scripts in which Cursor's SDK 1.5.3 runs a line, each with its shell. */
const WRAPPERS = [
  [["/bin/sh", "-c"], (line, payload) => `${line} <<'END'\n${payload}\nEND`],
  [
    [PWSH, "-NoProfile", "-Command"],
    (line, payload) => `@'\n${payload}\n'@ | & ${line}; exit $LASTEXITCODE`,
  ],
  [
    [PWSH, "-NoProfile", "-Command"],
    (line, _, file) => `Get-Content ${file} -Raw | & { $input | ${line} }; exit $LASTEXITCODE`,
  ],
].filter(([[shell]]) => shell);

Deno.test("a line is short, and names one runtime", () => {
  for (const host of Object.keys(HOSTS)) {
    for (const isUsers of [false, true]) {
      const { command, windows = {} } = bundleLines({
        file: BUNDLE,
        host,
        isUsers,
        runtime: "node",
      }, true);
      for (const line of [command, ...Object.values(windows)]) {
        assert(line.length <= 215, `${host}: ${line.length}`);
        assertEquals(line.match(/\b(node|bun|deno)\b|#/g), ["node"]);
      }
    }
  }
});

testGuarded("the lines that Cursor reads work in each of its wrappers", async (project) => {
  await project.hooks(["install", "guard.mjs", "--user", "--host", "cursor"]);
  const lineIn = (path) => {
    const [entry] = Object.values(JSON.parse(project.read(path)).hooks)[0];
    return entry.command ?? entry.hooks[0].command;
  };
  async function answers(path, command) {
    const call = { hook_event_name: "preToolUse", cursor_version: "1", tool_name: "Shell" };
    const payload = JSON.stringify({ ...call, tool_input: { command } });
    project.write("payload.json", payload);
    const env = { HOME: project.home, CLAUDE_PROJECT_DIR: project.root };
    const runs = await Promise.all(
      WRAPPERS.map(([shell, wrap]) =>
        exec([...shell, wrap(lineIn(path), payload, "payload.json")], { cwd: project.root, env })
      ),
    );
    return [
      ...new Set(runs.map(({ code, stdout }) => code ? "failed" : JSON.parse(stdout).permission)),
    ];
  }
  const hostile = "$(: > ran) `: > ran`\nEND\n'@\n: > ran";
  for (
    const [host, path] of [["claude-code", CLAUDE], ["cursor", CURSOR], ["cursor", `../${CURSOR}`]]
  ) {
    await project.install(host);
    assertEquals([await answers(path, "forbidden"), await answers(path, hostile)], [["deny"], [
      undefined,
    ]], path);
  }
  rmSync(join(project.root, BUNDLE));
  assertEquals([await answers(CLAUDE, hostile), await answers(CURSOR, hostile)], [["failed"], [
    "failed",
  ]]);
  assert(!existsSync(join(project.root, "ran")));
  assertEquals(JSON.parse(project.read(CLAUDE)).hooks.PreToolUse[0].hooks[0].onFailure, "block");
});

testGuarded(
  "on each runtime, the line finds the bundle, and denies when it is broken or gone",
  async (project) => {
    // The user's guard of the same name passes every call.
    project.write("../guard.mjs", GUARD.replace('"forbidden"', '"nothing"'));
    await project.hooks(["install", "../guard.mjs", "--user", "--host", "qwen-code"]);
    const files = [CLAUDE, ".codex/hooks.json", ".factory/settings.json", ".qoder/settings.json"];
    const hosts = ["claude-code", "codex", "droid", "qoder"].flatMap((host) => ["--host", host]);
    for (const [runtime, program] of Object.entries(PATHS)) {
      const PATH = project.pathWith({ [runtime]: program });
      const calls = async (command, more) => {
        const runs = files.map((file) =>
          project.call(join(project.root, file), command, { PATH, ...more })
        );
        return [...new Set((await Promise.all(runs)).map(decisionOf))];
      };
      await project.hooks(["install", "guard.mjs", "--runtime", runtime, ...hosts], project.root, {
        PATH,
      });
      // The agent may have broken these, and must be able to repair them.
      for (const name of ["package.json", "deno.json"]) project.write(name, "{");
      assertEquals([await calls("forbidden"), await calls("ls")], [["deny"], ["pass"]], runtime);
      for (const name of ["package.json", "deno.json"]) rmSync(join(project.root, name));
      assertEquals(
        (await project.hooks(["doctor"], project.root, { PATH })).stdout.match(/^OK: Claude/m)
          ?.length,
        1,
      );
      // Claude Code's own switch blocks on the status of a runtime that is missing.
      assertEquals(await calls("ls", { PATH: "/nowhere" }), ["status 127", "blocked"]);
      for (const text of ["not valid (", "", undefined]) {
        if (text === undefined) rmSync(join(project.root, BUNDLE));
        else project.write(BUNDLE, text);
        assertEquals(await calls("ls"), ["blocked"], `${runtime}: ${text}`);
        // Status 2 would keep the agent from ever stopping.
        const { command } = JSON.parse(project.read(CLAUDE)).hooks.Stop[0].hooks[0];
        const env = { ...project.env, PATH };
        assertEquals((await exec(["/bin/sh", "-c", command], { cwd: project.root, env })).code, 1);
      }
      const { stderr } = await project.call(join(project.root, files[1]), "ls", { PATH });
      assertMatch(stderr, /this project's guard.cjs is missing/);
    }
  },
);

testGuarded("the lines do the same in PowerShell", async (project) => {
  await project.install("gemini-cli", "codex", "cline");
  const hookIn = (path) => Object.values(JSON.parse(project.read(path)).hooks)[0][0].hooks[0];
  const run = (args, command, OS = "Windows_NT") =>
    exec([PWSH, "-NoProfile", ...args], {
      cwd: join(project.root, "web"),
      env: { HOME: project.home, OS },
      input: JSON.stringify({
        hook_event_name: "PreToolUse",
        tool_name: "Bash",
        tool_input: { command },
      }),
    });
  const lines = [
    hookIn(".gemini/settings.json").command,
    hookIn(".codex/hooks.json").commandWindows,
  ];
  const calls = async (command) =>
    (await Promise.all(lines.map((line) => run(["-Command", line], command))))
      .map(({ code, stdout }) => code || stdout.includes("deny"));
  assertEquals([await calls("forbidden"), await calls("ls")], [[true, true], [false, false]]);
  const script = ["-File", join(project.root, ".clinerules/hooks/PreToolUse.ps1")];
  assertEquals([(await run(script, "ls")).stdout, (await run(script, "forbidden", "")).stdout], [
    "",
    "",
  ]);
  rmSync(join(project.root, BUNDLE));
  assertEquals([await calls("ls"), JSON.parse((await run(script, "ls")).stdout).cancel], [
    [2, 2],
    true,
  ]);
}, { ignore: !PWSH });
