// Walks from this process up to the first one.

import { errorCode } from "../util/errors.ts";
import { listingLookup, type Lookup, type ProcessEntry } from "./listing.ts";
import { platform } from "./platform.ts";
import { readProc, readProcStat } from "./proc.ts";
import { globals, isPermitted } from "./runtime.ts";

/** The processes above one, nearest first, and why the walk ended early if it did. */
export interface Walk {
  processes: { pid: number; argv: string[] }[];
  problem?: string;
}

function problemOf(error: unknown): string {
  // Only the kind of error: a failed command's message can quote other processes' arguments.
  return (error as Error).name === "NotCapable"
    ? "needs --allow-all"
    : errorCode(error) ?? "the system did not list it";
}

/** Follows parents from `pid`, which is left out, until one is missing, denied or seen twice. */
export function walkFrom(pid: number, lookup: Lookup): Walk {
  const processes: Walk["processes"] = [];
  const seen = new Set([0, pid]);
  try {
    let child = lookup(pid);
    while (child && !seen.has(child.parent)) {
      const parent = lookup(child.parent);
      if (!parent || (parent.startedAt ?? 0) > (child.startedAt ?? Infinity)) break;
      seen.add(child.parent);
      processes.push({ pid: child.parent, argv: parent.argv });
      child = parent;
    }
    return { processes };
  } catch (error) {
    return { processes, problem: problemOf(error) };
  }
}

function procLookup(pid: number): ProcessEntry {
  return { parent: readProcStat(pid).parent, argv: readProc(`${pid}/cmdline`).split("\0") };
}

/** The processes above this one. Never throws and never prompts. */
export function walkProcessTree(): Walk {
  try {
    const { pid } = globals.Deno ?? globalThis.process ?? {};
    if (pid === undefined) return { processes: [], problem: "no process object" };
    const isLinux = platform() === "linux";
    // Deno guards /proc with --allow-all, and starting a program takes run, env and read.
    const needs = isLinux ? ["read"] as const : ["read", "env", "run"] as const;
    if (!needs.every((name) => isPermitted({ name }))) {
      return { processes: [], problem: "needs --allow-all" };
    }
    return walkFrom(pid, isLinux ? procLookup : listingLookup());
  } catch (error) {
    return { processes: [], problem: problemOf(error) };
  }
}
