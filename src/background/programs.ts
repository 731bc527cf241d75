// Programs that change what `run` does, by name or npm package. Data, and two look-ups.

import { launchOf, programOf } from "../core/launch.ts";
import type { TreeProcess } from "../system/walk.ts";

/** They start commands and watch them, so a command that detaches looks to them like one that ended. */
// deno-fmt-ignore
const SUPERVISORS = [
  "playwright", "@playwright/test", "concurrently", "turbo", "nx", "npm-run-all", "npm-run-all2",
  "run-p", "run-s", "start-server-and-test", "start-test", "server-test", "pm2", "PM2",
];

/** A command may happen to start these, but others go on to use them. With a text, only if their arguments hold it. */
// deno-fmt-ignore
const SHARED: readonly (readonly [string, string?])[] = [
  ["turbo", " daemon"], ["nx", "/daemon/server/"], ["java", "GradleDaemon"], ["adb", "fork-server"],
  ["git", "--daemon"], ["PM2"], ["watchman"], ["sccache"], ["tmux"], ["tmux:"], ["ssh-agent"], ["gpg-agent"],
  // What `--open` and "open in editor" start.
  ["xdg-open"], ["firefox"], ["firefox-bin"], ["firefox-esr"], ["chrome"], ["chromium"], ["brave"],
  ["msedge"], ["chrome_crashpad_handler"], ["code"], ["codium"], ["cursor"], ["zed-editor"],
];

function namesOf(process: TreeProcess): (string | undefined)[] {
  const launch = launchOf(process);
  // Chromium rewrites its whole command line into the first word.
  const titled = programOf([process.argv[0]?.split(" -", 1)[0] ?? ""]);
  return [launch?.name, launch?.packages[0], titled.name];
}

/** Whether this process runs other commands and watches them. */
export function isSupervisor(process: TreeProcess): boolean {
  return namesOf(process).some((name) => SUPERVISORS.includes(name ?? ""));
}

/** Whether this is a daemon, browser or editor that serves more than the command that started it. */
export function isShared(process: TreeProcess): boolean {
  const [names, line] = [namesOf(process), process.argv.join(" ")];
  // A browser that a program drives is that program's own.
  if (/ --(headless|remote-debugging)/.test(line)) return false;
  return SHARED.some(([name, role = ""]) => names.includes(name) && line.includes(role));
}
