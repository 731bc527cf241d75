/**
 * One plugin hook that works under every host. Start with {@linkcode runHook},
 * {@linkcode HookHandlers} and {@linkcode Tool}. Test the handlers with {@linkcode answerHook}, and
 * make them a plugin with {@linkcode pluginFiles}. The other types are the parts of those.
 *
 * @module
 */

export { runHook } from "./run_hook.ts";
export { answerHook, type HookAnswer, type HookCall } from "./answer_hook.ts";
export type { Result as HookDecision } from "./result.ts";
export { pluginFiles, type PluginOptions } from "./plugin_files.ts";
export {
  hookManifest,
  type Manifest,
  type ManifestHook,
  type ManifestOptions,
} from "./manifest.ts";
export type { HandlerContext, HandlersOptions, HookHandlers, Tool } from "./types.ts";
export type { HandledEvent, Handler, HandlerResult, McpTool, ToolOutcome } from "./types.ts";

// For a script that is no hook, or one that does part of the work by itself.
export { openState, type StateOptions } from "./state.ts";
export { detectHost, type HostOptions } from "./detect_host.ts";
export type { HookState, Host, HostId, HostSignal } from "./types.ts";
export type { Env } from "../system/runtime.ts";

// The form with one function for every event.
export { deliversContext, formatHookOutput } from "./one_function.ts";
export type { HookContext, HookEvent, HookHandler, HookOptions, HookResult } from "./types.ts";
