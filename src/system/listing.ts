// The process table where there is no /proc: one call to ps or PowerShell.

import { attempt } from "../util/errors.ts";
import { builtin } from "./builtins.ts";
import { linkTarget } from "./platform.ts";
import type { LiveProcess, ProcessTable } from "./process_table.ts";
import type { WindowsProcess } from "./tools.ts";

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

/** The columns that {@linkcode psTable} reads. */
export const PS_COLUMNS: readonly string[] = ["pid", "ppid", "pgid", "stat", "lstart", "args"];

type Row = LiveProcess & { line: string };

function tableOf(rows: readonly Row[], split: (line: string) => string[]): ProcessTable {
  const byPid = new Map(rows.map((row) => [row.pid, row]));
  return {
    pids: () => [...byPid.keys()],
    find: (pid) => byPid.get(pid),
    argumentsOf: (pid) => split(byPid.get(pid)?.line ?? ""),
    variableOf: () => undefined,
    // A listing does not say which folder a relative path starts from.
    followLink: (_, path) => path.startsWith("/") ? linkTarget(path) : undefined,
  };
}

/** Reads the output of ps. `withVariables` lists `pid args` with each process's variables after them. */
export function psTable(output: string, withVariables: () => string): ProcessTable {
  const rows = [
    ...output.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(\w+ \w+ +\d+ [\d:]+ \d+) *(.*)$/gm),
  ]
    .map(([, pid, parent, group, start = "", line = ""]) => (
      {
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        session: Number(group),
        start,
        line,
      }
    ));
  let long: Map<number, string> | undefined;
  return {
    ...tableOf(rows, splitPsLine),
    variableOf(pid, name): string | undefined {
      long ??= new Map(
        [...(attempt(withVariables) ?? "").matchAll(/^ *(\d+) +(.*)$/gm)].map((
          row,
        ) => [Number(row[1]), row[2] ?? ""]),
      );
      // An argument that looks like the variable is not the variable.
      const variables = long.get(pid)?.slice(rows.find((row) => row.pid === pid)?.line.length);
      return variables?.split(" ").find((pair) => pair.startsWith(`${name}=`))?.slice(
        name.length + 1,
      );
    },
  };
}

/** Reads Windows' process table, which has no groups and shows no variables. */
export function windowsTable(processes: readonly WindowsProcess[]): ProcessTable {
  return tableOf(
    processes.map((row) => ({ ...row, line: row.line ?? "", group: 0, session: 0 })),
    (line) => line.match(/(?:"[^"]*"|[^\s"])+/g)?.map((word) => word.replaceAll('"', "")) ?? [],
  );
}
