// lsof, which macOS has in place of /proc. Unlike ps, it also runs in the agents' sandboxes.

import { type ProcessTable, tableOf } from "./table.ts";
import { platform } from "../runtime/platform.ts";
import { toolOutput } from "./tools.ts";

/** A process, and the names of the open files that were asked for. */
export interface LsofRow {
  pid: number;
  parent: number;
  group: number;
  command: string;
  names: string[];
}

/** Reads the output of `lsof -F`, which is one field a line, each after a letter that says which. */
export function parseLsof(output: string): LsofRow[] {
  return output.split(/^p/m).slice(1).map((block) => {
    const fields = (letter: string): string[] =>
      block.split("\n").filter((line) => line[0] === letter).map((line) => line.slice(1));
    return {
      pid: parseInt(block),
      parent: Number(fields("R")[0]),
      group: Number(fields("g")[0]),
      command: fields("c")[0] ?? "",
      names: fields("n"),
    };
  });
}

/** The open files that these flags choose, of these processes or of all. Throws if it cannot run. */
export function lsof(flags: string[], pids?: readonly number[]): LsofRow[] {
  const args = ["-nP", "-a", ...flags, "-FpRgcn", ...pids ? ["-p", pids.join()] : []];
  try {
    return parseLsof(toolOutput("/usr/sbin/lsof", args));
  } catch (error) {
    // It exits with 1 when any of the processes has no such file.
    const { status, stdout = "" } = error as { status?: number; stdout?: string };
    if (status !== 1) throw error;
    return parseLsof(stdout);
  }
}

/** A process table for where ps is refused. It has no start times, arguments or variables. */
export function lsofTable(): ProcessTable | undefined {
  const rows = platform() === "darwin" ? lsof(["-d", "cwd"]) : [];
  if (!rows.some(({ pid }) => pid === globalThis.process.pid)) return undefined;
  return tableOf(
    rows.map((row) => ({
      ...row,
      line: row.command,
      session: row.group,
      start: null,
      isSuspended: false,
    })),
    (command) => [command],
  );
}
