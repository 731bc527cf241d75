/**
 * Dev servers that neither block an agent nor outlive it. Under Deno this needs
 * `--allow-all`. A bundler must leave it external, since it starts one of its
 * own files as the supervisor.
 *
 * @module
 */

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
