// A server, as JSON and as text.

import type { Server } from "../../background/mod.ts";
import { folderText } from "../../util/server_name.ts";
import { commandLine } from "../../system/runtime/command_line.ts";
import { displayValue, escapeControls } from "../../util/text.ts";
import { formatTable } from "../table.ts";

/** What to say of a server whose `outputLost` is true. */
export const OUTPUT_LOST =
  "the disk is or was full, so the log may lack some output. Free some space, and run restart";

/** The keys that `-o json` promises. */
export function serverJson(server: Server): Record<string, unknown> {
  return {
    running: server.running,
    state: server.state,
    name: server.name,
    project: server.project,
    command: server.command,
    pid: server.pid,
    port: server.port,
    url: server.url,
    background: server.background,
    started_at: server.startedAt,
    uptime_s: server.uptimeSeconds,
    expires_at: server.expiresAt,
    agent: server.agent,
    session_id: server.sessionId,
    log_file: server.logFile,
    exit_status: server.exitStatus,
    end_reason: server.endReason,
    stop_command: server.stopCommand,
    urls: server.urls,
    confirmed: server.confirmed,
    logs_command: server.logsCommand,
    with_agent: server.withAgent,
    ...server.outputLost && { output_lost: true },
    ...server.folderChange &&
      {
        folder_change: server.folderChange,
        warning: folderText(server.project, server.folderChange),
      },
    ...server.leftRunning.length > 0 && { left_running: server.leftRunning },
  };
}

/** What to run to check a server after an edit. Only a detached one has the log that a check reads. */
export function checkCommandFor(server: Server): string | null {
  return server.running && server.logFile ? commandLine("check", server) : null;
}

/** For a name that no server runs under. */
export function noServerText(name: string): string {
  return `No server named "${name}" is running in this folder\n`;
}

function stateText({ state, background, endReason, exitStatus }: Server): string {
  if (state === "unknown") return "may be running: its processes cannot be verified from here";
  if (state !== "ended") return `is ${state} in the ${background ? "background" : "foreground"}`;
  return `is not running${endReason ? ` (${endReason}, status ${exitStatus})` : ""}`;
}

/** The processes that an ended server has left, such as `code (pid 41), tmux (pid 52)`. */
export function leftRunningText({ leftRunning }: Server): string {
  return leftRunning.map(({ pid, program }) => `${displayValue(program)} (pid ${pid})`).join(", ");
}

/** A headline, then one fact a line. */
export function serverText(server: Server, headline: string = stateText(server)): string {
  const { running, pid, agent, sessionId } = server;
  const facts = {
    url: running &&
      (server.urls.join(" ") || "none") + (server.confirmed ? "" : " (not confirmed)"),
    pid: server.state !== "ended" && pid && String(pid),
    command: displayValue(server.command.join(" ")),
    project: server.project,
    started: server.startedAt + (running ? ` (${server.uptimeSeconds} s ago)` : ""),
    agent: agent && (sessionId ? `${agent}, session ${displayValue(sessionId)}` : agent),
    expires: running &&
      ([server.withAgent && "with the agent", server.expiresAt].filter(Boolean).join(", or ") ||
        "never"),
    log: server.logFile,
    warning: server.folderChange
      ? folderText(server.project, server.folderChange)
      : server.outputLost && OUTPUT_LOST,
    check: checkCommandFor(server),
    stop: server.stopCommand,
    "left running": leftRunningText(server),
  };
  const rows = Object.entries(facts)
    .flatMap(([name, value]) => value ? [["", name, escapeControls(value)]] : []);
  return `Server "${displayValue(server.name)}" ${headline}\n${formatTable(rows)}`;
}
