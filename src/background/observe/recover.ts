// Rebuilds a damaged record from the processes that still carry its run's tag. Nothing is written:
// a live owner repairs the file by itself.

import { outputsOf } from "../../system/processes/open_files.ts";
import { identify, readProcessTable } from "../../system/processes/processes.ts";
import { isOlder, type ProcessTable } from "../../system/processes/table.ts";
import { processIn } from "../../system/processes/walk.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";
import { jobFrom } from "../launch/job.ts";
import { realLogPath } from "../log/log.ts";
import { newRecord, type ServerRecord, type Spec } from "../store/record.ts";
import { idStartFor } from "../store/store.ts";
import { TAG } from "./members.ts";
import { isPersons } from "./programs.ts";

/** What a process itself shows of the spec, for when no supervisor holds that. */
function specShownBy(pid: number, table: ProcessTable, file: string): Spec {
  const { basename, dirname } = builtin("path");
  return {
    project: table.followLink(pid, ".") ?? "",
    name: basename(dirname(file)).replace(/^\w+-/, ""),
    command: table.argumentsOf(pid),
    background: true,
    script: null,
    wanted_port: null,
    port_variable: Number(table.variableOf(pid, "PORT")) || null,
    variables: null,
    folder_number: null,
    timeout_ms: null,
    ttl_ms: null,
    agent: null,
    session_id: null,
    agent_process: null,
  };
}

function writesToLog(pid: number, file: string): boolean {
  const log = realLogPath(file);
  return !!log && !!outputsOf([pid]).get(pid)?.some((name) => name.startsWith(log));
}

/** The record of the run in this file, if one of its processes is alive. Throws if they cannot be listed. */
export function recoverRecord(file: string): ServerRecord | undefined {
  const table = readProcessTable();
  const idStart = idStartFor(file);
  const tagged = table.pids().filter((pid) => table.variableOf(pid, TAG)?.startsWith(idStart))
    .flatMap((pid) => table.find(pid) ?? []);
  const first = tagged.filter((row) => !tagged.some((other) => isOlder(other, row)))
    .find(({ parent }) => !tagged.some(({ pid }) => pid === parent));
  if (!first) return undefined;
  const job = attempt(() => jobFrom((name) => table.variableOf(first.parent, name)));
  const id = table.variableOf(first.pid, TAG) ?? null;
  const record = job?.record.id === id
    ? { ...job.record, owner: identify(first.parent, table) }
    : newRecord(specShownBy(first.pid, table, file), null);
  // With no supervisor to vouch for it, it may be an app that outlived the server.
  if (!record.owner && (!writesToLog(first.pid, file) || isPersons(processIn(table, first.pid)))) {
    return undefined;
  }
  return { ...record, id, phase: "running", server: identify(first.pid, table) };
}
