// What is stored about a server. docs/background.md describes it, and it must stay readable.

import type { Machine } from "../system/machine.ts";
import type { Identity } from "../system/process_table.ts";
import { messageOf } from "../util/errors.ts";
import { ServerError, type ServerErrorCode } from "./errors.ts";

/** The format that this release writes. Keys can be added within it, since readers skip unknown ones. */
export const RECORD_VERSION = 1;

/** How a server ended. */
export interface End {
  reason: "exited" | "stopped" | "expired" | "timeout" | "cannot-start";
  /** As a shell reports it: 128 and the signal's number for a signal. */
  status: number;
  /** Why it could not start. */
  code?: ServerErrorCode;
  message?: string;
  /** What it wrote, if it never became ready. The next start deletes the log. */
  output?: string;
}

/** A process that a run started, as it was last seen. Earlier releases recorded no session. */
export interface SeenProcess extends Identity {
  session?: number;
}

/** The keys that a record may lack. */
interface OptionalKeys {
  /** The run's unique id, which is also the value of its tag. The first release wrote none. */
  id: string | null;
  /** The package script that started it. */
  script: string | null;
  /** The port that was asked for. */
  wanted_port: number | null;
  /** The number in the variable PORT, which most servers obey. */
  port_variable: number | null;
  /** The agent's process, if the server is to end with it. */
  agent_process: Identity | null;
  /**
   * The server's processes. They are recorded because a process may later lose both its tag and its
   * parent. One that is `provisional` must be shown again to be a member.
   */
  members: (SeenProcess & { provisional?: boolean })[];
  /** The other processes that it started, which are left running. */
  others: (SeenProcess & { program: string })[];
  /** The command has exited with 0 before it listened, so what it left may be the server. */
  detaching: boolean;
  urls: string[];
  /** Those of `urls` that it printed, which its log may no longer hold. */
  printed: string[];
  confirmed: boolean;
}

/** One run of a server. Only its owner writes it. */
export interface ServerRecord extends OptionalKeys {
  version: typeof RECORD_VERSION;
  project: string;
  name: string;
  command: string[];
  background: boolean;
  started_at: string;
  expires_at: string | null;
  agent: string | null;
  session_id: string | null;
  machine: Machine | null;
  /**
   * The process that looks after the run. It is the supervisor once there is one, and otherwise the
   * process that called `run`.
   */
  owner: Identity;
  server: Identity | null;
  ready: boolean;
  stopping: boolean;
  port: number | null;
  url: string | null;
  end: End | null;
}

function isIdentity(value: Identity | null): boolean {
  // A pid of 0 or less is refused, since a signal to it would reach other processes.
  return !!value && Number.isInteger(value.pid) && value.pid > 0 && value.pid < 2 ** 31 &&
    (value.start === null || typeof value.start === "string");
}

function isRecord(record: ServerRecord): boolean {
  const { command, expires_at, server, port, end } = record;
  const isText = (value: unknown): boolean => typeof value === "string";
  return record.version === RECORD_VERSION &&
    [record.project, record.name, ...record.others.map(({ program }) => program)].every(isText) &&
    [record.agent, record.session_id, record.url, record.script].every((value) =>
      value === null || isText(value)
    ) &&
    [command, record.urls, record.printed].every((list) =>
      Array.isArray(list) && list.every(isText)
    ) &&
    (record.id === null || /^[a-z\d]+$/.test(record.id)) &&
    [record.background, record.ready, record.stopping, record.confirmed].every((value) =>
      typeof value === "boolean"
    ) &&
    [record.started_at, expires_at ?? record.started_at].every((time) => Date.parse(time) > 0) &&
    [record.owner, record.agent_process ?? record.owner].every(isIdentity) &&
    [...record.members, ...record.others, server ?? []].flat().every((member) =>
      isIdentity(member) && member.pid > 1
    ) &&
    [port, record.wanted_port].every((port) =>
      port === null || (Number.isInteger(port) && port >= 0 && port < 65536)
    ) &&
    (end === null || (isText(end?.reason) && Number.isInteger(end.status)));
}

/** The values of the keys that a record may lack. */
export function optionalKeys(url: string | null = null): OptionalKeys {
  const urls = url === null ? [] : [url];
  return {
    id: null,
    script: null,
    wanted_port: null,
    port_variable: null,
    agent_process: null,
    members: [],
    others: [],
    detaching: false,
    urls,
    printed: urls,
    confirmed: false,
  };
}

/** The record in a file's text. `newer` is a format that a later release wrote. */
export function parseRecord(text: string): ServerRecord | "newer" | "corrupt" {
  try {
    const stored = JSON.parse(text);
    const record: ServerRecord = { ...optionalKeys(stored.url), ...stored };
    return record.version > RECORD_VERSION ? "newer" : isRecord(record) ? record : "corrupt";
  } catch {
    return "corrupt";
  }
}

/** A record as its file holds it. */
export function recordText(record: ServerRecord): string {
  return `${JSON.stringify(record, null, 2)}\n`;
}

/** The end of a run whose start threw this. */
export function failedStart(error: unknown): End {
  const { code, exitStatus } = error instanceof ServerError
    ? error
    : { code: "cannot-start", exitStatus: 2 } as const;
  return { reason: "cannot-start", status: exitStatus, code, message: messageOf(error) };
}

/** For how many milliseconds a run was allowed to last, or null if it had no limit. */
export function lifetimeOf({ started_at, expires_at }: ServerRecord): number | null {
  return expires_at === null ? null : Date.parse(expires_at) - Date.parse(started_at);
}

/** The changes that turn a run's record into that of the same command, starting again now. */
export function restarting(record: ServerRecord): Partial<ServerRecord> {
  const [now, lifetime] = [Date.now(), lifetimeOf(record)];
  return {
    started_at: new Date(now).toISOString(),
    expires_at: lifetime === null ? null : new Date(now + lifetime).toISOString(),
    server: null,
    ready: false,
    stopping: false,
    port: record.wanted_port,
    url: null,
    members: [],
    detaching: false,
    urls: [],
    printed: [],
    confirmed: false,
  };
}
