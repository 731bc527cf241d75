// One way to start a process on the three runtimes.

import { attempt } from "../../util/errors.ts";
import { builtin } from "../runtime/builtins.ts";
import { isWindows } from "../runtime/globals.ts";
import { windowsCommand } from "./windows_command.ts";

/** How a process ended. */
export interface Exit {
  /** As a shell reports it. */
  status: number;
  signal: string | null;
}

type Stdio = "inherit" | "pipe" | "ignore";

/** Where and how to start a process. */
export interface SpawnOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  /** Its stdin, stdout and stderr. The default is ours. A descriptor is for Windows alone. */
  stdio?: [Stdio, Stdio | number, Stdio | number];
  /** In a session of its own, so that it outlives us and our terminal. */
  detached?: boolean;
  /** On Windows: with a console that is not shown. */
  windowsHide?: boolean;
}

/** A process that did start. */
export interface Child {
  pid: number;
  exit: Promise<Exit>;
  /** With pipes: sends a line, and says whether anything came back. */
  answers(): Promise<boolean>;
  closeStdin(): void;
  /** Lets this process end before it. */
  unref(): void;
}

interface DenoChild {
  pid: number;
  status: Promise<{ code: number; signal: string | null }>;
  stdin: WritableStream<Uint8Array>;
  stdout: ReadableStream<Uint8Array>;
  unref(): void;
}

type DenoCommand = new (file: string, options: object) => { spawn(): DenoChild };
type Launch = ReturnType<typeof windowsCommand>;

const INHERIT: Required<SpawnOptions>["stdio"] = ["inherit", "inherit", "inherit"];

// Deno's node:child_process takes a `deno` command for a `node` one and rewrites it, with
// all permissions granted, even inside `sh -c`.
function spawnOnDeno(
  Command: DenoCommand,
  { argv, isVerbatim }: Launch,
  options: SpawnOptions,
): Child {
  const { cwd, env, stdio = INHERIT, detached = false } = options;
  const [stdin, stdout, stderr] = stdio.map((kind) =>
    kind === "pipe" ? "piped" : kind === "ignore" ? "null" : kind
  );
  const child = new Command(argv[0] ?? "", {
    args: argv.slice(1),
    cwd,
    clearEnv: true,
    env: Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined)),
    detached,
    stdin,
    stdout,
    stderr,
    windowsRawArguments: isVerbatim,
  }).spawn();
  const writer = stdin === "piped" ? child.stdin.getWriter() : undefined;
  const reader = stdout === "piped" ? child.stdout.getReader() : undefined;
  return {
    pid: child.pid,
    exit: child.status.then(({ code, signal }) => ({ status: code, signal })),
    async answers(): Promise<boolean> {
      await writer?.write(Uint8Array.of(10)).catch(() => {});
      return (await reader?.read().catch(() => {}))?.done === false;
    },
    closeStdin(): void {
      Promise.allSettled([writer?.close(), reader?.cancel()]);
    },
    unref: () => child.unref(),
  };
}

async function spawnOnNode({ argv, isVerbatim }: Launch, options: SpawnOptions): Promise<Child> {
  const child = builtin("child_process").spawn(argv[0] ?? "", argv.slice(1), {
    stdio: INHERIT,
    ...options,
    windowsVerbatimArguments: isVerbatim,
  });
  const failure = new Promise((resolve) => child.on("error", resolve));
  if (child.pid === undefined) throw await failure;
  child.stdin?.on("error", () => {});
  const exit = new Promise<Exit>((resolve) =>
    child.on("exit", (code, signal) => {
      const status = signal ? 128 + builtin("os").constants.signals[signal] : code ?? 1;
      resolve({ status, signal });
    })
  );
  return {
    pid: child.pid,
    exit,
    answers: () =>
      new Promise((resolve) => {
        child.stdout?.once("data", () => resolve(true)).on("error", () => {});
        exit.then(() => resolve(false));
        child.stdin?.write("\n");
      }),
    closeStdin: () => child.stdin?.end(),
    unref: () => child.unref(),
  };
}

/** Starts a program with exactly these arguments and variables, and no shell. */
export async function spawn(command: readonly string[], options: SpawnOptions): Promise<Child> {
  const launch = isWindows()
    ? windowsCommand(command, options)
    : { argv: command, isVerbatim: false };
  const { Deno } = globalThis as unknown as { Deno?: { Command: DenoCommand } };
  const takesDescriptor = options.stdio?.some((kind) => typeof kind === "number");
  return Deno && !takesDescriptor
    ? spawnOnDeno(Deno.Command, launch, options)
    : await spawnOnNode(launch, options);
}

/**
 * The command that runs a shell script of ours. Android has no /bin/sh, so the shell's path can
 * differ.
 */
export function shellCommand(script: string, ...args: readonly string[]): string[] {
  return [builtin("fs").existsSync("/bin/sh") ? "/bin/sh" : "sh", "-c", script, "sh", ...args];
}

/** The file of a command's program. Throws the error that starting it would give, if it is missing or cannot be run. */
export function findProgram(command: readonly string[], { cwd, env }: SpawnOptions): string {
  if (isWindows()) return windowsCommand(command, { cwd, env }).argv[0] ?? "";
  const program = command[0] ?? "";
  const fs = builtin("fs");
  const folders = program.includes("/") ? ["."] : (env.PATH ?? "/usr/bin:/bin").split(":");
  const files = folders.map((folder) => builtin("path").resolve(cwd, folder, program))
    .filter((file) => fs.existsSync(file));
  const found = files.find((file) =>
    attempt(() => (fs.accessSync(file, fs.constants.X_OK), fs.statSync(file).isFile()))
  );
  if (found) return found;
  throw Object.assign(new Error("cannot run it"), { code: files.length > 0 ? "EACCES" : "ENOENT" });
}
