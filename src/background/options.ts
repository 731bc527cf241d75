// What callers pass in, and its checks.

import { builtin } from "../system/runtime/builtins.ts";
import { attempt } from "../util/errors.ts";
import { ServerError } from "./errors.ts";

const LONGEST_MS = 3650 * 24 * 60 * 60 * 1000;

/** Which server. There is one for each project folder and name. */
export interface ServerOptions {
  /** The server's folder or, for one that has been started, a folder below it. The default is the working directory. */
  cwd?: string | undefined;
  /** Tells apart the servers of one folder. The default is `default`. */
  name?: string | undefined;
}

/** Which servers. */
export interface ListOptions {
  /** A folder. Only the servers of the project that holds it count. The default is every project's. */
  project?: string | undefined;
  /** Is told of each record that is damaged, another user's or from a later release. The rest still count. */
  onUnreadable?: ((error: Error) => void) | undefined;
}

/** Which log, and how much of it. */
export interface LogOptions extends ServerOptions {
  /** Go on until the server ends. */
  follow?: boolean | undefined;
  /** Start this many lines before the end. */
  tail?: number | undefined;
  /** Give only what has come since the last read that had this option. */
  onlyNew?: boolean | undefined;
  /** Ends the read, which then throws the signal's reason. */
  signal?: Signal | undefined;
}

/** What {@linkcode runServer} runs, and how. */
export interface RunOptions extends ServerOptions {
  /** The program and its arguments. They pass unchanged, with no shell. */
  command: readonly string[];
  /**
   * Whether to detach it. The default is true when an agent is the caller, except on Windows, in a
   * sandbox and under a runner.
   */
  background?: boolean | undefined;
  /** The server is ready when it listens on this port. */
  port?: number | undefined;
  /** Stop it after this long. 0 is never, which is the default unless detection detached it. */
  ttlMs?: number | undefined;
  /**
   * How long it may take to become ready. The default is 30 s. If you give a time, a command with
   * no socket counts as ready only after it.
   */
  timeoutMs?: number | undefined;
  /** Replace a server that runs under this folder and name. */
  force?: boolean | undefined;
  /** Stop it when the agent's process ends, if that process can be seen. */
  withAgent?: boolean | undefined;
  /** The server's variables. The default is this process's. */
  env?: Readonly<Record<string, string | undefined>> | undefined;
}

/** What is wrong with a timeout, if anything. */
export function timeoutProblem(timeoutMs: unknown): string | undefined {
  return typeof timeoutMs === "number" && timeoutMs > 0
    ? undefined
    : "the timeout must be more than 0";
}

function optionProblem(options: RunOptions, project: string): string | undefined {
  const { command, port = 1, ttlMs = 0, timeoutMs = 1 } = options;
  if (
    !Array.isArray(command) || !command[0] ||
    command.some((word) => typeof word !== "string" || word.includes("\0"))
  ) {
    return "the command must be a program and its arguments, as strings";
  }
  if (!Number.isInteger(port) || port < 1 || port > 65535) {
    return `the port ${port} is not a whole number from 1 to 65535`;
  }
  if (typeof ttlMs !== "number" || !(ttlMs >= 0 && ttlMs <= LONGEST_MS)) {
    return "the ttl must be from 0 to 10 years";
  }
  const isFolder = attempt(() => builtin("fs").statSync(project).isDirectory());
  return timeoutProblem(timeoutMs) ??
    (isFolder ? undefined : `the project folder ${project} does not exist`);
}

/** Throws if a run's options cannot work. */
export function checkRunOptions(options: RunOptions, project: string): void {
  const problem = optionProblem(options, project);
  if (problem) throw new ServerError("bad-option", problem);
}

/** An `AbortSignal`. It is named in this way so that a program with no types for its runtime still compiles. */
export type Signal = typeof globalThis extends { AbortSignal: { prototype: infer Own } } ? Own
  : never;
