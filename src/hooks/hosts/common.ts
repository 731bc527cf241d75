// The signs and shapes that several hosts share.

import type { Fields, Occasion, Sign } from "./adapter.ts";
import type { HookSettings } from "./setup.ts";
import { sessionIdOf } from "../read/usual_facts.ts";

/** Variables that a host sets only for its hooks. */
export function hookVariables(...names: string[]): Sign[] {
  return names.map((variable) => ({ trust: "hook-variable", variable }));
}

/**
 * The signs for the variables of a host that never sends Claude Code's payload unchanged. Claude Code can
 * inherit the variables, and would ignore a denial in the other host's form.
 */
export function ownFormatVariables(...names: string[]): Sign[] {
  const test: Sign["test"] = (_, { hook_event_name, conversation_id, hookEventName }) =>
    !!(conversation_id ?? hookEventName) || !/^[A-Z]/.test(`${hook_event_name}`);
  return hookVariables(...names).map((sign) => ({ ...sign, test }));
}

/** A variable that holds this payload's session id, so it was not inherited from another agent. */
export function sessionVariable(variable: string): Sign {
  return { trust: "session", variable, test: (id, payload) => id === sessionIdOf(payload) };
}

/** Puts fields under the key where Claude Code wants an event's own fields. */
export function nested(fields: Fields, { hookEventName }: Occasion): Fields {
  return { hookSpecificOutput: { hookEventName, ...fields } };
}

export function flatContext(additionalContext: string): Fields {
  return { additionalContext };
}

export function nestedContext(text: string, occasion: Occasion): Fields {
  return nested(flatContext(text), occasion);
}

export function flatDenial(reason: string): Fields {
  return { permissionDecision: "deny", permissionDecisionReason: reason };
}

export function nestedDenial(reason: string, occasion: Occasion): Fields {
  return nested(flatDenial(reason), occasion);
}

export function flatQuestion(reason: string): Fields {
  return { permissionDecision: "ask", permissionDecisionReason: reason };
}

export function nestedQuestion(reason: string, occasion: Occasion): Fields {
  return nested(flatQuestion(reason), occasion);
}

export function nestedInput(updatedInput: Fields, occasion: Occasion): Fields {
  return nested({ updatedInput }, occasion);
}

export function blockDecision(reason: string): Fields {
  return { decision: "block", reason };
}

export function nestedBlock(reason: string, occasion: Occasion): Fields {
  return nested(blockDecision(reason), occasion);
}

export function denyDecision(reason: string): Fields {
  return { decision: "deny", reason };
}

/** A command with its matcher, and its time limit in seconds. */
export function plainHook({ command, timeoutMs, matcher }: HookSettings): Fields {
  return {
    ...matcher && { matcher },
    command,
    ...timeoutMs && { timeout: Math.ceil(timeoutMs / 1000) },
  };
}

/** Claude Code's form: a group that holds the command. `more` adds to the command's fields. */
export function groupHook(
  { matcher, windows, statusMessage, ...settings }: HookSettings,
  more?: Fields,
): Fields {
  const hook = {
    type: "command",
    ...plainHook(settings),
    ...windows,
    ...statusMessage && { statusMessage },
    ...more,
  };
  return { ...matcher && { matcher }, hooks: [hook] };
}

/** A hook's entry with its time limit in milliseconds. Qwen Code takes a number under 1000 for seconds. */
export function groupHookInMs(settings: HookSettings, more?: Fields): Fields {
  const { timeoutMs } = settings;
  const limit = timeoutMs ? { timeout: Math.max(1000, Math.ceil(timeoutMs)) } : {};
  return groupHook(settings, { ...limit, ...more });
}
