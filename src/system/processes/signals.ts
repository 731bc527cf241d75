// Signals, to and through this process.

import { attempt } from "../../util/errors.ts";
import { isWindows } from "../runtime/globals.ts";
import { isPidTaken } from "./table.ts";
import { toolOutput } from "./tools.ts";
import { windowsTool } from "./windows.ts";

/** Signals a process that the caller knows to be its own. One that has gone is no error. */
export function sendSignal(pid: number, signal: string): void {
  // On Windows any other signal ends the process outright.
  if (!isWindows() || signal !== "SIGCONT") attempt(() => globalThis.process.kill(pid, signal));
}

/** Wakes a process of ours that listens for SIGTERM. Windows would end it outright, so there it is left to poll. */
export function nudge(pid: number): void {
  if (!isWindows()) sendSignal(pid, "SIGTERM");
}

/** Whether any process is in the group that this one led. */
export function isGroupAlive(leader: number): boolean {
  return !isWindows() && isPidTaken(-leader);
}

/** Signals a child and those below it, for when no table lists them. */
export function signalBlindly(pid: number, leadsGroup: boolean, signal: string): void {
  if (isWindows() && signal !== "SIGCONT") {
    attempt(() => toolOutput(windowsTool("taskkill.exe"), ["/T", "/F", "/PID", `${pid}`]));
  }
  sendSignal(leadsGroup && !isWindows() ? -pid : pid, signal);
}

/** Calls `listener` in place of these signals' own effect. Returns a function that undoes that. */
export function onSignals(
  signals: readonly string[],
  listener: (signal: string) => void,
): () => void {
  const undo = signals.map((signal) => {
    const call = (): void => listener(signal);
    globalThis.process.on(signal, call);
    return () => globalThis.process.off(signal, call);
  });
  return () => undo.forEach((each) => each());
}
