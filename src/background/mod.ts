/**
 * Dev servers that neither block an agent nor outlive it. Under Deno this needs
 * `--allow-all`. A bundler must leave it external, since it starts one of its
 * own files as the supervisor.
 *
 * @module
 */

// The words that the files in this folder use:
// - A run is one start of a server's command, and its record is the file that describes it.
// - The launcher is the process that called `run`. For a detached server it starts a supervisor.
// - The owner is the process that looks after a run and writes its record.
// - The tag is a variable with the run's id, which everything that the run starts inherits.
// - The members are the processes that are part of the server, and that `stop` ends.
// - A look is one reading of the process table.

export type { Problem } from "../problems/problem.ts";
export { type CheckOptions, type CheckResult, checkServer } from "./check/check_server.ts";
export type { CheckResponse } from "./check/requests.ts";
export { ServerError, type ServerErrorCode } from "./errors.ts";
export type { ListOptions, LogOptions, RunOptions, ServerOptions } from "./options.ts";
export { readLogs } from "./read_logs.ts";
export { type RestartResult, restartServer } from "./restart_server.ts";
export { type RunResult, runServer } from "./run_server.ts";
export { getServer, listServers, type Server } from "./status.ts";
export { stopServer, stopServers } from "./stop_server.ts";
