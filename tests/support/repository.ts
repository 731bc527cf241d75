// A real git repository.

import { mkdirSync } from "node:fs";
import { exec, writeFile } from "./processes.ts";

/** Makes one in `root`, with these files as its first commit if there are any. */
export async function newRepository(root, files = {}) {
  const identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"];
  const git = async (...args) =>
    (await exec(["git", ...identity, ...args], { cwd: root })).stdout.trim();
  const write = (path, text) => writeFile(root, path, text);
  mkdirSync(root, { recursive: true });
  await git("init", "-q", "-b", "main");
  for (const [path, text] of Object.entries(files)) write(path, text);
  await git("add", "-A");
  await git("commit", "-qm", "first");
  return { git, write };
}
