// The kinds of program that change what `run` does. Each comment says what happens to a program
// that is not listed.

import { launchOf, programOf } from "../../ancestors/launch.ts";
import { isInteractiveShell } from "../../ancestors/shells.ts";
import { hasWindows } from "../../system/processes/open_files.ts";
import type { ReadVariable } from "../../system/runtime/globals.ts";
import type { TreeProcess } from "../../system/processes/walk.ts";

/**
 * Runners start commands and watch them, so they take a command that detaches for one that has
 * ended. Under a runner that is not listed, `run` needs --foreground.
 */
// deno-fmt-ignore
const RUNNERS = [
  "playwright", "@playwright/test", "concurrently", "turbo", "nx", "npm-run-all", "npm-run-all2",
  "run-p", "run-s", "start-server-and-test", "start-test", "server-test", "pm2", "PM2",
];

/** Whether this process runs other commands and watches them. */
export function isRunner(process: TreeProcess): boolean {
  const launch = launchOf(process);
  return [launch?.name, launch?.packages[0]].some((name) => RUNNERS.includes(name ?? ""));
}

/**
 * Whether variables show a runner above us. This is for when processes cannot be listed. Playwright
 * sets the first three.
 */
export function hasRunnersVariables(read: ReadVariable): boolean {
  return (read("BROWSER") === "none" && read("FORCE_COLOR") === "1" &&
    read("DEBUG_COLORS") === "1") ||
    ["TURBO_HASH", "NX_TASK_TARGET_PROJECT", "pm_id"].some(read);
}

/** Whether a person uses this process: it shows windows, or is a shell that reads their typing. */
export function isPersons(process: TreeProcess): boolean {
  return isInteractiveShell(process.argv) || hasWindows(process.pid ?? 0, programOf(process).path);
}

/** A name for a process that holds none of its arguments, since those can hold secrets. */
export function programName(process: TreeProcess): string {
  const { path, name = path.slice(path.lastIndexOf("/") + 1) } = programOf(process);
  // If the path is not on the disk it may be a rewritten title, whose later words are arguments. So
  // we keep only its first word.
  return process.followLink?.(path) ? name : path.split(" ", 1)[0]?.split("/").at(-1) ?? "";
}
