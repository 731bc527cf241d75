// A project that has the built package and a guard, in folders with spaces in their names.

import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { exec, fromRoot, IS_WINDOWS, PATHS, testInFolder, writeFile } from "./processes.ts";

export const GUARD = `export const options = { plugin: "guard" };
console.log("loading");
export const handlers = {
  beforeTool({ tool, state }) {
    state.setMode("used");
    if (tool.command?.includes("forbidden")) return { deny: "reason-for-denial" };
    if (tool.command?.includes("asked")) return { ask: "reason-for-asking" };
    if (tool.command === "old") return { rewrite: "new" };
  },
  stop() {},
};
`;

export const CLAUDE = ".claude/settings.json";
export const BUNDLE = ".agent-guards/guard.cjs";

/** What Claude Code makes of a hook's run. */
export function decisionOf({ code, stdout }) {
  if (code !== 0) return code === 2 ? "blocked" : `status ${code}`;
  return JSON.parse(stdout || "{}").hookSpecificOutput?.permissionDecision ?? "pass";
}

export function testGuarded(name, test, { ignore = false } = {}) {
  testInFolder(name, (dir) => {
    const home = join(realpathSync(dir), "my home");
    const root = join(home, "it's a project");
    const installed = join(root, "node_modules/is-ai-agent");
    for (const name of ["esm", "package.json", "LICENSE"]) {
      cpSync(fromRoot(name), join(installed, name), { recursive: true });
    }
    for (const name of ["esbuild", "jsonc-parser", "smol-toml", "unbash"]) {
      symlinkSync(fromRoot("node_modules", name), join(root, "node_modules", name));
    }
    for (const name of [".git", "web"]) mkdirSync(join(root, name));
    // Only Node is on the path, so no agent of this machine is.
    mkdirSync(join(dir, "bin"));
    symlinkSync(PATHS.node, join(dir, "bin/node"));
    const env = { HOME: home, PATH: join(dir, "bin") };
    const cli = join(installed, "esm/cli.js");
    const hooks = (args, cwd = root, more = {}) =>
      exec([PATHS.node, cli, "hooks", ...args], { cwd, env: { ...env, ...more } });
    const project = {
      home,
      root,
      env,
      cli,
      hooks,
      /** A new folder for PATH, with only these programs. */
      pathWith(programs) {
        const folder = mkdtempSync(join(dir, "bin-"));
        for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(folder, name));
        return folder;
      },
      write: (path, text) => writeFile(root, path, text),
      read: (path) => readFileSync(join(root, path), "utf8"),
      install: (...hosts) =>
        hooks(["install", "guard.mjs", ...hosts.flatMap((host) => ["--host", host])]),
      /** The exit status, and then each problem. */
      async doctor(...args) {
        const { code, stdout } = await hooks(["doctor", ...args, "-o", "json"]);
        return [
          code,
          ...JSON.parse(stdout).hooks.flatMap(({ faults }) => faults.map((it) => it.problem)),
        ];
      },
      /** The text of every file in the home folder, without the packages. */
      files: () =>
        Object.fromEntries(
          readdirSync(home, { recursive: true, withFileTypes: true })
            .filter((entry) => entry.isFile() && !entry.parentPath.includes("node_modules"))
            .map((entry) => join(entry.parentPath, entry.name))
            .map((path) => [path.slice(home.length), readFileSync(path, "utf8")]),
        ),
      /** Runs the line that these settings have for a tool call. */
      call(file, command, { cwd = join(root, "web"), payload, ...more } = {}) {
        const line =
          JSON.parse(readFileSync(file, "utf8")).hooks.PreToolUse.at(-1).hooks[0].command;
        const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
        const input = JSON.stringify({ ...call, ...payload });
        // Claude Code gives a hook the folder whose settings it has read.
        const given = file.endsWith(CLAUDE) && { CLAUDE_PROJECT_DIR: join(file, "../..") };
        return exec(["/bin/sh", "-c", line], { cwd, env: { ...env, ...given, ...more }, input });
      },
    };
    project.write("guard.mjs", GUARD);
    return test(project);
  }, { ignore: IS_WINDOWS || ignore });
}
