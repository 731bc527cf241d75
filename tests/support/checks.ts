// The two servers that the tests of `check` run against.

import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { fromRoot, PATHS, writeFile } from "./processes.ts";

export const WATCHER = [PATHS.node, fromRoot("tests/support/watcher.cjs")];
export const ERROR = "print:source.ts(2,5): error TS1: broken";

export async function watching(project, env, ...flags) {
  const save = (text) => writeFile(project.cwd, "source.ts", text);
  save("");
  const server = await project.agentRuns(["run", ...flags, "--", ...WATCHER], env);
  return { save, server, check: (...args) => project.asAgent("check", ...args) };
}

export async function serving(project, files, env) {
  const save = (name, text) => writeFile(project.cwd, name, text);
  const all = { "app.js": "", "public/index.html": "hello", ...files };
  for (const [name, text] of Object.entries(all)) if (text !== null) save(name, text);
  const command = [PATHS.node, fromRoot("tests/support/site.cjs")];
  const server = await project.agentRuns(["run", "--", ...command], env);
  return { save, server, check: (...args) => project.asAgent("check", ...args) };
}

/** The exit status, and then each problem's level and place. */
export function verdict({ cwd }, { code, problems }) {
  return [
    code,
    ...problems.map(({ level, file, line }) =>
      file ? `${level} ${relative(realpathSync(cwd), file)}:${line}` : level
    ),
  ];
}
