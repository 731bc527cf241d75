// The process table where there is no /proc: one call to ps or PowerShell.

import { attempt } from "../util/errors.ts";
import { builtin } from "./builtins.ts";
import { linkTarget } from "./platform.ts";
import { isOlder, type LiveProcess, type ProcessTable } from "./process_table.ts";
import type { WindowsProcess } from "./tools.ts";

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

type Row = LiveProcess & { line: string; busyMs?: number };

/** A table of rows that were all read at once. `split` turns a command line into its words. */
export function tableOf(rows: readonly Row[], split: (line: string) => string[]): ProcessTable {
  const byPid = new Map(rows.map((row) => [row.pid, row]));
  return {
    pids: () => [...byPid.keys()],
    find: (pid) => byPid.get(pid),
    argumentsOf: (pid) => split(byPid.get(pid)?.line ?? ""),
    variableOf: () => undefined,
    // A listing does not say which folder a relative path starts from.
    followLink: (_, path) => path.startsWith("/") ? linkTarget(path) : undefined,
    busyMsOf: (pid) => byPid.get(pid)?.busyMs ?? 0,
  };
}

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
