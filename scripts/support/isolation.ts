// Agents start updaters and telemetry whatever their settings say, so their code only ever
// runs with loopback as its whole network, and with no variable of ours.

import { capture, fromRoot, which } from "./project.ts";

export const SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin";

/** Runs a command in new network and pid namespaces. Its end, or the time-out, ends all in them. */
export function runIsolated(
  argv: string[],
  cwd: string,
  env: Record<string, string>,
  seconds: number,
): Promise<string> {
  const unshare = [
    which("unshare"),
    ...Deno.uid() === 0 ? [] : ["-r"],
    "-n",
    "-p",
    "-f",
    "--kill-child",
    "--mount-proc",
  ];
  const withLoopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  return capture([
    which("timeout"),
    "-s",
    "KILL",
    String(seconds),
    ...unshare,
    ...withLoopback,
    ...argv,
  ], {
    cwd,
    env: { PATH: SYSTEM_PATH, ...env },
  });
}

/** The same for a script of ours and its arguments. A shell is the first process, since it reaps orphans. */
export function runScriptIsolated(
  [script = "", ...args]: string[],
  cwd: string,
  env: Record<string, string>,
  seconds: number,
): Promise<string> {
  const argv = [
    "sh",
    "-c",
    '"$@"; exit',
    "sh",
    Deno.execPath(),
    "run",
    "-A",
    fromRoot(script),
    ...args,
  ];
  return runIsolated(argv, cwd, { DENO_NO_UPDATE_CHECK: "1", ...env }, seconds);
}

/** Throws, with the reason, unless isolation works here. */
export async function requireIsolation(): Promise<void> {
  try {
    if (Deno.build.os !== "linux") throw new Error("it needs Linux's network namespaces");
    const links = await runIsolated(["ip", "-brief", "link", "show", "up"], "/", {}, 10);
    if (!/^lo\s[^\n]*\n$/.test(links)) throw new Error(`more than loopback is up:\n${links}`);
  } catch (error) {
    throw new Error(
      `refusing to run other programs without isolation: ${(error as Error).message}`,
    );
  }
}
