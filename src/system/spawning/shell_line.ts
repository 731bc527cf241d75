import { signalBlindly } from "../processes/signals.ts";
import { builtin } from "../runtime/builtins.ts";
import { isWindows } from "../runtime/globals.ts";

const MOST_OUTPUT = 100_000;

/** What to run in a shell. */
export interface ShellScript {
  line: string;
  input: string;
  /** The line is for PowerShell, and not for the system's usual shell. */
  isPowerShell: boolean;
}

/** Whether this system has cmd and PowerShell in place of sh. */
export function usesWindowsShells(): boolean {
  return isWindows();
}

/** Runs a line in a shell. Its status is null if it had to be ended at the time limit. */
export function runLine(
  { line, input, isPowerShell }: ShellScript,
  cwd: string,
  env: Record<string, string | undefined>,
  limitMs: number,
): Promise<{ status: number | null; stdout: string; stderr: string }> {
  const child = builtin("child_process").spawn(line, {
    cwd,
    env,
    shell: isPowerShell ? "powershell.exe" : true,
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
