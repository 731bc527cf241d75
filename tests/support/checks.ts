// The two servers that the tests of `check` run against.

import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { projectFiles } from "../../src/background/check/project_files.ts";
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

/** A project's files, for a server that was ready at this time. */
export function filesOf(project, readyAt = 0) {
  const record = { project, started_at: new Date(readyAt).toISOString() };
  return projectFiles(record, { edits: [], sources: [] });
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
