// Starts processes that outlive the one that starts them.

import { attempt } from "../../util/errors.ts";
import { sleep } from "../../util/time.ts";
import { builtin } from "../runtime/builtins.ts";
import { platform } from "../runtime/platform.ts";
import { globals, isWindows } from "../runtime/globals.ts";
import { type Child, shellCommand, spawn, type SpawnOptions } from "./spawn.ts";
import { waitingInPipe } from "../runtime/stdin.ts";

type Surroundings = Pick<SpawnOptions, "cwd" | "env">;

// Deno cannot give a child an open file, so a shell sets up stdio. Stdin is a FIFO that is open for
// writing too. It therefore never reaches its end, which would make some watchers exit.
const WITH_LOG_AND_OPEN_STDIN = `log=$1; shift; exec >> "$log" 2>&1
  if command -p mkfifo "$log.in" 2> /dev/null; then exec <> "$log.in"; command -p rm -f "$log.in"; fi
`;

// On Linux, a command that writes to `/dev/stderr` would open the log again and empty it. So for such
// a command the output goes through a pipe, and cat copies it to the log. That cat has its own session,
// and starts again if it fails on a full disk. Others get the file itself, since Node drops whatever a
// full pipe has not taken when it exits.
const THROUGH_PIPE = `
  if command -pv setsid > /dev/null && command -p mkfifo "$log.out" 2> /dev/null; then
    command -p env -i setsid sh -c 'until cat; do sleep 0.01; done' < "$log.out" 2> /dev/null &
    exec > "$log.out" 2>&1
    command -p rm -f "$log.out"
  fi
`;

/**
 * A supervisor mostly waits, so switching off the JIT compiler saves 3 to 4 MB. Node is left as it
 * is, since old versions warn about the flag.
 */
const NO_COMPILER = { BUN_JSC_useJIT: "0", DENO_V8_FLAGS: "--jitless" };

/** These make a runtime load a project's code, or wait for a debugger. */
const RUNTIME_SETTING = /^(NODE_|BUN_|DENO_COVERAGE_DIR$)/i;

/** Why this runtime cannot start a process that outlives it, if it cannot. Old ones ignore `detached`. */
export function detachProblem(): string | undefined {
  const [name, version, least] = globals.Deno
    ? ["Deno", globals.Deno.version.deno, "2.4.5"]
    : ["Bun", globalThis.process.versions.bun, "1.1.1"];
  const rank = (text: string): number =>
    text.split(".", 3).reduce((sum, part) => sum * 1000 + parseInt(part), 0);
  if (!version || rank(version) >= rank(least)) return undefined;
  return `detaching a server needs ${name} ${least} or later, and this is ${version}`;
}

/** Whether a server may be detached without being asked for. On Windows we cannot follow one as closely. */
export function detachesUnasked(): boolean {
  return !isWindows();
}

/** The command that imports a module in a new process of this runtime, and calls one of its exports. */
export function callCommand(url: string, name: string): string[] {
  const { execPath, versions } = globalThis.process;
  const code = `import(${JSON.stringify(url)}).then((module) => module.${name}())`;
  // A remote module may be only in the project's vendor folder, which its configuration names.
  if (globals.Deno) {
    return [execPath, "eval", ...url.startsWith("file:") ? ["--no-config"] : [], "--no-lock", code];
  }
  return versions.bun ? [execPath, "--no-env-file", "-e", code] : [execPath, "-e", code];
}

/** Starts a process of ours in a session of its own, with its output added to a file. */
export async function spawnLogged(
  command: readonly string[],
  log: string,
  { cwd, env, reopensOutput }: Surroundings & { reopensOutput: boolean },
): Promise<Child> {
  const plainEnv = Object.fromEntries(
    Object.entries(env).filter(([name]) => !RUNTIME_SETTING.test(name)),
  );
  const options = { cwd, env: { ...plainEnv, ...NO_COMPILER }, detached: true };
  const fs = builtin("fs");
  const script = `${WITH_LOG_AND_OPEN_STDIN}${
    reopensOutput && platform() === "linux" ? THROUGH_PIPE : ""
  }exec "$@"`;
  const descriptor = fs.openSync(log, "a", 0o600);
  try {
    const child = await (isWindows()
      ? spawn(command, { ...options, stdio: ["ignore", descriptor, descriptor], windowsHide: true })
      : spawn(shellCommand(script, log, ...command), {
        ...options,
        stdio: ["ignore", "ignore", "ignore"],
      }));
    child.unref();
    return child;
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * For a process that `spawnLogged` started. Starts a command that writes to the same log, and whose
 * stdin stays open.
 */
export function spawnSharingLog(command: readonly string[], place: Surroundings): Promise<Child> {
  const hasFifo = !isWindows() && attempt(() => builtin("fs").fstatSync(0).isFIFO());
  const stdio: SpawnOptions["stdio"] = [hasFifo ? "inherit" : "pipe", "inherit", "inherit"];
  // On Windows a detached command has no console, so each program that it starts would open one.
  return spawn(command, { ...place, stdio, detached: !isWindows(), windowsHide: true });
}

/**
 * For a process that `spawnLogged` started. Waits until everything that was written so far is in
 * the log.
 */
export async function flushLog(log: string): Promise<void> {
  if (!attempt(() => builtin("fs").fstatSync(1).isFIFO())) return;
  // This gives cat time to write what it has already read. We take the rest from the pipe
  // ourselves.
  await sleep(30);
  const bytes = waitingInPipe(1);
  if (bytes) attempt(() => builtin("fs").appendFileSync(log, bytes));
}
