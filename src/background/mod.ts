/**
 * Dev servers that neither block an agent nor outlive it. Under Deno this needs
 * `--allow-all`. A bundler must leave it external, since it starts one of its
 * own files as the supervisor.
 *
 * @module
 */

// The words that the files in this folder use:
// - A run is one start of a server's command, and its record is the file that describes it.
// - The spec is what a run was asked to do. It never changes, and the record keeps it.
// - The launcher is the process that called `run`. For a detached server it starts a supervisor.
// - The owner is the process that takes a run through its phases, and writes its record.
// - The tag is a variable with the run's id, which everything that the run starts inherits.
// - The members are the processes that are part of the server, and that `stop` ends.

export type { Problem } from "../problems/problem.ts";
export { type CheckOptions, type CheckResult, checkServer } from "./check/check_server.ts";
export type { CheckResponse } from "./check/requests.ts";
export { ServerError, type ServerErrorCode } from "./errors.ts";
export type { ListOptions, LogOptions, RunOptions, ServerOptions } from "./options.ts";
export { readLogs } from "./log/read_logs.ts";
export { type RestartResult, restartServer } from "./control/restart_server.ts";
export { type RunResult, runServer } from "./launch/run_server.ts";
export { getServer, listServers, type Server } from "./control/status.ts";
export { stopServer, stopServers } from "./control/stop_server.ts";
export type { Signal } from "./options.ts";
