/**
 * One plugin hook that works under every host: it finds the host, reads the
 * payload, keeps state in the right place and prints the right shape.
 *
 * @module
 */

export type { Env } from "../system/variables.ts";
export { detectHost, type Host, type HostOptions, type HostSignal } from "./detect_host.ts";
export type { HandledEvent, HookEvent, HostId } from "./host_entry.ts";
export { hookManifest, type ManifestOptions } from "./manifest.ts";
export { deliversContext, formatHookOutput, type HookResult } from "./output.ts";
export { runHook } from "./run_hook.ts";
export { type HookState, openState, type StateOptions } from "./state.ts";
export type { Tool } from "./tool.ts";
export type {
  Handler,
  HandlerContext,
  HandlerResult,
  HandlersOptions,
  HookContext,
  HookHandler,
  HookHandlers,
  HookOptions,
} from "./types.ts";
