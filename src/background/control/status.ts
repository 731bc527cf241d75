import { builtin } from "../../system/runtime/builtins.ts";
import { commandLine } from "../../system/runtime/command_line.ts";
import { hasEnded } from "../../system/processes/processes.ts";
import { errorCode } from "../../util/errors.ts";
import { folderChange } from "../observe/folder.ts";
import { isLive } from "../observe/state.ts";
import { hasLostOutput, logFiles } from "../log/log.ts";
import { allRuns, nearestRuns } from "../observe/lookup.ts";
import type { ListOptions, ServerOptions } from "../options.ts";
import { cannotTellError, currentRun, type Run } from "../observe/runs.ts";
import { isAsked } from "../store/requests.ts";
import { confirmedBy, urlOfPort } from "../observe/urls.ts";

/** A server, as the system shows it now. */
export interface Server {
  /** `unknown` means that its processes cannot be verified from here. */
  state: "starting" | "running" | "stopping" | "ended" | "unknown";
  /** Whether it has processes that are known to be its own. */
  running: boolean;
  /** Its name within the project. */
  name: string;
  /** The real path of its project folder. */
  project: string;
  /** Its program and arguments. */
  command: string[];
  /** The command's pid, once it has one. */
  pid: number | null;
  /** The port that was given, or that of its URL. */
  port: number | null;
  /** The first of `urls`. */
  url: string | null;
  /** One for each port that it serves: as it printed it, or made from the port. */
  urls: string[];
  /** Whether one of its own processes was seen to listen at `url`. If not, its being ready is a guess. */
  confirmed: boolean;
  /** Whether it is detached. */
  background: boolean;
  /** An ISO time. */
  startedAt: string;
  /** Whole seconds since then, while it runs. */
  uptimeSeconds: number | null;
  /** When it will be stopped. Null also when its supervisor was killed, since then nothing will. */
  expiresAt: string | null;
  /** The id of the agent that started it. */
  agent: string | null;
  /** That agent's session id. */
  sessionId: string | null;
  /** The newer half of its log, if it is detached. */
  logFile: string | null;
  /** Whether the disk is full or has been since it started, so that its log may lack some output. */
  outputLost: boolean;
  /** While it runs: whether its folder is `gone`, by deletion or renaming, or has been `replaced` by a new one. */
  folderChange: "gone" | "replaced" | null;
  /** Whether it will be stopped when the agent's process ends. */
  withAgent: boolean;
  /** What to run to stop it, while it runs. */
  stopCommand: string | null;
  /** What to run to see the end of its log, if it has one. */
  logsCommand: string | null;
  /** Its exit status, if its end was seen. */
  exitStatus: number | null;
  /** Why it ended, if its end was seen. */
  endReason: "exited" | "stopped" | "expired" | "timeout" | "cannot-start" | null;
  /** Once it has ended: what it had started that was not shown to be the server's, and still runs. */
  leftRunning: { pid: number; program: string }[];
}

/** Null for a run with no record that we can read. */
export function describeRun({ file, record: stored, state, findings }: Run): Server | null {
  if (!stored) return null;
  const running = isLive(state);
  // The sockets that are open now decide. If there are none, the recorded URL is only a guess.
  const current = findings?.endpoints &&
    (confirmedBy(findings.endpoints, stored.wanted_port) ?? { confirmed: false });
  const record = { ...stored, ...running && current };
  const isKept = state === "unknown" || (running && (findings?.owner ?? "alive") === "alive");
  const uptimeMs = Math.max(0, Date.now() - Date.parse(record.started_at));
  const { older, newer } = logFiles(file);
  const hasLog = record.background && [newer, older].some((path) => builtin("fs").existsSync(path));
  const url = record.url ?? (record.port === null ? null : urlOfPort(record.port, []).url);
  const wasAskedToStop = state === "ended" && isAsked({ file, record }, "stop");
  // A run loses its owner only when its command exits with 0 in the foreground.
  const hasExitedWell = state === "ended" && !record.owner && !record.background;
  return {
    state,
    running,
    name: record.name,
    project: record.project,
    command: [...record.command],
    pid: record.server?.pid ?? null,
    port: record.port,
    url,
    urls: url === null ? [] : [url, ...record.urls.slice(1)],
    confirmed: running && record.confirmed,
    background: record.background,
    startedAt: record.started_at,
    uptimeSeconds: running ? Math.floor(uptimeMs / 1000) : null,
    expiresAt: isKept ? record.expires_at : null,
    agent: record.agent,
    sessionId: record.session_id,
    logFile: hasLog ? newer : null,
    outputLost: hasLog && hasLostOutput(file, running),
    folderChange: running ? folderChange(record) : null,
    withAgent: isKept && record.agent_process !== null,
    stopCommand: running ? commandLine("stop", record) : null,
    logsCommand: hasLog ? commandLine("logs --tail 100", record) : null,
    exitStatus: record.end?.status ?? (hasExitedWell ? 0 : null),
    // If no owner was left to record the end, the request to stop shows why it ended.
    endReason: record.end?.reason ??
      (wasAskedToStop ? "stopped" : hasExitedWell ? "exited" : null),
    leftRunning: (state === "ended" ? findings?.others ?? record.others : [])
      .filter((other) => !hasEnded(other)).map(({ pid, program }) => ({ pid, program })),
  };
}

/**
 * The server that runs or ran last under this name, in this folder or the
 * nearest above it within the project. With none there, it is the only one
 * below this folder, or null.
 *
 * @example
 * ```ts
 * import { getServer } from "@sdairs/is-ai-agent/background";
 *
 * const server = getServer({ name: "web" });
 * if (server?.running) console.log(server.url);
 * ```
 */
export function getServer(options?: ServerOptions): Server | null {
  let run: Run | undefined;
  try {
    run = currentRun(nearestRuns(options));
  } catch (error) {
    if (errorCode(error) !== "several-servers") throw error;
  }
  if (run?.state === "unknown" && !run.record) throw cannotTellError(run);
  return run ? describeRun(run) : null;
}

/**
 * The servers that run, or may: every project's, or one's.
 *
 * @example
 * ```ts
 * import { listServers } from "@sdairs/is-ai-agent/background";
 *
 * for (const { project, url } of listServers()) console.log(project, url);
 * ```
 */
export function listServers(options?: ListOptions): Server[] {
  return allRuns(options).flatMap((runs) => {
    const run = currentRun(runs);
    if (run?.state === "unknown" && !run.record) options?.onUnreadable?.(cannotTellError(run));
    return (run && run.state !== "ended" && describeRun(run)) || [];
  });
}
