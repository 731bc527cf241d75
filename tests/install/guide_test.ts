// The guards in the docs are ones that a reader can copy.

import { assertEquals, assertMatch } from "@std/assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ERROR, WATCHER } from "../support/checks.ts";
import { codeBlocks } from "../support/docs.ts";
import { testGuarded } from "../support/guarded.ts";
import { exec, NODE, PATHS } from "../support/processes.ts";
import { kill } from "../support/servers.ts";

const [guard, test] = codeBlocks("docs/hooks.md", "js");

/** What the installed guard does with each line. */
async function decisions(project, code, lines) {
  project.write("guard.mjs", code);
  await project.install("claude-code");
  const settings = join(project.root, ".claude/settings.json");
  return Object.fromEntries(
    await Promise.all(
      Object.keys(lines).map(async (line) => {
        const { stdout } = await project.call(settings, line, { payload: { cwd: project.root } });
        const { permissionDecision, updatedInput } =
          JSON.parse(stdout || "{}").hookSpecificOutput ?? {};
        return [line, permissionDecision ?? updatedInput?.command ?? "pass"];
      }),
    ),
  );
}

testGuarded(
  "the guide's guard reads a line as a shell does",
  async (project) => {
    const lines = {
      "cd web && cat .env.local": "deny",
      "cat .env.example": "pass",
      'echo "git push -f" .env': "pass",
      "git push origin +main": "deny",
      "rm -rf $DIR": "deny",
      "cd web && rm -rf dist": "pass",
    };
    assertEquals(await decisions(project, guard, lines), lines);
  },
);

testGuarded("the examples for commands do what the page says", async (project) => {
  const lines = {
    "cd web && npm publish": "ask",
    "git -C web log -3 | cat": "git --no-pager -C web log -3 | cat",
    "git --no-pager log": "pass",
  };
  assertEquals(await decisions(project, codeBlocks("docs/commands.md", "js")[0], lines), lines);
});

testGuarded("the guide's guard passes its test, and becomes a plugin", async (project) => {
  const node = (name, code) => exec([PATHS.node, project.write(name, code)], { cwd: project.root });
  project.write("guard.mjs", guard);
  assertEquals((await node("guard.test.mjs", test)).code, 0);
  const steps = codeBlocks("docs/hooks.md", "sh").find((code) => code.includes("hooks plugin"));
  const { env } = project;
  const line = steps.replaceAll("npx is-ai-agent", "node node_modules/is-ai-agent/esm/cli.js");
  const { code, stdout } = await exec(["/bin/sh", "-ec", line], { cwd: project.root, env });
  assertEquals([code, stdout.match(/^OK/gm)?.length], [0, 2], stdout);
});

testGuarded(
  "the stop hook sends the agent back for an error, and not when check cannot tell",
  async (project) => {
    project.write("guard.mjs", codeBlocks("docs/recipes.md", "js").at(-1));
    project.write("source.ts", "");
    await project.install("claude-code");
    const options = { cwd: project.root, env: { ...project.env, IS_AI_AGENT: "0" } };
    const cli = (...args) => exec([...NODE.cli, ...args], options);
    const { command } = JSON.parse(project.read(".claude/settings.json")).hooks.Stop[0].hooks[0];
    const input = JSON.stringify({ hook_event_name: "Stop", cwd: project.root });
    const stop = async () => (await exec(["/bin/sh", "-c", command], { ...options, input })).stdout;
    const started = await cli("run", "--background", "-o", "json", "--", ...WATCHER);
    const { log_file } = JSON.parse(started.stdout);
    try {
      project.write("source.ts", ERROR);
      assertMatch(await stop(), /"block".*source\.ts:2:5/);
      // With no supervisor, the restart is refused.
      const { owner } = JSON.parse(readFileSync(log_file.replace(/log$/, "json"), "utf8"));
      await kill(owner.pid);
      project.write("source.ts", "the server says nothing to this");
      assertEquals([await stop(), (await cli("check")).code], ["", 2]);
    } finally {
      await cli("stop");
    }
  },
);
