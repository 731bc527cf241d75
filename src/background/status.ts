import { builtin } from "../system/builtins.ts";
import { fateOf } from "../system/processes.ts";
import { isLive } from "./liveness.ts";
import { logFiles } from "./log_file.ts";
import { cannotTellError, currentRun, readRuns, type Run, slotFolders, slotFor } from "./store.ts";

/** Which server. There is one for each project folder and name. */
export interface ServerOptions {
  /** The project folder. The default is the working directory. */
  cwd?: string | undefined;
  /** Tells apart the servers of one folder. The default is `default`. */
  name?: string | undefined;
}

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
  /** The local URL that it printed, or one made from the port. */
  url: string | null;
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
  /** Its exit status, if its end was seen. */
  exitStatus: number | null;
  /** Why it ended, if its end was seen. */
  endReason: "exited" | "stopped" | "expired" | "timeout" | "cannot-start" | null;
}

/** Null for a run with no record that we can read. */
export function describeRun({ file, record, state }: Run): Server | null {
  if (!record) return null;
  const running = isLive(state);
  const willExpire = state === "unknown" || (running && fateOf(record.owner) === "alive");
  const uptimeMs = Math.max(0, Date.now() - Date.parse(record.started_at));
  const { older, newer } = logFiles(file);
  // For a moment while the log turns over, only the older half exists.
  const hasLog = record.background && [newer, older].some((path) => builtin("fs").existsSync(path));
  return {
    state,
    running,
    name: record.name,
    project: record.project,
    command: record.command,
    pid: record.server?.pid ?? null,
    port: record.port,
    url: record.url ?? (record.port === null ? null : `http://localhost:${record.port}/`),
    background: record.background,
    startedAt: record.started_at,
    uptimeSeconds: running ? Math.floor(uptimeMs / 1000) : null,
    expiresAt: willExpire ? record.expires_at : null,
    agent: record.agent,
    sessionId: record.session_id,
    logFile: hasLog ? newer : null,
    exitStatus: record.end?.status ?? null,
    endReason: record.end?.reason ?? null,
  };
}

/**
 * The server that runs or ran last under this folder and name, or null.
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
  const run = currentRun(readRuns(slotFor(options?.cwd, options?.name).folder));
  if (run?.state === "unknown" && !run.record) throw cannotTellError(run);
  return run ? describeRun(run) : null;
}

/**
 * The servers of every project that run, or may.
 *
 * @example
 * ```ts
 * import { listServers } from "@sdairs/is-ai-agent/background";
 *
 * for (const { project, url } of listServers()) console.log(project, url);
 * ```
 */
export function listServers(): Server[] {
  return slotFolders().flatMap((folder) => {
    const run = currentRun(readRuns(folder));
    return (run && run.state !== "ended" && describeRun(run)) || [];
  });
}
