// Tells a shell that reads a person's typing from one that runs a command.

import { programOf } from "./launch.ts";

/** The names of shells. */
// deno-fmt-ignore
export const SHELLS: readonly string[] = [
  "sh", "bash", "dash", "ash", "zsh", "ksh", "mksh", "csh", "tcsh", "fish", "nu", "elvish", "xonsh",
  "pwsh", "powershell", "cmd",
];

/**
 * These flags take a value, which must not be mistaken for a script. Editors start their terminals
 * with them.
 */
const FLAGS_WITH_VALUE =
  /^(?:[-+][ilsx]*[oO]|--rcfile|--init-file|-C|--init-command|--config|--execute)$/;
const RUNS_COMMAND = /^(?:-[a-z]*c[a-z]*$|--command|\/c$)/;
const STAYS_OPEN = /^(?:-noexit|\/k)$/i;

/** Whether this is a shell with no `-c` and no script. */
export function isInteractiveShell([first = "", ...args]: readonly string[]): boolean {
  // A login shell has a dash before its name.
  if (!SHELLS.includes(programOf({ argv: [first.replace(/^-/, ""), ...args] }).name ?? "")) {
    return false;
  }
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (STAYS_OPEN.test(arg)) return true;
    if (RUNS_COMMAND.test(arg) || !/^[-+]/.test(arg)) return false;
    if (FLAGS_WITH_VALUE.test(arg)) index++;
  }
  return true;
}
