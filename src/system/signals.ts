import { attempt } from "../util/errors.ts";
import { platform } from "./platform.ts";
import { readProcStat } from "./proc.ts";
import { isTerminal } from "./stdio.ts";

const KEYBOARD_SIGNALS = ["SIGINT", "SIGQUIT", "SIGBREAK"];
const POSIX_SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"] as const;
const WINDOWS_SIGNALS = ["SIGINT", "SIGBREAK"] as const;

/** Then Ctrl-C reaches the command by itself, and a second one would cut its shutdown short. */
function hasKeyboard(): boolean {
  if (platform() === "windows") return true;
  const stat = platform() === "linux" ? attempt(() => readProcStat("self")) : undefined;
  return stat ? stat.group === stat.terminalGroup : isTerminal("stdin");
}

/** Passes the signals that we get on to a child. Returns a function that stops doing so. */
export function forwardSignals(childPid: () => number | undefined): () => void {
  const listeners = (platform() === "windows" ? WINDOWS_SIGNALS : POSIX_SIGNALS).map((signal) => {
    function forward(): void {
      const pid = childPid();
      if (!pid || (KEYBOARD_SIGNALS.includes(signal) && hasKeyboard())) return;
      attempt(() => globalThis.process.kill(pid, signal));
    }
    globalThis.process.on(signal, forward);
    return { signal, forward };
  });
  return () => {
    for (const { signal, forward } of listeners) globalThis.process.off(signal, forward);
  };
}
