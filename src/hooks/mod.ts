/**
 * One plugin hook that works under every host: it finds the host, reads the
 * payload, keeps state in the right place and prints the right shape.
 *
 * @module
 */

export type { Env } from "../system/variables.ts";
export { detectHost, type Host, type HostOptions, type HostSignal } from "./detect_host.ts";
export type { HookEvent, HostId } from "./hosts.ts";
export { deliversContext, formatHookOutput, type HookResult } from "./output.ts";
export { type HookContext, type HookHandler, type HookOptions, runHook } from "./run_hook.ts";
export type { HookState } from "./state.ts";
