// Runs git.

import { attempt } from "../../util/errors.ts";
import { builtin } from "../runtime/builtins.ts";

/** How to run it. */
export interface GitOptions {
  cwd: string;
  input?: string;
  /** Variables beside this process's own. */
  env?: Record<string, string>;
  timeoutMs?: number;
}

/** What git prints. Throws, with git's own reason, if it fails, is missing or takes too long. */
export function git(args: readonly string[], options: GitOptions): string {
  const { cwd, input = "", env, timeoutMs = 10_000 } = options;
  const { status, stdout, stderr, error } = builtin("child_process").spawnSync("git", args, {
    cwd,
    input,
    env: { ...globalThis.process.env, ...env },
    encoding: "utf8",
    timeout: Math.max(1, Math.ceil(timeoutMs)),
    maxBuffer: 256 * 1024 * 1024,
    windowsHide: true,
  });
  if (status === 0) return stdout;
  throw error ?? new Error(stderr.trim().split("\n").at(-1) || `git exited with ${status}`);
}

/** Whether the repository in `cwd` ignores this file. It is false where there is no repository or no git. */
export function isIgnoredByGit(file: string, cwd: string): boolean {
  return attempt(() => git(["check-ignore", "-q", "--", file], { cwd })) !== undefined;
}
