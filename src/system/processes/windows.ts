// Processes on Windows: one call to PowerShell.

import { isOlder, type ProcessReader, type ProcessTable, tableOf } from "./table.ts";
import { toolOutput } from "./tools.ts";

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
const LISTING_SCRIPT: string =
  "ConvertTo-Json -Compress @(Get-CimInstance Win32_Process | ForEach-Object { @{ " +
  "pid = $_.ProcessId; parent = $_.ParentProcessId; line = $_.CommandLine -creplace '[^ -~]', '?'; " +
  "start = [string]$(if ($_.CreationDate) { $_.CreationDate.ToUniversalTime().Ticks }); " +
  "localStart = [string]$_.CreationDate.Ticks; " +
  "busyMs = ($_.UserModeTime + $_.KernelModeTime) / 10000 } })";

/** Every process on Windows. */
export function windowsProcesses(): WindowsProcess[] {
  const file = windowsTool("WindowsPowerShell\\v1.0\\powershell.exe");
  // PowerShell 7 points this variable at its own modules, which Windows PowerShell cannot load.
  const env = Object.fromEntries(
    Object.entries(globalThis.process.env).filter(([name]) =>
      name.toUpperCase() !== "PSMODULEPATH"
    ),
  );
  const args = ["-NoProfile", "-NonInteractive", "-Command", LISTING_SCRIPT];
  const listing = toolOutput(file, args, env);
  try {
    return JSON.parse(listing);
  } catch {
    // The parser's own message would quote other processes' arguments.
    throw new Error("PowerShell gave no list of processes");
  }
}

/**
 * Reads Windows' process table, which has no variables and no sessions like those of Unix. We treat
 * an unbroken chain of parents as one session. That works because a launcher such as `start` exits
 * once it has opened an app.
 */
export function windowsTable(processes: readonly WindowsProcess[]): ProcessTable {
  const byPid = new Map(processes.map((row) => [row.pid, row]));
  function firstAncestor(row: WindowsProcess): number {
    const chain = new Set([row]);
    for (const child of chain) {
      const parent = byPid.get(child.parent);
      if (parent && !isOlder(child, parent)) chain.add(parent);
    }
    return [...chain].at(-1)?.pid ?? row.pid;
  }
  return tableOf(
    processes.map((row) => ({
      ...row,
      line: row.line ?? "",
      group: 0,
      session: firstAncestor(row),
      isSuspended: false,
    })),
    (line) => line.match(/(?:"[^"]*"|[^\s"])+/g)?.map((word) => word.replaceAll('"', "")) ?? [],
  );
}

export const windows: ProcessReader = {
  cost: "slow",
  readTable(): ProcessTable {
    // webpack 5.114's minifier turns these two statements into invalid code if they are one.
    const rows = windowsProcesses();
    return windowsTable(rows);
  },
  // Its ticks are 100 ns long, and count from the year 1.
  timeOf: (start) => Number(start) / 10_000 + Date.parse("0001-01-01T00:00:00Z"),
  openNames: () => [],
};
