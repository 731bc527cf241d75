// Command lines where there is no /proc: one call to ps or PowerShell.

import { attempt } from "../util/errors.ts";
import { builtin } from "./builtins.ts";
import { linkTarget, platform } from "./platform.ts";
import { ps, type WindowsProcess, windowsProcesses } from "./tools.ts";

/** One process, as a platform describes it. */
export interface ProcessEntry {
  parent: number;
  argv: string[];
  followLink?: (path: string) => string | undefined;
  /** When it started, where a parent's pid can outlive the parent and be reused. */
  startedAt?: number;
}

/** Finds a process. Undefined means that it is gone. */
export type Lookup = (pid: number) => ProcessEntry | undefined;

const MAX_SPACES_IN_PATH = 4;
const WORDS_TO_REJOIN = 16;

function isFile(path: string): boolean {
  return !!attempt(() => builtin("fs").statSync(path).isFile());
}

/** ps joins arguments with spaces, so only the disk can tell `/Users/pi smith/sh` from `pi`. */
function splitPsLine(line: string): string[] {
  const words = line.split(" ");
  for (let index = 0; index < Math.min(words.length, WORDS_TO_REJOIN); index++) {
    if (!words[index]?.startsWith("/")) continue;
    for (let count = 1; count <= MAX_SPACES_IN_PATH + 1; count++) {
      const path = words.slice(index, index + count).join(" ");
      if (!isFile(path)) continue;
      words.splice(index, count, path);
      break;
    }
  }
  return words;
}

/** Reads the output of `ps -o pid=,ppid=,args=`. */
export function psLookup(output: string): Lookup {
  const rows = [...output.matchAll(/^ *(\d+) +(\d+) +(.*)$/gm)];
  return (pid) => {
    const [, , parent, line = ""] = rows.find((row) => Number(row[1]) === pid) ?? [];
    // ps does not say which folder a relative path starts from.
    const followLink = (path: string): string | undefined =>
      path.startsWith("/") ? linkTarget(path) : undefined;
    return parent ? { parent: Number(parent), argv: splitPsLine(line), followLink } : undefined;
  };
}

/** Reads Windows' process table. */
export function windowsLookup(processes: readonly WindowsProcess[]): Lookup {
  return (pid) => {
    const found = processes.find((process) => process.pid === pid);
    if (!found) return undefined;
    const words = found.line?.match(/(?:"[^"]*"|[^\s"])+/g) ?? [];
    const argv = words.map((word) => word.replaceAll('"', ""));
    return { parent: found.parent, argv, startedAt: Number(found.start) };
  };
}

/** Asks the system once, and answers from that. */
export function listingLookup(): Lookup {
  return platform() === "windows"
    ? windowsLookup(windowsProcesses())
    : psLookup(ps(["pid", "ppid", "args"]));
}
