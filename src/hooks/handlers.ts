// Runs a set of handlers. Whatever fails, the exit status stays 0: Copilot takes any other for a denial.

import { divertStdout } from "../system/divert_stdout.ts";
import { variableReader } from "../system/variables.ts";
import { requireChoice } from "../util/checks.ts";
import { attempt, messageOf } from "../util/errors.ts";
import { contextOf, report } from "./context.ts";
import { recognise } from "./detect_host.ts";
import { eventNameOf, isResumed } from "./fields.ts";
import { EVENTS, type HandledEvent, type HostId, type Payload } from "./host_entry.ts";
import { hostEntry, HOSTS } from "./hosts.ts";
import { type AnyResult, formatResult, requireResult } from "./output.ts";
import { eventOf } from "./payload.ts";
import { PayloadError, readPayload } from "./read_payload.ts";
import { toolsOf } from "./tool.ts";
import type { HandlersOptions, HookHandlers } from "./types.ts";

const RESULT_KEYS: Record<keyof HookHandlers, (keyof AnyResult)[]> = {
  sessionStart: ["context", "message"],
  prompt: ["context", "message"],
  subagentStart: ["context", "message"],
  beforeTool: ["deny", "context", "message"],
  afterTool: ["context", "message"],
  stop: ["resume", "message"],
  sessionEnd: [],
};
const NAMES = Object.keys(EVENTS) as (keyof HookHandlers)[];

function requireHandlers(
  { event, onError = "allow" }: HandlersOptions,
  handlers: HookHandlers,
): void {
  if (typeof handlers !== "object" || !handlers) {
    throw new TypeError("runHook takes a function, or an object of handlers");
  }
  for (const [name, handler] of Object.entries(handlers)) {
    requireChoice("handler", name, NAMES);
    if (handler !== undefined && typeof handler !== "function") {
      throw new TypeError(`the handler ${name} must be a function`);
    }
  }
  requireChoice("onError value", onError, ["allow", "deny"]);
  if (event !== undefined) requireChoice("event", event, Object.values(EVENTS));
}

/** Whether a payload of no known event may be a tool call that has lost its name. */
function mayHideCall(input: Payload): boolean {
  const hasArguments = !!(input.tool_input ?? input.toolInput ?? input.toolArgs) && !input.error;
  return !eventNameOf(input) && (hasArguments || Object.keys(input).length === 0);
}

/** The results of a call's files as one. */
function merged(results: readonly AnyResult[]): AnyResult {
  const all = (key: keyof AnyResult): string =>
    [...new Set(results.map((result) => result[key]).filter(Boolean))].join("\n");
  // A denial with no reason is still one, and Codex would ignore it.
  const deny = results.some(({ deny }) => typeof deny === "string")
    ? (all("deny").trim() ? all("deny") : "A hook denied this call.")
    : undefined;
  return { context: all("context"), message: all("message"), resume: all("resume"), deny };
}

async function callHandler(
  options: HandlersOptions,
  handlers: HookHandlers,
  input: Payload,
  event: HandledEvent | undefined,
): Promise<AnyResult> {
  requireHandlers(options, handlers);
  const common = contextOf(options, input, event);
  if (!event && mayHideCall(input)) {
    throw new Error(
      Object.keys(input).length > 0
        ? "the hook's payload names no event or tool"
        : "the hook got no payload",
    );
  }
  const name = NAMES.find((name) => EVENTS[name] === event);
  const handler = name &&
    handlers[name] as ((context: object) => AnyResult | undefined) | undefined;
  if (!name || !handler) return {};
  const entry = hostEntry(common.host);
  if (name === "stop" && entry.isFalseStop?.(input)) return {};
  const context = { ...common, event, canDeny: !!entry.deny, canResume: !!entry.resume };
  const extras = name === "beforeTool" || name === "afterTool"
    ? toolsOf(input, common.host.id, name === "afterTool").map((tool) => ({ tool }))
    : [name === "stop" ? { resumed: isResumed(input) } : {}];
  const results: AnyResult[] = [];
  for (const extra of extras) {
    const result = await handler.call(handlers, { ...context, ...extra });
    requireResult(result, RESULT_KEYS[name], name);
    results.push(result ?? {});
    if (typeof result?.deny === "string") break;
  }
  return merged(results);
}

/** A failure's denial, if this may be a tool call: a payload that cannot be read need not say. */
function denialFor(error: unknown, options: HandlersOptions, input: Payload): AnyResult {
  const event = options.event ?? eventOf(input);
  const mayBeCall = event
    ? event === "before-tool"
    : mayHideCall(input) || (error instanceof PayloadError && !eventNameOf(input));
  return mayBeCall ? { deny: `The hook ${options.plugin} failed: ${messageOf(error)}` } : {};
}

/** The text to print for the payload on stdin. */
export async function answerWithHandlers(
  options: HandlersOptions,
  handlers: HookHandlers,
): Promise<string> {
  const hasLogged = divertStdout();
  let input: Payload = {};
  let event: HandledEvent | undefined;
  let result: AnyResult;
  try {
    input = await readPayload();
    event = options.event ?? eventOf(input);
    result = await callHandler(options, handlers, input, event);
  } catch (error) {
    report(options, error);
    if (options?.onError !== "deny") return "";
    if (error instanceof PayloadError) input = error.salvage;
    [event, result] = ["before-tool", denialFor(error, options, input)];
  }
  // The failure may have been a bad `host`.
  const entry = (options.host && attempt(() => hostEntry(options.host as HostId))) ||
    HOSTS[recognise(input, variableReader())[0]];
  for (const key of ["deny", "resume"] as const) {
    if (result[key] && !entry[key]) {
      report(
        options,
        `${entry.name} cannot take a hook's ${key}, so this was not delivered: ${result[key]}`,
      );
    }
  }
  // Or the host would take the handler's logs for its answer.
  return formatResult(entry, event, result) || (entry.readsStderr && hasLogged() ? "{}" : "");
}
