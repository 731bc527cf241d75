import { signalBlindly } from "../processes/signals.ts";
import { builtin } from "../runtime/builtins.ts";
import { isWindows } from "../runtime/globals.ts";

const MOST_OUTPUT = 100_000;

/** Runs a line in the system's shell. Its status is null if it had to be ended at the time limit. */
export function runLine(
  line: string,
  input: string,
  cwd: string,
  env: Record<string, string | undefined>,
  limitMs: number,
): Promise<{ status: number | null; stdout: string; stderr: string }> {
  const child = builtin("child_process").spawn(line, {
    cwd,
    env,
    shell: true,
    detached: !isWindows(),
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] = (output[name] + text).slice(-MOST_OUTPUT);
    });
  }
  child.stdin.on("error", () => {}).end(input);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      if (child.pid) signalBlindly(child.pid, true, "SIGKILL");
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      resolve({ status: null, ...output });
    }, limitMs);
    child.on("error", reject).on("close", (status) => {
      clearTimeout(timer);
      resolve({ status: status ?? 128, ...output });
    });
  });
}
