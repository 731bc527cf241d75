// The lines that start an installed guard. People commit them, so a line holds no path of a machine.
// Its code is in double quotes and has no `$` or `%`, so sh, cmd and PowerShell all pass it on as it is.

import { type Runtime, type RuntimeName, RUNTIMES } from "../../system/runtime/runtimes.ts";
import { HOSTS, SETUPS } from "../hosts/table.ts";
import type { HostId } from "../types.ts";
import { type Lines, linesFor } from "./lines.ts";

/** What the lines start. */
export interface Start {
  /** The bundle, from the folder that holds the host's settings or from the home folder. */
  file: string;
  isUsers: boolean;
  host: HostId;
  runtime: RuntimeName;
}

/** Code that sets `f` to the bundle. It looks upwards, since the agent may have moved to a subfolder. */
function search({ builtin }: Runtime, start: string, file: string): string {
  const isMissing = `!${builtin("fs")}.existsSync(f=d+'/${file.replaceAll("../", "")}')`;
  return `let d=${start},f;while(${isMissing}&&d!=(d=${builtin("path")}.dirname(d)));`;
}

function commandFor({ file, isUsers, host, runtime: name }: Start, isGuard: boolean): string {
  const runtime = RUNTIMES[name];
  const { pathToTop, isReadByOthers } = SETUPS[host]();
  const known = pathToTop?.[isUsers ? "user" : "project"];
  if (known !== undefined) return `${runtime.run} ${known}${file} ${host}`;

  const { projectVariable } = HOSTS[host];
  const start = `${projectVariable ? `process.env.${projectVariable}||` : ""}process.cwd()`;
  // The hosts that borrow this line have no switch for it, and block a call only on status 2.
  const mustExitWith2 = isGuard && isReadByOthers;
  const isSearched = !isUsers && !isReadByOthers;
  const top = isUsers ? `${runtime.builtin("os")}.homedir()` : `(${start})`;
  const words = [host, ...isUsers ? ["user"] : [], ...mustExitWith2 ? ["guard"] : []];
  const call = `${runtime.load}(${isSearched ? "f" : `${top} + '/${file}'`})('${
    words.join("','")
  }')`;
  const code = mustExitWith2
    ? `try{${call}}catch(e){console.error(e.message);process.exit(2)}`
    : call;
  return `${runtime.evaluate} "${isSearched ? search(runtime, start, file) : ""}${code}"`;
}

/** The lines that start a bundle. With `isGuard`, they block the call if it fails. */
export function bundleLines(start: Start, isGuard: boolean): Lines {
  // A bundle or its runtime always says why it failed, so the line needs no reason of its own.
  return linesFor(SETUPS[start.host](), { command: commandFor(start, isGuard), isGuard });
}
