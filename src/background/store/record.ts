// What is stored about a server. docs/background-reference.md describes it, and it must stay readable.

import { type Machine, thisMachine } from "../../system/runtime/machine.ts";
import type { Identity } from "../../system/processes/table.ts";
import { messageOf } from "../../util/errors.ts";
import { ServerError, type ServerErrorCode } from "../errors.ts";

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

/** A process that a run started, as it was last seen. Some stored records give no session. */
export interface SeenProcess extends Identity {
  session?: number;
}

/** A run goes through these in order. A restart takes it from `stopping` back to `claimed`. */
export type PhaseName = "claimed" | "starting" | "running" | "stopping" | "ended";

/** What a run was asked to do. */
export interface Spec {
  readonly project: string;
  readonly name: string;
  readonly command: readonly string[];
  readonly background: boolean;
  /** The package script that started it. */
  readonly script: string | null;
  /** The port that was asked for. */
  readonly wanted_port: number | null;
  /** The number in the variable PORT, which most servers obey. */
  readonly port_variable: number | null;
  /** The names of the variables that may have been meant for it. Null if they are not known. */
  readonly variables: readonly string[] | null;
  /** The file system's number for `project` when the command last started. */
  folder_number: number | null;
  /** How long it may take to become ready, if the caller said. */
  readonly timeout_ms: number | null;
  /** How long it may run. */
  readonly ttl_ms: number | null;
  readonly agent: string | null;
  readonly session_id: string | null;
  /** The agent's process, if the server is to end with it. */
  readonly agent_process: Identity | null;
}

/** What is known of one start of the command. */
interface Progress {
  phase: PhaseName;
  /** It is stopping in order to start again. */
  restarting: boolean;
  started_at: string;
  /** When it became ready. */
  ready_at: string | null;
  expires_at: string | null;
  server: Identity | null;
  /**
   * The server's processes. They are recorded because a process may later lose both its tag and its
   * parent. One that is `provisional` must be shown again to be a member.
   */
  members: (SeenProcess & { provisional?: boolean })[];
  /** The command has exited with 0 before it listened, so what it left may be the server. */
  detaching: boolean;
  port: number | null;
  url: string | null;
  urls: string[];
  /** Those of `urls` that it printed, which its log may no longer hold. */
  printed: string[];
  confirmed: boolean;
  end: End | null;
}

/** One run of a server. Only its owner writes it. */
export interface ServerRecord extends Spec, Progress {
  version: typeof RECORD_VERSION;
  /** The run's unique id, which is also the value of its tag. Some stored records have none. */
  id: string | null;
  machine: Machine | null;
  /** Null once a command in the foreground has exited and left processes behind. */
  owner: Identity | null;
  /** The other processes that it started, which are left running. */
  others: (SeenProcess & { program: string })[];
}

/** The progress of a run that is about to start now. */
export function freshProgress(
  { ttl_ms, wanted_port }: Pick<Spec, "ttl_ms" | "wanted_port">,
): Progress {
  const now = Date.now();
  return {
    phase: "claimed",
    restarting: false,
    started_at: new Date(now).toISOString(),
    expires_at: ttl_ms === null ? null : new Date(now + ttl_ms).toISOString(),
    ready_at: null,
    server: null,
    members: [],
    detaching: false,
    port: wanted_port,
    url: null,
    urls: [],
    printed: [],
    confirmed: false,
    end: null,
  };
}

/** The first record of a run. */
export function newRecord(spec: Spec, owner: Identity | null): ServerRecord {
  const machine = thisMachine();
  return {
    version: RECORD_VERSION,
    id: null,
    ...spec,
    machine,
    owner,
    others: [],
    ...freshProgress(spec),
  };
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
    [command, record.urls, record.printed, record.variables ?? []].every((list) =>
      Array.isArray(list) && list.every(isText)
    ) &&
    (record.id === null || /^[a-z\d]+$/.test(record.id)) &&
    [record.background, record.confirmed].every((value) => typeof value === "boolean") &&
    [record.started_at, expires_at ?? record.started_at].every((time) => Date.parse(time) > 0) &&
    [record.owner ?? [], record.agent_process ?? []].flat().every(isIdentity) &&
    [record.timeout_ms, record.ttl_ms].every((time) => time === null || time >= 0) &&
    [...record.members, ...record.others, server ?? []].flat().every((member) =>
      isIdentity(member) && member.pid > 1
    ) &&
    [port, record.wanted_port].every((port) =>
      port === null || (Number.isInteger(port) && port >= 0 && port < 65536)
    ) &&
    (end === null || (isText(end?.reason) && Number.isInteger(end.status)));
}

// In the file, the phase is spelt with `server`, `ready`, `stopping` and `end`. A run with no owner
// names its command's process as the owner.

/** The record in a file's text. `newer` is a format that a later release wrote. */
export function parseRecord(text: string): ServerRecord | "newer" | "damaged" {
  try {
    const { ready, stopping, ...stored } = JSON.parse(text);
    if (stored.version > RECORD_VERSION) return "newer";
    const { url, started_at, expires_at, owner, server, end } = stored;
    const urls = url === null ? [] : [url];
    const record: ServerRecord = {
      // These are the keys that a record may lack.
      id: null,
      script: null,
      wanted_port: null,
      port_variable: null,
      variables: null,
      folder_number: null,
      timeout_ms: null,
      ttl_ms: expires_at && Math.max(0, Date.parse(expires_at) - Date.parse(started_at)),
      agent_process: null,
      members: [],
      others: [],
      detaching: false,
      restarting: false,
      ready_at: null,
      urls,
      printed: urls,
      confirmed: false,
      ...stored,
      owner: owner.pid === server?.pid ? null : owner,
      phase: end
        ? "ended"
        : stopping
        ? "stopping"
        : ready
        ? "running"
        : server
        ? "starting"
        : "claimed",
    };
    return isRecord(record) ? record : "damaged";
  } catch {
    return "damaged";
  }
}

/** A record as its file holds it. */
export function recordText({ phase, ...record }: ServerRecord): string {
  const stored = {
    ...record,
    owner: record.owner ?? record.server,
    ready: phase === "running",
    stopping: phase === "stopping",
  };
  return `${JSON.stringify(stored, null, 2)}\n`;
}

/** The end of a run whose start threw this. */
export function failedStart(error: unknown): End {
  const { code, exitStatus } = error instanceof ServerError
    ? error
    : { code: "cannot-start", exitStatus: 2 } as const;
  return { reason: "cannot-start", status: exitStatus, code, message: messageOf(error) };
}

/** When a run became ready or, if its record does not say, when it started. */
export function readyTime({ ready_at, started_at }: ServerRecord): number {
  return Date.parse(ready_at ?? started_at);
}
