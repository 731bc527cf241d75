// The shell lines that a host runs. Most hosts block a call when its hook exits with 2, but let it run on
// 1, which is what a hook that cannot start gives. So a guard's line turns every failure into 2, unless
// the host has a setting that blocks on any failure.

import type { HookSettings, Setup } from "../hosts/setup.ts";

/** A hook's lines, in the form that its host takes. */
export type Lines = Pick<HookSettings, "command" | "windows">;

/** What a hook runs. */
export interface HookCommand {
  command: string;
  /** The PowerShell line for Windows, if it differs. */
  commandWindows?: string | undefined;
  /** The lines are to block the call if the command fails. */
  isGuard: boolean;
  /** What they then print, in plain words. Codex takes status 2 with no output for a pass. */
  reason?: string | undefined;
}

/**
 * Exits with 0 after a success and 2 after a failure, in both sh and PowerShell, which have no `if` or
 * `||` in common. `!$?` is 1 after a success in sh, but after a failure in PowerShell. `!!(1/2)` tells
 * the two apart, since only sh rounds a half down to 0.
 */
const EXIT_IN_BOTH_SHELLS = "; exit $((2*!(!$?-!!(1/2))))";

function withEnding(line: string, ending: string): string {
  const bare = line.trimEnd().replace(/(?<!\\);$/, "");
  // A comment in the command would swallow the ending. The ending then goes on its own line, where it
  // must be a whole statement.
  if (!/(^|\s)#/.test(bare)) return bare + ending;
  return ending.startsWith(";") ? `${bare}\n${ending.slice(2)}` : `(${bare}\n)${ending}`;
}

function closedInSh(line: string, reason: string | undefined): string {
  return withEnding(line, reason ? ` || (echo ${reason} 1>&2 && exit 2)` : " || exit 2");
}

/** PowerShell 5.1 has no `||`. */
function closedInPowerShell(line: string, reason: string | undefined): string {
  const telling = reason ? `[Console]::Error.WriteLine('${reason}'); ` : "";
  return withEnding(line, `; if (-not $?) { ${telling}exit 2 }`);
}

/** The lines for a command, in the form that this host takes. */
export function linesFor(
  { onWindows, closesByItself }: Setup,
  { command, commandWindows, isGuard, reason }: HookCommand,
): Lines {
  const needsEnding = isGuard && !closesByItself;
  const ownKey = typeof onWindows === "object" ? onWindows.key : undefined;
  // In PowerShell a line that starts with a quote is only text, unless `&` calls it.
  const powershell = (commandWindows ?? command).replace(/^\s*(?=["'])/, "& ");
  const windows = needsEnding
    ? closedInPowerShell(powershell, reason)
    // PowerShell turns every status but 0 into 1, unless it is told to pass it on.
    : ownKey === "powershell"
    ? withEnding(powershell, "; exit $LASTEXITCODE")
    : commandWindows;
  const closed = onWindows === "powershell"
    ? withEnding(command, EXIT_IN_BOTH_SHELLS)
    : closedInSh(command, reason);
  return {
    command: needsEnding ? closed : command,
    windows: windows && (ownKey || commandWindows)
      ? { [ownKey ?? "commandWindows"]: windows }
      : undefined,
  };
}
