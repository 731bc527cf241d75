// The shell lines that a host runs. Most hosts let a call run when its hook exits with 1, as one that
// cannot start does, and block it on 2. So a guard's line turns every failure into 2. It also gives a
// reason, since Codex and Gemini CLI take status 2 with no output for a pass.

import type { HookSettings, Setup } from "../hosts/setup.ts";

/** A hook's lines, in the form that its host takes. */
export type Lines = Pick<HookSettings, "command" | "windows">;

/** What a guard's line says when the guard exits with an error. It has only characters that no shell treats specially. */
export const GUARD_FAILED =
  "The guard stopped this call. If the guard could not start then ask the user to repair or remove it.";

function withEnding(line: string, ending: string): string {
  const bare = line.trimEnd().replace(/(?<!\\);$/, "");
  // A comment would swallow the ending, and on a line of its own that can only be a new statement.
  if (!/(^|\s)#/.test(bare)) return bare + ending;
  return ending.startsWith(";") ? `${bare}\n${ending.slice(2)}` : `(${bare}\n)${ending}`;
}

/** A line for sh or cmd that blocks the call, with this reason, if it fails. */
export function orDeny(line: string, reason: string): string {
  return withEnding(line, ` || (echo ${reason} 1>&2 && exit 2)`);
}

/** The same for PowerShell 5.1, which has no `||`. */
export function orDenyInPowerShell(line: string, reason: string): string {
  return withEnding(line, `; if (-not $?) { [Console]::Error.WriteLine('${reason}'); exit 2 }`);
}

/** One line for either shell. PowerShell takes `<# … #>` for a comment, and sh takes all from ` #>` for one. */
export function shOrPowerShell(sh: string, powershell: string): string {
  return `echo \`# <#\` >/dev/null; ${sh}; exit #> | Out-Null; ${powershell}`;
}

/** One line for either shell. cmd takes the part for sh as quoted text, and sh takes the rest for a comment. */
export function shOrCmd(sh: string, cmd: string): string {
  return `set _='"'; ${sh}; exit #" & ${cmd}`;
}

/** In PowerShell a line that starts with a quote is only text, unless `&` calls it. */
function asCall(line: string): string {
  return line.replace(/^\s*(?=["'])/, "& ");
}

/** The lines for a command. With `isGuard`, they block the call if it fails. */
export function linesFor(
  { onWindows, closesByItself }: Setup,
  command: string,
  commandWindows: string | undefined,
  isGuard: boolean,
): Lines {
  const isClosed = isGuard && !closesByItself;
  const ownKey = typeof onWindows === "object" ? onWindows.key : undefined;
  const powershell = asCall(commandWindows ?? command);
  const closed = orDenyInPowerShell(powershell, GUARD_FAILED);
  // PowerShell turns every status but 0 into 1, unless it is told to pass it on.
  const open = ownKey === "powershell"
    ? withEnding(powershell, "; exit $LASTEXITCODE")
    : commandWindows;
  const windows = isClosed && (ownKey || commandWindows) ? closed : open;
  const sh = isClosed ? orDeny(command, GUARD_FAILED) : command;
  return {
    command: isClosed && onWindows === "powershell" ? shOrPowerShell(sh, closed) : sh,
    windows: windows ? { [ownKey ?? "commandWindows"]: windows } : undefined,
  };
}
