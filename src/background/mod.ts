/**
 * Dev servers that neither block an agent nor outlive it. Under Deno this needs
 * `--allow-all`. A bundler must leave it external, since it starts one of its
 * own files as the supervisor.
 *
 * @module
 */

export { ServerError, type ServerErrorCode } from "./errors.ts";
export { readLogs } from "./read_logs.ts";
export type { RunOptions } from "./plan.ts";
export { type RunResult, runServer } from "./run_server.ts";
export { getServer, listServers, type Server, type ServerOptions } from "./status.ts";
export { stopServer } from "./stop_server.ts";
