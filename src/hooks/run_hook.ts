import { prepareBuiltins } from "../system/builtins.ts";
import { isPermitted, needsPermission } from "../system/runtime.ts";
import { setExitStatus } from "../system/self.ts";
import { warn, write } from "../system/stdio.ts";
import { requireChoice, requirePlainName } from "../util/checks.ts";
import { messageOf } from "../util/errors.ts";
import { displayValue, escapeControls } from "../util/text.ts";
import { detectHost, type Host } from "./detect_host.ts";
import type { HookEvent, HostId } from "./hosts.ts";
import { deliversContext, formatHookOutput, type HookResult } from "./output.ts";
import { cwdOf, eventOf, promptOf, sessionIdOf } from "./payload.ts";
import { readPayload } from "./read_payload.ts";
import { type HookState, openState } from "./state.ts";

/** How {@linkcode runHook} runs. */
export interface HookOptions {
  /** Names the state's files: up to 64 letters, digits, `.`, `_` and `-`. */
  plugin: string;
  /** `shared`, the default, keeps one mode. `session` keeps one for each session. */
  scope?: "shared" | "session" | undefined;
  /** Skips the detection of the host. */
  host?: HostId | undefined;
  /** Takes the event from here, not from the payload. */
  event?: HookEvent | undefined;
}

/** What a handler is given. */
export interface HookContext {
  /** The program that runs the hook. */
  host: Host;
  /** The event, whatever the host calls it. */
  event: HookEvent;
  /** What the person typed, on a `prompt` event. */
  prompt: string | null;
  /** The host's id for the session. */
  sessionId: string | null;
  /** The project's folder. */
  cwd: string | null;
  /** The payload as it came. */
  input: Readonly<Record<string, unknown>>;
  /** The plugin's mode. */
  state: HookState;
  /** Whether context that is returned now reaches the model. */
  deliversContext: boolean;
}

/** A plugin's own part of a hook. */
export type HookHandler = (
  context: HookContext,
) => HookResult | null | void | Promise<HookResult | null | void>;

async function respond(options: HookOptions, handler: HookHandler): Promise<string> {
  await prepareBuiltins();
  // Before anything can fail: Codex reports an error for a hook that leaves its stdin unread.
  const input = await readPayload();
  const { plugin, scope = "shared" } = options;
  requirePlainName("plugin", plugin);
  requireChoice("scope", scope, ["shared", "session"]);
  // Without the variables, the host and its folder would be wrong with no error.
  if (!isPermitted({ name: "env" })) throw new Error(needsPermission("a hook", "--allow-env"));
  const host = detectHost({ input, host: options.host });
  const event = options.event ?? eventOf(input);
  const sessionId = sessionIdOf(input);
  const result = await handler({
    host,
    event,
    prompt: event === "prompt" ? promptOf(input, host.id) : null,
    sessionId,
    cwd: cwdOf(input),
    input,
    state: openState(host.stateDir, plugin, scope === "session" ? sessionId : null),
    deliversContext: deliversContext(host, event),
  });
  return formatHookOutput(host, event, result ?? null);
}

/**
 * Reads the payload from stdin, calls `handler`, and prints its result in the
 * host's shape. It never rejects: a failure is one line on stderr, nothing on
 * stdout and exit status 1.
 *
 * @example
 * ```ts
 * import { runHook } from "@sdairs/is-ai-agent/hooks";
 *
 * await runHook({ plugin: "terse" }, ({ prompt, state }) => {
 *   if (prompt === "/terse off") state.setMode("off");
 *   if (state.readMode() !== "off") return { context: "Answer briefly." };
 * });
 * ```
 */
export async function runHook(options: HookOptions, handler: HookHandler): Promise<void> {
  try {
    write("stdout", await respond(options, handler));
  } catch (error) {
    warn(`${displayValue(String(options?.plugin))}: ${escapeControls(messageOf(error))}`);
    // Not 2, which tells a host to block the prompt.
    setExitStatus(1);
  }
}
