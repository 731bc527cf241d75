// One way to start a process on the three runtimes.

import { builtin } from "./builtins.ts";
import { platform } from "./platform.ts";
import { windowsCommand } from "./windows_command.ts";

/** How a process ended. */
export interface Exit {
  /** As a shell reports it. */
  status: number;
  signal: string | null;
}

/** Where and how to start a process. */
export interface SpawnOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  /** `inherit` shares our stdio. The others detach it, with pipes for its output or its input. */
  stdio: "inherit" | "output" | "input";
  /** On Windows: the arguments are already quoted. */
  isVerbatim?: boolean;
}

/** A process that did start. */
export interface Child {
  pid: number;
  exit: Promise<Exit>;
  /** Its stdout and stderr, under `output`. */
  outputs: AsyncIterable<Uint8Array>[];
  /** Under `input`: gives it all of its stdin, and stops waiting for it. */
  leave(input: string): Promise<void>;
}

interface DenoChild {
  pid: number;
  status: Promise<{ code: number; signal: string | null }>;
  stdin: WritableStream<Uint8Array>;
  stdout: AsyncIterable<Uint8Array>;
  stderr: AsyncIterable<Uint8Array>;
  unref(): void;
}

type DenoCommand = new (file: string, options: object) => { spawn(): DenoChild };

// Deno's node:child_process takes a `deno` command for a `node` one and rewrites it, with
// all permissions granted, even inside `sh -c`.
function spawnOnDeno(Command: DenoCommand, argv: readonly string[], options: SpawnOptions): Child {
  const { cwd, env, stdio, isVerbatim = false } = options;
  const pipeIf = (kind: string): string =>
    stdio === kind ? "piped" : stdio === "inherit" ? stdio : "null";
  const child = new Command(argv[0] ?? "", {
    args: argv.slice(1),
    cwd,
    clearEnv: true,
    env: Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined)),
    detached: stdio !== "inherit",
    stdin: pipeIf("input"),
    stdout: pipeIf("output"),
    stderr: pipeIf("output"),
    windowsRawArguments: isVerbatim,
  }).spawn();
  return {
    pid: child.pid,
    exit: child.status.then(({ code, signal }) => ({ status: code, signal })),
    outputs: stdio === "output" ? [child.stdout, child.stderr] : [],
    async leave(input: string): Promise<void> {
      child.unref();
      await new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    },
  };
}

async function spawnOnNode(argv: readonly string[], options: SpawnOptions): Promise<Child> {
  const { cwd, env, stdio, isVerbatim = false } = options;
  const pipeIf = (kind: string): "pipe" | "ignore" => stdio === kind ? "pipe" : "ignore";
  const child = builtin("child_process").spawn(argv[0] ?? "", argv.slice(1), {
    cwd,
    env,
    detached: stdio !== "inherit",
    stdio: stdio === "inherit" ? stdio : [pipeIf("input"), pipeIf("output"), pipeIf("output")],
    windowsVerbatimArguments: isVerbatim,
  });
  const failure = new Promise((resolve) => child.on("error", resolve));
  if (child.pid === undefined) throw await failure;
  return {
    pid: child.pid,
    exit: new Promise((resolve) =>
      child.on("exit", (code, signal) => {
        const status = signal ? 128 + builtin("os").constants.signals[signal] : code ?? 1;
        resolve({ status, signal });
      })
    ),
    outputs: [child.stdout, child.stderr].filter((stream) => stream !== null),
    async leave(input: string): Promise<void> {
      child.unref();
      await new Promise<void>((resolve) =>
        child.stdin?.on("error", () => resolve()).end(input, resolve)
      );
      child.stdin?.destroy();
    },
  };
}

/** Starts a program with exactly these arguments and variables. */
export async function spawn(command: readonly string[], given: SpawnOptions): Promise<Child> {
  const { argv, isVerbatim } = platform() === "windows"
    ? windowsCommand(command, given)
    : { argv: command, isVerbatim: false };
  const options = { ...given, isVerbatim };
  const { Deno } = globalThis as unknown as { Deno?: { Command: DenoCommand } };
  return Deno ? spawnOnDeno(Deno.Command, argv, options) : await spawnOnNode(argv, options);
}
