// The form of a hook with one function for every event, as a layer over the pipeline.

import { requireChoice } from "../util/checks.ts";
import { readEvent } from "./event.ts";
import { adapterFor } from "./hosts.ts";
import { contextOf, type Reading, readPayloadAs, type World } from "./pipeline.ts";
import { replyFor } from "./reply.ts";
import { checkResult } from "./result.ts";
import type { HookEvent, HookHandler, HookOptions, HookResult, HostId, Payload } from "./types.ts";

const HOOK_EVENTS: readonly HookEvent[] = ["session-start", "prompt", "subagent-start", "other"];

/** The same reading as one of this form's four events. Throws on an unknown one. */
function narrowed({ adapter, event, ...rest }: Reading, name: HookEvent): Reading {
  requireChoice("event", name, HOOK_EVENTS);
  const narrow = name === "other"
    ? { ...event, type: null }
    : readEvent(adapter, event.payload, name);
  return { ...rest, adapter, event: narrow };
}

function readingFor(host: HostId | { id: HostId }, name: HookEvent): Reading {
  const adapter = adapterFor(host);
  return narrowed({ adapter, event: readEvent(adapter, {}), isHostCertain: true }, name);
}

function stdoutFor({ adapter, event }: Reading, returned: unknown): string {
  const { result, problem } = checkResult(returned, ["context", "message"], "a hook");
  if (problem) throw problem;
  return replyFor(adapter, event, result).stdout;
}

/** Calls the function, and gives the text for stdout. Rejects if anything fails. */
export async function callFunction(
  { event: forced, ...options }: HookOptions,
  handler: HookHandler,
  payload: Payload,
  world: World,
): Promise<string> {
  const whole = readPayloadAs(options, payload, world);
  const event = forced ?? HOOK_EVENTS.find((name) => name === whole.event.type) ?? "other";
  const reading = narrowed(whole, event);
  return stdoutFor(reading, await handler({ ...contextOf(reading, world), event }));
}

/**
 * Whether this host gives the model a hook's context on this event.
 *
 * @example
 * ```ts
 * import { deliversContext } from "@sdairs/is-ai-agent/hooks";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(deliversContext("kimi-code", "prompt"), true);
 * assertEquals(deliversContext("kimi-code", "session-start"), false);
 * ```
 */
export function deliversContext(host: HostId | { id: HostId }, event: HookEvent): boolean {
  return formatHookOutput(host, event, { context: "any" }) !== "";
}

/**
 * The text to write to stdout, which is empty when there is nothing to deliver.
 *
 * @example
 * ```ts
 * import { formatHookOutput } from "@sdairs/is-ai-agent/hooks";
 * import { assertEquals } from "@std/assert";
 *
 * const output = formatHookOutput("github-copilot", "prompt", { context: "Be brief." });
 * assertEquals(output, '{"additionalContext":"Be brief."}');
 * ```
 */
export function formatHookOutput(
  host: HostId | { id: HostId },
  event: HookEvent,
  result: HookResult | null | undefined,
): string {
  return stdoutFor(readingFor(host, event), result);
}
