// The system's own programs, for where there is no /proc. They are named by full path, so that
// no file in a project can stand in for them. Each function throws if its program fails.

import { builtin } from "../runtime/builtins.ts";

const TIMEOUT_MS = 5000;

/** What a program prints. */
export function toolOutput(
  file: string,
  args: string[],
  env?: Record<string, string | undefined>,
): string {
  return builtin("child_process").execFileSync(file, args, {
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: TIMEOUT_MS,
    killSignal: "SIGKILL",
    maxBuffer: 64 * 1024 * 1024,
    windowsHide: true,
  });
}
