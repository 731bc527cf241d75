// Runs a command in the foreground as if we were not there. It shares our stdio, and gets each
// signal exactly once.

import { attempt } from "../../util/errors.ts";
import { sleep } from "../../util/time.ts";
import { readProc } from "../processes/linux.ts";
import { readProcessTable } from "../processes/processes.ts";
import { isWindows } from "../runtime/globals.ts";
import { onSignals, sendSignal } from "../processes/signals.ts";
import { type Child, shellCommand, spawn, type SpawnOptions } from "./spawn.ts";
import { isTerminal } from "../runtime/stdio.ts";

const POSIX_SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"];
/** The console sends these to the command too. */
const WINDOWS_SIGNALS = ["SIGINT", "SIGBREAK"];
/**
 * A program that signals a whole tree does so one process at a time. This is how long we let it
 * take.
 */
const SENDER_MS = 20;

// No runtime says whether a signal was sent to us alone or to our whole process group, which
// includes the command. So we keep a small shell in the group. If it still answers after a signal,
// the signal was ours alone.
const WITNESS = "trap exit QUIT; while read -r _; do echo; done";

function startWitness(): Promise<Child | undefined> {
  const options: SpawnOptions = { cwd: "/", env: {}, stdio: ["pipe", "pipe", "ignore"] };
  return spawn(shellCommand(WITNESS), options).catch(() => undefined);
}

function isUnderNohup(): boolean {
  const ignored = attempt(() => /^SigIgn:\s*\w*(\w)$/m.exec(readProc("self/status"))?.[1]) ?? "0";
  // Node forgets which signals were ignored when it started. But bash and zsh put the program that
  // they ran in $_, which shows nohup.
  return parseInt(ignored, 16) % 2 === 1 || /(^|\/)nohup$/.test(globalThis.process.env._ ?? "");
}

/** Starts a command in the foreground. Until it exits, a signal that reaches only us is passed on. */
export async function spawnAttached(
  command: readonly string[],
  options: SpawnOptions,
): Promise<Child> {
  const keepsNohup = !isWindows() && isUnderNohup();
  let witness = isWindows() ? undefined : startWitness();
  let isOver = false;
  let isLooking = false;
  async function passOn(signal: string): Promise<Child | undefined> {
    const [last, { pid }] = await Promise.all([witness, started, sleep(SENDER_MS)]);
    const wasOursAlone = !last || await last.answers();
    if (wasOursAlone && !isOver) sendSignal(pid, signal);
    if (wasOursAlone) return last;
    last.closeStdin();
    return isOver ? undefined : startWitness();
  }
  const stopListening = onSignals(isWindows() ? WINDOWS_SIGNALS : POSIX_SIGNALS, (signal) => {
    if (witness && !(keepsNohup && signal === "SIGHUP")) {
      witness = passOn(signal).catch(() => undefined);
    }
  });
  // A program that reads keys itself suspends only itself on Ctrl-Z. The person's shell is waiting
  // for us, so we must be suspended too before their prompt can return.
  const stopFollowing = onSignals(
    !isWindows() && isTerminal("stdin") ? ["SIGCHLD"] : [],
    async () => {
      if (isLooking) return;
      isLooking = true;
      const [child] = await Promise.all([started.catch(() => undefined), sleep(SENDER_MS)]);
      if (child && !isOver && attempt(() => readProcessTable().find(child.pid))?.isSuspended) {
        sendSignal(0, "SIGTSTP");
      }
      // On macOS, reading the process table runs ps, and its end is another SIGCHLD.
      await sleep(SENDER_MS);
      isLooking = false;
    },
  );
  // A child starts with every signal at its default, so one that we ignore must be ignored again
  // for it.
  const started = spawn(
    keepsNohup ? shellCommand('trap "" HUP; exec "$@"', ...command) : command,
    options,
  );
  async function finish(): Promise<void> {
    isOver = true;
    stopListening();
    stopFollowing();
    const last = await witness;
    last?.closeStdin();
    await last?.exit;
  }
  try {
    const child = await started;
    return { ...child, exit: child.exit.finally(finish) };
  } catch (error) {
    await finish();
    throw error;
  }
}
