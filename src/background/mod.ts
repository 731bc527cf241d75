/**
 * Dev servers that neither block an agent nor outlive it. Under Deno this needs
 * `--allow-all`. A bundler must leave it external, since it starts one of its
 * own files as the supervisor.
 *
 * @module
 */

export { ServerError, type ServerErrorCode } from "./errors.ts";
export type { ListOptions, LogOptions, RunOptions, ServerOptions } from "./options.ts";
export { readLogs } from "./read_logs.ts";
export { type RunResult, runServer } from "./run_server.ts";
export { getServer, listServers, type Server } from "./status.ts";
export { stopServer, stopServers } from "./stop_server.ts";
