// What is stored about a server. docs/background.md describes it, and it must stay readable.

import { replaceFile } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import type { Identity } from "../system/processes.ts";

/** The format that this release writes. */
export const RECORD_VERSION = 1;

/** How a server ended. */
export interface End {
  reason: "exited" | "stopped" | "expired" | "timeout" | "cannot-start";
  /** As a shell reports it: 128 and the signal's number for a signal. */
  status: number;
  /** Why it could not start. */
  message?: string;
}

/** One run of a server. Only its owner writes it. */
export interface ServerRecord {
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
  /** The supervisor or, before it starts and in the foreground, the process that called. */
  owner: Identity;
  server: Identity | null;
  ready: boolean;
  stopping: boolean;
  port: number | null;
  url: string | null;
  end: End | null;
}

/** A record and its file. */
export interface Claim {
  file: string;
  record: ServerRecord;
}

function isIdentity(value: Identity | null): boolean {
  // A signal to 0, -1 or their groups would reach other processes.
  return !!value && Number.isInteger(value.pid) && value.pid > 0 && value.pid < 2 ** 31 &&
    (value.start === null || typeof value.start === "string");
}

function isRecord(record: ServerRecord): boolean {
  const { command, expires_at, server, port, end } = record;
  const isText = (value: unknown): boolean => typeof value === "string";
  return record.version === RECORD_VERSION &&
    [record.project, record.name].every(isText) &&
    [record.agent, record.session_id, record.url].every((value) =>
      value === null || isText(value)
    ) &&
    Array.isArray(command) && command.every(isText) &&
    [record.background, record.ready, record.stopping].every((value) =>
      typeof value === "boolean"
    ) &&
    [record.started_at, expires_at ?? record.started_at].every((time) => Date.parse(time) > 0) &&
    isIdentity(record.owner) && (server === null || (isIdentity(server) && server.pid > 1)) &&
    (port === null || (Number.isInteger(port) && port >= 0 && port < 65536)) &&
    (end === null || (isText(end?.reason) && Number.isInteger(end.status)));
}

/** The record in a file's text. `newer` is a format that a later release wrote. */
export function parseRecord(text: string): ServerRecord | "newer" | "corrupt" {
  try {
    const record: ServerRecord = JSON.parse(text);
    return record.version > RECORD_VERSION ? "newer" : isRecord(record) ? record : "corrupt";
  } catch {
    return "corrupt";
  }
}

/** A record as its file holds it. */
export function recordText(record: ServerRecord): string {
  return `${JSON.stringify(record, null, 2)}\n`;
}

/** Changes a record, in memory and on disk. */
export function update({ file, record }: Claim, changes: Partial<ServerRecord>): void {
  replaceFile(file, recordText(Object.assign(record, changes)));
}
