// The system's own programs, for where there is no /proc. They are named by full path, so that
// no file in a project can stand in for them. Each function throws if its program fails.

import { builtin } from "./builtins.ts";
import { platform } from "./platform.ts";

const TIMEOUT_MS = 5000;

/** What a program prints. */
export function toolOutput(file: string, args: string[], env?: Record<string, string>): string {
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
export function ps(columns: readonly string[], ...flags: string[]): string {
  const args = ["-A", "-ww", ...flags, ...columns.flatMap((column) => ["-o", `${column}=`])];
  // Under the C locale, ps escapes the accents in a path.
  const LC_CTYPE = platform() === "darwin" ? "en_US.UTF-8" : "C.UTF-8";
  return toolOutput("/bin/ps", args, { LANG: "C", LC_CTYPE, TZ: "UTC" });
}

/** The path of one of Windows' own programs. */
export function windowsTool(name: string): string {
  return `${globalThis.process.env.SystemRoot ?? "C:\\Windows"}\\System32\\${name}`;
}

/** A row of Windows' process table. */
export interface WindowsProcess {
  pid: number;
  parent: number;
  /** Its command line, unless it is another user's. */
  line: string | null;
  /** When it started, in ticks of UTC, which do not change with the clocks. */
  start: string;
  localStart?: string;
  busyMs?: number;
}

/**
 * PowerShell writes in the console's code page, where one byte of a character can look like JSON's
 * `\`. So the script prints only ASCII, which is enough for every name that we look for.
 */
export const LISTING_SCRIPT: string =
  "ConvertTo-Json -Compress @(Get-CimInstance Win32_Process | ForEach-Object { @{ " +
  "pid = $_.ProcessId; parent = $_.ParentProcessId; line = $_.CommandLine -creplace '[^ -~]', '?'; " +
  "start = [string]$(if ($_.CreationDate) { $_.CreationDate.ToUniversalTime().Ticks }); " +
  "localStart = [string]$_.CreationDate.Ticks; " +
  "busyMs = ($_.UserModeTime + $_.KernelModeTime) / 10000 } })";

/** Every process on Windows. */
export function windowsProcesses(): WindowsProcess[] {
  const file = windowsTool("WindowsPowerShell\\v1.0\\powershell.exe");
  const listing = toolOutput(file, ["-NoProfile", "-NonInteractive", "-Command", LISTING_SCRIPT]);
  try {
    return JSON.parse(listing);
  } catch {
    // The parser's own message would quote other processes' arguments.
    throw new Error("PowerShell gave no list of processes");
  }
}
