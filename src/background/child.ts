// Starts a server's command and learns how it ends.

import type { ChildProcess, SpawnOptions } from "node:child_process";
import { builtin, errorCode } from "../builtins.ts";
import { platform } from "../platform.ts";
import { displayValue, messageOf } from "../text.ts";
import { ServerError } from "./errors.ts";
import { windowsCommand } from "./windows_command.ts";

/** How a process ended. */
export interface Exit {
  /** As a shell reports it. */
  status: number;
  signal: string | null;
}

/** A process that did start. */
export interface Child {
  process: ChildProcess;
  pid: number;
  exit: Promise<Exit>;
}

function startError(program: string, error: unknown): ServerError {
  const code = errorCode(error);
  const cause = code === "ENOENT"
    ? "no such program"
    : code === "EACCES"
    ? "permission denied"
    : messageOf(error);
  const message = `cannot start "${displayValue(program)}": ${cause}`;
  return new ServerError("cannot-start", message, code === "ENOENT" ? 127 : 126);
}

function exitOf(process: ChildProcess): Promise<Exit> {
  return new Promise((resolve) => {
    process.on("exit", (code, signal) => {
      resolve({
        status: signal ? 128 + builtin("os").constants.signals[signal] : code ?? 1,
        signal,
      });
    });
  });
}

/** Starts a command with no shell. Rejects with a `cannot-start` error. */
export async function startChild(
  command: readonly string[],
  options: SpawnOptions,
): Promise<Child> {
  try {
    const { argv: [file = "", ...args], isVerbatim } = platform() === "windows"
      ? windowsCommand(command, options.env ?? globalThis.process.env)
      : { argv: command, isVerbatim: false };
    const process = builtin("child_process")
      .spawn(file, args, { ...options, windowsVerbatimArguments: isVerbatim });
    const failure = new Promise((resolve) => process.on("error", resolve));
    // Not the `spawn` event: output can arrive before it, and be lost.
    if (process.pid === undefined) throw await failure;
    return { process, pid: process.pid, exit: exitOf(process) };
  } catch (error) {
    throw startError(command[0] ?? "", error);
  }
}
