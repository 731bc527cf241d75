// Walks from this process up to the first one.

import { attempt, errorCode } from "../../util/errors.ts";
import { isOlder, type LiveProcess, type ProcessTable } from "./table.ts";
import { processReader, readProcessTable } from "./processes.ts";
import { globals, isPermitted } from "../runtime/globals.ts";

/** A process above this one. */
export interface TreeProcess {
  /** Null for one that was only described to us. */
  pid: number | null;
  argv: readonly string[];
  /** Where a path in its arguments leads, if that can be told. */
  followLink?: ((path: string) => string | undefined) | undefined;
  /** Whether it was started with this variable. False where that cannot be read. */
  hasVariable?: ((name: string) => boolean) | undefined;
  /** Whether its stdin is a terminal, where the system says. */
  readsTerminal?: (() => boolean | undefined) | undefined;
}

/** The processes above one, nearest first. */
export interface Tree {
  processes: TreeProcess[];
  /**
   * Whether the walk reached the first process. If so, a process that is not in the list is not
   * above us.
   */
  isWhole: boolean;
  /** Set if the walk ended at a parent that has gone. It tells whether a process may be above that gap. */
  mayBeAboveGap?: (pid: number) => boolean;
  /** The error that ended the walk. */
  problem?: string;
}

function problemOf(error: unknown): string {
  // We give only the kind of error, because the message of a failed command can quote other
  // processes' arguments.
  return (error as Error).name === "NotCapable"
    ? "needs --allow-all"
    : errorCode(error) ?? "the system did not list it";
}

/** One process of a table, with its arguments. */
export function processIn(table: ProcessTable, pid: number): TreeProcess {
  return {
    pid,
    argv: table.argumentsOf(pid),
    followLink: (path) => table.followLink(pid, path),
    hasVariable: (name) => table.variableOf(pid, name) !== undefined,
    readsTerminal: () => table.readsTerminal?.(pid),
  };
}

function startedBefore(child: LiveProcess, table: ProcessTable): (pid: number) => boolean {
  return (pid) => {
    const process = attempt(() => table.find(pid));
    return !!process && !isOlder(child, process);
  };
}

/** Follows parents from `pid`, which is left out, until one is missing, denied or seen twice. */
export function walkFrom(pid: number, table: ProcessTable): Tree {
  const processes: TreeProcess[] = [];
  const seen = new Set([0, pid]);
  try {
    let child = table.find(pid);
    while (child && !seen.has(child.parent)) {
      const parent = table.find(child.parent);
      // Windows keeps a dead parent's pid, which a later process may have.
      if (!parent || isOlder(child, parent)) {
        return { processes, isWhole: false, mayBeAboveGap: startedBefore(child, table) };
      }
      seen.add(parent.pid);
      processes.push(processIn(table, parent.pid));
      child = parent;
    }
    // The walk also ends at a process whose parent is outside its container, so only pid 1 proves a
    // whole tree.
    return { processes, isWhole: processes.at(-1)?.pid === 1 };
  } catch (error) {
    return { processes, isWhole: false, problem: problemOf(error) };
  }
}

/** Whether reading the tree means starting ps or PowerShell. */
export function isWalkSlow(): boolean {
  return processReader().cost !== "free";
}

/** The processes above this one. Never throws and never prompts. */
export function walkProcessTree(): Tree {
  try {
    const { pid } = globals.Deno ?? globalThis.process ?? {};
    if (pid === undefined) return { processes: [], isWhole: false, problem: "no process object" };
    // Deno guards /proc with --allow-all, and starting a program takes run, env and read.
    const needs = isWalkSlow() ? ["read", "env", "run"] as const : ["read"] as const;
    if (!needs.every((name) => isPermitted({ name }))) {
      return { processes: [], isWhole: false, problem: "needs --allow-all" };
    }
    // An ancestor had loaded its program before it started us, and checking that costs 0.5 ms.
    return walkFrom(pid, readProcessTable({ waits: false }));
  } catch (error) {
    return { processes: [], isWhole: false, problem: problemOf(error) };
  }
}
