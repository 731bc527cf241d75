// The lines that start an installed guard. People commit them, so each works in every shell that its
// host uses, and holds no path of a machine. The path of a bundle never needs quotes.

import type { Setup } from "../hosts/setup.ts";
import { HOSTS } from "../hosts/table.ts";
import type { HostId } from "../types.ts";
import { type Lines, orDeny, orDenyInPowerShell, shOrCmd, shOrPowerShell } from "./lines.ts";

/** What the lines start. */
export interface Start {
  /** The bundle, from the top of the project or from the home folder. */
  file: string;
  isUsers: boolean;
  host: HostId;
}

const NO_RUNTIME = "The guard cannot run because it needs Node or Bun or Deno and none is on PATH.";

/** Each runtime, told to fetch nothing. Deno also ignores a project's settings, which the agent may have broken. */
const RUNTIMES = [
  ["node", "node"],
  ["bun", "bun --no-install"],
  ["deno", "deno run -A --no-config --cached-only --node-modules-dir=manual"],
] as const;

/** The reason for a denial when the guard gave no answer. */
export function startFailed({ file }: Start): string {
  return `The guard stopped this call. If it could not start then tell the user that it needs ${file} and Node or Bun or Deno.`;
}

function shLine({ file, isUsers, host }: Start, isGuard: boolean): string {
  const { projectVariable } = HOSTS[host];
  const path = isUsers ? `~/${file}` : file;
  const findTop = [
    ...projectVariable ? [`cd "\${${projectVariable}:-.}"`] : [],
    `while [ ! -f ${file} ] && [ ! . -ef .. ] && cd ..; do :; done`,
  ];
  const branches = RUNTIMES.map(([name, run]) =>
    `if command -v ${name} >/dev/null; then ${run} "$@"; el`
  );
  // For a file that is missing, the guard's own reason says more than a runtime's stack trace.
  const run = `${isGuard ? `[ -f ${path} ] && ` : ""}${branches.join("")}se ` +
    `echo ${NO_RUNTIME} >&2; exit ${isGuard ? 2 : 1}; fi`;
  return [...isUsers ? [] : findTop, `set -- ${path} ${host}`, run].join("; ");
}

/** It has no `$name`, which Grok Build would take for a variable that is not set. */
function powerShellLine({ file, isUsers, host }: Start): string {
  const variable = HOSTS[host].projectVariable;
  const findTop = [
    ...variable ? [`if (Test-Path env:${variable}) { cd -LiteralPath (gc env:${variable}) }`] : [],
    `while (!(Test-Path ${file}) -and (Split-Path (pwd))) { cd .. }`,
  ];
  const run = RUNTIMES.map(([name, run], index) =>
    `${index < RUNTIMES.length - 1 ? `if (gcm ${name} -ea 0)` : ""} { ${run} ${file} ${host} }`
  );
  return [...isUsers ? ["cd ~"] : findTop, run.join(" else")].join("; ");
}

/** It has no double quote, since Augment and Antigravity escape those in a way that cmd does not know. */
function cmdLine({ file, isUsers, host }: Start): string {
  const findTop = isUsers
    ? "cd /d %USERPROFILE:&=^&%"
    : `(for /l %i in (1,1,30) do @if not exist ${file} cd ..)`;
  return `${findTop} & (${RUNTIMES.map(([, run]) => `${run} ${file} ${host}`).join(" || ")})`;
}

/** The lines that start a bundle. With `isGuard`, they block the call if it fails. */
export function bundleLines(
  { onWindows, closesByItself }: Setup,
  start: Start,
  isGuard: boolean,
): Lines {
  const reason = isGuard && !closesByItself && startFailed(start);
  const closed = (line: string): string => reason ? orDeny(line, reason) : line;
  const [sh, plain] = [closed(shLine(start, isGuard)), powerShellLine(start)];
  const powershell = reason ? orDenyInPowerShell(plain, reason) : plain;
  if (typeof onWindows === "object") {
    // Windsurf obeys only a status, and PowerShell does not pass that on by itself.
    const ending = !reason && onWindows.key === "powershell" ? "; exit $LASTEXITCODE" : "";
    return { command: sh, windows: { [onWindows.key]: powershell + ending } };
  }
  return {
    command: onWindows ? shOrPowerShell(sh, powershell) : shOrCmd(sh, closed(cmdLine(start))),
  };
}
