import { warn } from "../system/stdio.ts";
import { messageOf } from "../util/errors.ts";
import { displayValue, escapeControls } from "../util/text.ts";
import { cwdOf, sessionIdOf } from "./fields.ts";
import type { Payload } from "./host_entry.ts";
import { hostEntry } from "./hosts.ts";
import { promptOf } from "./payload.ts";
import { hostAndState } from "./state.ts";
import type { HookContext, HookOptions } from "./types.ts";

/** What every handler is given, apart from its event. Throws on a bad option. */
export function contextOf(
  options: Omit<HookOptions, "event">,
  input: Payload,
  event: string | undefined,
): Omit<HookContext, "event"> {
  const { host, state } = hostAndState({ ...options, input });
  return {
    host,
    prompt: event === "prompt" ? promptOf(input, host.id) : null,
    sessionId: sessionIdOf(input),
    cwd: cwdOf(input),
    input,
    state,
    deliversContext: (event ?? "") in hostEntry(host).context,
  };
}

/** A failure as one line on stderr. */
export function report(options: { plugin: string } | undefined, problem: unknown): void {
  warn(`${displayValue(String(options?.plugin))}: ${escapeControls(messageOf(problem))}`);
}
