// Checks a run's options, and turns them into its first record.

import { detect } from "../core/detect.ts";
import { builtin } from "../system/builtins.ts";
import { thisMachine } from "../system/machine.ts";
import { hasProcessGroups } from "../system/platform.ts";
import { identify } from "../system/processes.ts";
import { attempt } from "../util/errors.ts";
import { ServerError } from "./errors.ts";
import { RECORD_VERSION, type ServerRecord } from "./record.ts";
import type { ServerOptions } from "./status.ts";
import type { Slot } from "./store.ts";

const HOUR_MS = 60 * 60 * 1000;
const DETECTED_TTL_MS = 4 * HOUR_MS;
const LONGEST_MS = 3650 * 24 * HOUR_MS;

/** What {@linkcode runServer} runs, and how. */
export interface RunOptions extends ServerOptions {
  /** The program and its arguments. They pass unchanged, with no shell. */
  command: readonly string[];
  /** Left out, it is true under an agent, except on Windows. */
  background?: boolean | undefined;
  /** The server is ready when this loopback port accepts a connection. */
  port?: number | undefined;
  /** Stop it after this long. 0 is never, which is the default unless detection detached it. */
  ttlMs?: number | undefined;
  /** How long it may take to become ready. The default is 30 s. */
  timeoutMs?: number | undefined;
  /** Replace a server that runs under this folder and name. */
  force?: boolean | undefined;
  /** The server's variables. The default is this process's. */
  env?: Readonly<Record<string, string | undefined>> | undefined;
}

function optionProblem(options: RunOptions, project: string): string | undefined {
  const { command, port = 1, ttlMs = 0, timeoutMs = 1 } = options;
  if (!Array.isArray(command) || !command[0] || command.some((word) => typeof word !== "string")) {
    return "the command must be a program and its arguments, as strings";
  }
  if (!Number.isInteger(port) || port < 1 || port > 65535) {
    return `the port ${port} is not a whole number from 1 to 65535`;
  }
  if (typeof ttlMs !== "number" || !(ttlMs >= 0 && ttlMs <= LONGEST_MS)) {
    return "the ttl must be from 0 to 10 years";
  }
  if (typeof timeoutMs !== "number" || !(timeoutMs > 0)) return "the timeout must be more than 0";
  const isFolder = attempt(() => builtin("fs").statSync(project).isDirectory());
  return isFolder ? undefined : `the project folder ${project} does not exist`;
}

/** Throws if the options cannot work. */
export function checkOptions(options: RunOptions, { project }: Slot): void {
  const problem = optionProblem(options, project);
  if (problem) throw new ServerError("bad-option", problem);
  if (options.background && !hasProcessGroups()) {
    throw new ServerError("unsupported", "a server cannot be detached on Windows");
  }
}

/** The record of a run that starts now, owned by this process. */
export function firstRecord(options: RunOptions, { project, name }: Slot): ServerRecord {
  const agent = detect();
  const isDetected = options.background === undefined && agent !== null && hasProcessGroups();
  const ttlMs = options.ttlMs ?? (isDetected ? DETECTED_TTL_MS : 0);
  const now = Date.now();
  return {
    version: RECORD_VERSION,
    project,
    name,
    command: [...options.command],
    background: isDetected || !!options.background,
    started_at: new Date(now).toISOString(),
    expires_at: ttlMs > 0 ? new Date(now + ttlMs).toISOString() : null,
    agent: agent?.id ?? null,
    session_id: agent?.sessionId ?? null,
    machine: thisMachine(),
    owner: identify(globalThis.process.pid),
    server: null,
    ready: false,
    stopping: false,
    port: options.port ?? null,
    url: null,
    end: null,
  };
}
