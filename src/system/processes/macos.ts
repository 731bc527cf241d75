// Processes on macOS, and on any other Unix without /proc: one call to ps.

import { attempt } from "../../util/errors.ts";
import { builtin } from "../runtime/builtins.ts";
import { platform } from "../runtime/platform.ts";
import { lsof } from "./lsof.ts";
import { type ProcessReader, type ProcessTable, tableOf } from "./table.ts";
import { toolOutput } from "./tools.ts";

const MAX_SPACES_IN_PATH = 4;
const WORDS_TO_REJOIN = 16;

function isFile(path: string): boolean {
  return !!attempt(() => builtin("fs").statSync(path).isFile());
}

/**
 * Splits a command line from ps into words. ps joins them with spaces, so only the disk can tell
 * the program `/Users/pi smith/sh` from `/Users/pi`.
 */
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

/** The columns that {@linkcode psTable} reads. */
export const PS_COLUMNS: readonly string[] = ["pid", "ppid", "pgid", "stat", "lstart", "args"];

/**
 * Returns a function that looks up one more column for a process. It calls ps only when the first
 * value is needed.
 */
function lazyColumn(list: () => string): (pid: number) => string {
  let values: Map<number, string> | undefined;
  return (pid) => {
    values ??= new Map(
      [...(attempt(list) ?? "").matchAll(/^ *(\d+) +(.*)$/gm)]
        .map(([, pid, value = ""]) => [Number(pid), value]),
    );
    return values.get(pid) ?? "";
  };
}

/** Reads the output of ps. `ps` calls it again, for the columns that few callers need. */
export function psTable(
  output: string,
  ps: (columns: string[], ...flags: string[]) => string,
): ProcessTable {
  const pattern = /^ *(\d+) +(\d+) +(\d+) +([^Z\s])\S* +(\w+ \w+ +\d+ [\d:]+ \d+) *(.*)$/gm;
  const rows = [...output.matchAll(pattern)].map((
    [, pid, parent, group, state, start = "", line = ""],
  ) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    session: Number(group),
    isSuspended: state === "T",
    start,
    line,
  }));
  const lineWithVariables = lazyColumn(() => ps(["pid", "args"], "-E"));
  const timeOf = lazyColumn(() => ps(["pid", "time"]));
  return {
    ...tableOf(rows, splitPsLine),
    variableOf(pid, name): string | undefined {
      // ps prints the variables after the arguments. We cut the arguments off, since one of them
      // could look like a variable.
      const variables = lineWithVariables(pid).slice(
        rows.find((row) => row.pid === pid)?.line.length,
      );
      return variables.split(" ").find((pair) => pair.startsWith(`${name}=`))?.slice(
        name.length + 1,
      );
    },
    // Apple's ps gives minutes and seconds, such as 12:03.50.
    busyMsOf: (pid) =>
      timeOf(pid).split(":").reduce((sum, part) => sum * 60 + Number(part), 0) * 1000 || 0,
  };
}

/** These columns of every process, with times that read the same for every caller. */
export function ps(columns: readonly string[], ...flags: string[]): string {
  const args = ["-A", "-ww", ...flags, ...columns.flatMap((column) => ["-o", `${column}=`])];
  // Under the C locale, ps escapes the accents in a path.
  const LC_CTYPE = platform() === "darwin" ? "en_US.UTF-8" : "C.UTF-8";
  return toolOutput("/bin/ps", args, { LANG: "C", LC_CTYPE, TZ: "UTC" });
}

export const macos: ProcessReader = {
  cost: "program",
  readTable: () => psTable(ps(PS_COLUMNS), ps),
  timeOf: (start) => Date.parse(`${start} UTC`),
  openNames: (pids, descriptors) => attempt(() => lsof(["-d", descriptors.join()], pids)) ?? [],
};
