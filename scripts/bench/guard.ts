// What an installed guard costs for each call, beside cc-safety-net.

import { join } from "node:path";
import { npmInstall } from "../support/install.ts";
import { capture, runtimePaths } from "../support/project.ts";
import { installedCli } from "./commands.ts";
import { type Bench, benchEnv, listed, medians, type Row } from "./measure.ts";

const CALLS = {
  "a harmless call": "cd src && git status | head -5",
  "a denied call": "git push --force",
};

/** The guard that `hooks install` writes, started by its line for Claude Code. */
export async function guardRows(bench: Bench): Promise<Row[]> {
  const cwd = join(bench.dir, "guarded");
  const env = { ...benchEnv(bench, true), CLAUDE_PROJECT_DIR: cwd };
  await npmInstall(cwd, ["cc-safety-net@2.4.5"]);
  await capture(["git", "init", "-q"], { cwd });
  const install = ["hooks", "install", "--host", "claude-code"];
  await capture([runtimePaths().node, installedCli(bench), ...install], { cwd, env });
  const settings = JSON.parse(Deno.readTextFileSync(join(cwd, ".claude/settings.json")));
  const rows: Row[] = [];
  for (const [name, command] of Object.entries(CALLS)) {
    const call = { hook_event_name: "PreToolUse", session_id: "s", cwd, tool_name: "Bash" };
    const input = JSON.stringify({ ...call, tool_input: { command } });
    const timeOf = (line: string) => async (): Promise<number> => {
      const start = performance.now();
      const answer = await capture(["/bin/sh", "-c", line], { cwd, env, input });
      if (answer.includes('"deny"') !== name.includes("denied")) {
        throw new Error(`${line} gave ${answer}`);
      }
      return performance.now() - start;
    };
    const { ours, ...others } = await medians(bench.rounds, {
      ours: timeOf(settings.hooks.PreToolUse[0].hooks[0].command),
      "cc-safety-net": timeOf(
        "node node_modules/cc-safety-net/dist/bin/cc-safety-net.js hook --claude-code",
      ),
    });
    rows.push({
      measure: `An installed guard with the seven rules, ${name}`,
      ours: `${ours.toFixed(1)} ms`,
      against: listed(others, "ms"),
      value: ours / others["cc-safety-net"],
      unit: "×",
      target: 0.85,
    });
  }
  return rows;
}
