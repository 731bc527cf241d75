// Runs a command as if we were not there: same stdio, signals and exit status.

import { platform } from "../system/platform.ts";
import { readProcStat } from "../system/proc.ts";
import { identify } from "../system/processes.ts";
import { attempt } from "../system/runtime.ts";
import type { Child, Exit } from "../system/spawn.ts";
import { isTerminal } from "../system/stdio.ts";
import { atTime } from "../util/time.ts";
import { startChild } from "./child.ts";
import { type Claim, update } from "./record.ts";
import { terminateTree } from "./terminate.ts";

const KEYBOARD_SIGNALS = ["SIGINT", "SIGQUIT", "SIGBREAK"];
const POSIX_SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"] as const;
const WINDOWS_SIGNALS = ["SIGINT", "SIGBREAK"] as const;

/** Then Ctrl-C reaches the command by itself, and a second one would cut its shutdown short. */
function hasKeyboard(): boolean {
  if (platform() === "windows") return true;
  const stat = platform() === "linux" ? attempt(() => readProcStat("self")) : undefined;
  return stat ? stat.group === stat.terminalGroup : isTerminal("stdin");
}

/** Runs a command to its end, passing on the signals that we get meanwhile. */
export async function runTransparently(
  command: readonly string[],
  place: { cwd: string; env: Record<string, string | undefined> },
  onStart?: (child: Child) => void,
): Promise<Exit> {
  let child: Child | undefined;
  const listeners = (platform() === "windows" ? WINDOWS_SIGNALS : POSIX_SIGNALS).map((signal) => {
    function forward(): void {
      if (!child || (KEYBOARD_SIGNALS.includes(signal) && hasKeyboard())) return;
      const { pid } = child;
      attempt(() => globalThis.process.kill(pid, signal));
    }
    globalThis.process.on(signal, forward);
    return { signal, forward };
  });
  try {
    child = await startChild(command, { ...place, stdio: "inherit" });
    onStart?.(child);
    return await child.exit;
  } finally {
    for (const { signal, forward } of listeners) globalThis.process.off(signal, forward);
  }
}

/** Runs a claimed command in the foreground, and keeps its record true. */
export async function runInForeground(
  claim: Claim,
  env: Record<string, string | undefined>,
): Promise<Exit> {
  const { command, project, expires_at } = claim.record;
  let cancelExpiry: (() => void) | undefined;
  let expiry: Promise<void> | undefined;
  const exit = await runTransparently(command, { cwd: project, env }, ({ pid }) => {
    const server = identify(pid);
    // The command has started, so a record that cannot be written must not end it.
    attempt(() => update(claim, { server, ready: true }));
    cancelExpiry = atTime(expires_at, () => expiry = terminateTree(server));
  });
  cancelExpiry?.();
  await expiry;
  attempt(() =>
    update(claim, { end: { reason: expiry ? "expired" : "exited", status: exit.status } })
  );
  return exit;
}
