// What a hook's options and handlers must be, and what they mean for a failure.

import { requireChoice } from "../../util/checks.ts";
import { attempt } from "../../util/errors.ts";
import { EVENTS } from "../read/event.ts";
import { doubtAbout, type PayloadReading } from "../read/reading.ts";
import type { HandlersOptions, HookHandlers } from "../types.ts";

/** Most hosts let a call run when its hook is late, and the shortest of their own limits is 30 s. */
export const GUARD_LIMIT_MS = 20_000;

export const HANDLER_NAMES = Object.keys(EVENTS) as (keyof HookHandlers)[];

/** Throws unless these are handlers with known names. */
function checkHandlers(handlers: HookHandlers): true {
  if (typeof handlers !== "object" || !handlers) {
    throw new TypeError("runHook takes an object of handlers, such as { beforeTool, prompt }");
  }
  for (const [name, handler] of Object.entries(handlers)) {
    requireChoice("handler", name, HANDLER_NAMES);
    if (handler !== undefined && typeof handler !== "function") {
      throw new TypeError(`the handler ${name} must be a function`);
    }
  }
  return true;
}

/** Throws on a bad option or handler. */
export function checkArguments(options: HandlersOptions, handlers: HookHandlers): void {
  checkHandlers(handlers);
  const { event, onError = "deny", timeoutMs = 1 } = options;
  requireChoice("onError value", onError, ["allow", "deny"]);
  if (event !== undefined) requireChoice("event", event, Object.values(EVENTS));
  if (typeof timeoutMs !== "number" || !(timeoutMs > 0)) {
    throw new TypeError("timeoutMs must be a number above 0");
  }
}

/** Whether a failure is to deny this event. A payload that was not read may have been a tool call. */
export function failsClosed(
  options: HandlersOptions,
  handlers: HookHandlers,
  reading: PayloadReading,
): boolean {
  // Handlers that are not valid may have been meant as a guard.
  const isGuard = !attempt(() => checkHandlers(handlers)) || !!handlers.beforeTool;
  if (!isGuard || options?.onError === "allow") return false;
  const { type, eventName } = reading.event;
  if (type) return type === "before-tool";
  return !eventName && (!!reading.unread || !!doubtAbout(reading));
}

/** How long the handler may take, if there is a limit that a timer can keep. */
export function timeLimitMs(
  options: HandlersOptions,
  handlers: HookHandlers,
  reading: PayloadReading,
): number | undefined {
  const limit = options?.timeoutMs ?? (failsClosed(options, handlers, reading) && GUARD_LIMIT_MS);
  return typeof limit === "number" && limit > 0 && limit < 2 ** 31 ? limit : undefined;
}
