// The process table where there is no /proc. The programs are named by full path, so that
// no file in a project can stand in for them. Both functions throw if the program fails.

import { builtin } from "./builtins.ts";

const TIMEOUT_MS = 5000;

function output(file: string, args: string[], env?: Record<string, string>): string {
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

/** These columns of every process, with times that read the same for every caller. */
export function ps(columns: string[]): string {
  const args = ["-A", "-ww", ...columns.flatMap((column) => ["-o", `${column}=`])];
  return output("/bin/ps", args, { LC_ALL: "C", TZ: "UTC" });
}

/** A row of Windows' process table. */
export interface WindowsProcess {
  pid: number;
  parent: number;
  /** Its command line, unless it is another user's. */
  line: string | null;
  /** When it started, in ticks. */
  start: string;
}

/** Every process on Windows. */
export function windowsProcesses(): WindowsProcess[] {
  const root = globalThis.process.env.SystemRoot ?? "C:\\Windows";
  const file = `${root}\\System32\\WindowsPowerShell\\v1.0\\powershell.exe`;
  const script = "ConvertTo-Json -Compress @(Get-CimInstance Win32_Process | ForEach-Object { @{ " +
    "pid = $_.ProcessId; parent = $_.ParentProcessId; line = $_.CommandLine; " +
    "start = [string]$_.CreationDate.Ticks } })";
  return JSON.parse(output(file, ["-NoProfile", "-NonInteractive", "-Command", script]));
}
