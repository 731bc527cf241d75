// The shell lines that a host runs. Most hosts let a call run when its hook exits with 1, as one that
// cannot start does, and block it on 2. So a guard's line turns every failure into 2.

import type { Adapter, HookSettings } from "../hosts/adapter.ts";
import { GUARD_FAILED } from "../hosts/common.ts";

/** Means the same in sh and in cmd. */
const OR_DENY = ` || (echo ${GUARD_FAILED} 1>&2 && exit 2)`;

/**
 * Means the same in sh and in PowerShell 5.1, which has no `||`. In sh, `$true` is empty and `$?` is 0
 * on success. In PowerShell both are then 1. So their difference is 0 only on success in either.
 */
const THEN_DENY = "; exit $((2*!!($true-$?))) # If this guard cannot start, mend or remove it.";

const THEN_DENY_IN_POWERSHELL =
  `; if (-not $?) { [Console]::Error.WriteLine('${GUARD_FAILED}'); exit 2 }`;

function withEnding(line: string, ending: string): string {
  const bare = line.trimEnd().replace(/(?<!\\);$/, "");
  // A comment would swallow the ending, and on a line of its own that can only be a new statement.
  if (!/(^|\s)#/.test(bare)) return bare + ending;
  return ending.startsWith(";") ? `${bare}\n${ending.slice(2)}` : `(${bare}\n)${ending}`;
}

/** The lines for one hook. With `isGuard`, they block the call if the command fails. */
export function linesFor(
  { onWindows, closesByItself }: Adapter,
  command: string,
  commandWindows: string | undefined,
  isGuard: boolean,
): Pick<HookSettings, "command" | "windows"> {
  const isClosed = isGuard && !closesByItself;
  const ownKey = typeof onWindows === "object" ? onWindows.key : undefined;
  // PowerShell turns every status but 0 into 1, unless it is told to pass it on.
  const passesStatus = ownKey === "powershell";
  const given = commandWindows ?? (ownKey && (isClosed || passesStatus) ? command : undefined);
  const windowsEnding = isClosed ? THEN_DENY_IN_POWERSHELL : passesStatus && "; exit $LASTEXITCODE";
  // In PowerShell a line that starts with a quote is only text, unless `&` calls it.
  const line = given && windowsEnding
    ? withEnding(given.replace(/^\s*(?=["'])/, "& "), windowsEnding)
    : given;
  return {
    command: isClosed
      ? withEnding(command, onWindows === "powershell" ? THEN_DENY : OR_DENY)
      : command,
    windows: line ? { [ownKey ?? "commandWindows"]: line } : undefined,
  };
}
