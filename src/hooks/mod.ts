/**
 * One plugin hook that works under every host. Start with {@linkcode runHook},
 * {@linkcode HookHandlers} and {@linkcode Tool}. Test the handlers with {@linkcode answerHook}, and
 * make them a plugin with {@linkcode pluginFiles}. The other types are the parts of those.
 *
 * @module
 */

export { runHook } from "./run_hook.ts";
export { answerHook, type HookAnswer, type HookCall } from "./answer_hook.ts";
export type { Result as HookDecision } from "./decide/result.ts";
export { pluginFiles, type PluginOptions } from "./register/plugin_files.ts";
export {
  hookManifest,
  type Manifest,
  type ManifestHook,
  type ManifestOptions,
} from "./register/manifest.ts";
export type { HandlerContext, HandlersOptions, HookHandlers, Tool } from "./types.ts";
export type { HandledEvent, Handler, HandlerResult, McpTool, ToolOutcome } from "./types.ts";

// For a script that is no hook, or one that does part of the work by itself.
export { openState, type StateOptions } from "./state/state.ts";
export { detectHost, type HostOptions } from "./hosts/detect_host.ts";
export type { HookState, Host, HostId, HostSignal } from "./types.ts";
export type { Env } from "../system/runtime/globals.ts";
