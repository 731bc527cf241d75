// A hook from start to end: the host's adapter reads the payload as one common event, the handler
// gives one common result, and the adapter turns that into a reply. Nothing here reads or writes.

import { homeFolder } from "../system/platform.ts";
import type { ReadVariable } from "../system/runtime.ts";
import { requireChoice } from "../util/checks.ts";
import { messageOf } from "../util/errors.ts";
import { displayValue, escapeControls } from "../util/text.ts";
import type { Adapter } from "./adapter.ts";
import { holdingsOf, wordsOf } from "./arguments.ts";
import { recognise } from "./detect_host.ts";
import { type CommonEvent, EVENTS, readEvent } from "./event.ts";
import { HOSTS } from "./hosts.ts";
import { type Reply, replyFor, rewriterFor, shapesFor } from "./reply.ts";
import { checkResult, mergeResults, type Result } from "./result.ts";
import { outcomeOf, toolsOf } from "./tool.ts";
import type {
  HandlersOptions,
  HookContext,
  HookHandlers,
  HookState,
  Host,
  Payload,
  Tool,
} from "./types.ts";

const RESULT_KEYS: Record<keyof HookHandlers, (keyof Result)[]> = {
  sessionStart: ["context", "message"],
  prompt: ["deny", "context", "message"],
  subagentStart: ["context", "message"],
  beforeTool: ["deny", "ask", "rewrite", "context", "message"],
  afterTool: ["context", "message"],
  stop: ["resume", "message"],
  subagentStop: ["resume", "message"],
  beforeCompact: ["message"],
  sessionEnd: [],
};
const HANDLER_NAMES = Object.keys(EVENTS) as (keyof HookHandlers)[];

/** All that a hook takes from outside its payload. */
export interface World {
  read: ReadVariable;
  /** Where a relative path starts when the payload names no folder. */
  folder(): string;
  /** The host and the plugin's state. Throws on a bad option. */
  open(payload: Payload): { host: Host; state: HookState };
}

/** What came of calling a handler. */
export interface Verdict {
  result: Result;
  /** What went wrong. With `onError: "deny"`, the first of these denies a tool call. */
  failures: unknown[];
  /** What the plugin's author should know, though nothing failed. */
  notes?: string[];
  /** The call that the result is about. */
  tool?: Tool | undefined;
}

/** A payload, with the adapter of its host and the event that it holds. */
export interface Reading {
  adapter: Adapter;
  event: CommonEvent;
  /** False when the host is only assumed, or shown by a variable that may be inherited. */
  isHostCertain: boolean;
}

/** Reads a payload. It never throws, not even on bad options, so that their failure can be answered. */
export function readPayloadAs(options: HandlersOptions, payload: Payload, world: World): Reading {
  const { host, event } = options ?? {};
  const found = recognise(payload, world.read);
  const isForced = !!host && Object.hasOwn(HOSTS, host);
  const adapter = HOSTS[isForced ? host : found.id];
  const forced = Object.values(EVENTS).find((type) => type === event);
  return {
    adapter,
    event: readEvent(adapter, payload, forced),
    isHostCertain: isForced || found.isCertain,
  };
}

/** What every handler is given, apart from the event's name. Throws on a bad option. */
export function contextOf({ adapter, event }: Reading, world: World): Omit<HookContext, "event"> {
  return {
    ...world.open(event.payload),
    prompt: event.type === "prompt" ? event.prompt : null,
    sessionId: event.sessionId,
    cwd: event.cwd,
    input: event.payload,
    deliversContext: !!shapesFor(adapter, event).context,
  };
}

function checkArguments(options: HandlersOptions, handlers: HookHandlers): void {
  if (typeof handlers !== "object" || !handlers) {
    throw new TypeError("runHook takes a function, or an object of handlers");
  }
  for (const [name, handler] of Object.entries(handlers)) {
    requireChoice("handler", name, HANDLER_NAMES);
    if (handler !== undefined && typeof handler !== "function") {
      throw new TypeError(`the handler ${name} must be a function`);
    }
  }
  const { event, onError = "allow", timeoutMs = 1 } = options;
  requireChoice("onError value", onError, ["allow", "deny"]);
  if (event !== undefined) requireChoice("event", event, Object.values(EVENTS));
  if (typeof timeoutMs !== "number" || !(timeoutMs > 0)) {
    throw new TypeError("timeoutMs must be a number above 0");
  }
}

function looksLikeCall(payload: Payload): boolean {
  return Object.keys(payload).some((key) => wordsOf(key).includes("tool")) ||
    holdingsOf(payload).commands.length > 0;
}

/** What to say of a payload that is empty, or may be a tool call of a host that we do not know. */
function doubtAbout({ event, isHostCertain }: Reading): string | undefined {
  const { type, isForeign, eventName, payload } = event;
  const keys = Object.keys(payload);
  if (type && !isForeign) return undefined;
  if (keys.length === 0) return "the hook got no payload";
  if ((eventName && isHostCertain) || !looksLikeCall(payload)) return undefined;
  const effect = type
    ? "its host may ignore the answer"
    : eventName
    ? `no handler is for its event "${displayValue(eventName)}"`
    : "names no event or tool that we know";
  return `the hook's payload looks like a tool call of an unknown host, and ${effect}. ` +
    `Its keys are ${displayValue(keys.join(", "))}`;
}

/** What a handler gets beside the context: one set for each time that it is called. */
function extrasOf(
  { adapter, event }: Reading,
  world: World,
): { tool?: Tool; resumed?: boolean; compacted?: boolean }[] {
  if (event.type === "session-start") return [{ compacted: event.compacted }];
  if (event.type === "stop" || event.type === "subagent-stop") {
    return event.endsTurn ? [{ resumed: event.resumed }] : [];
  }
  if (event.type !== "before-tool" && event.type !== "after-tool") return [{}];
  const place = {
    folder: () => event.cwd ?? world.folder(),
    home: () => homeFolder(world.read),
  };
  return toolsOf(event, adapter, place).map((tool) => ({
    tool: event.type === "after-tool" ? { ...tool, ...outcomeOf(event, tool) } : tool,
  }));
}

/** Calls the event's handler. `call` runs it, and can put a time limit on it. Never rejects. */
export async function callHandler(
  options: HandlersOptions,
  handlers: HookHandlers,
  reading: Reading,
  world: World,
  call: (handler: () => unknown) => unknown = (handler) => handler(),
): Promise<Verdict> {
  const { adapter, event } = reading;
  const results: Result[] = [];
  const failures: unknown[] = [];
  const notes: string[] = [];
  let tool: Tool | undefined;
  try {
    checkArguments(options, handlers);
    const { deny, ask, resume } = shapesFor(adapter, event);
    const context = {
      ...contextOf(reading, world),
      event: event.type,
      canDeny: !!deny,
      canAsk: !!ask,
      canResume: !!resume,
    };
    const doubt = doubtAbout(reading);
    // Hosts also name a tool with events that decide nothing, so only a nameless event is a failure.
    if (doubt && !event.eventName && !event.type) throw new Error(doubt);
    if (doubt) notes.push(doubt);
    const name = HANDLER_NAMES.find((name) => EVENTS[name] === event.type);
    const handler = name && handlers[name] as ((context: object) => unknown) | undefined;
    if (!name || !handler) return { result: {}, failures, notes };
    for (const extra of extrasOf(reading, world)) {
      try {
        // A copy, since the handler may change what it is given.
        tool = extra.tool && { ...extra.tool, input: { ...extra.tool.input } };
        const canRewrite = !!rewriterFor(adapter, event, tool);
        const returned = await call(() =>
          handler.call(handlers, { ...context, canRewrite, ...extra })
        );
        const { result, problem } = checkResult(returned, RESULT_KEYS[name], name);
        results.push(result);
        if (problem) failures.push(problem);
        // Under a host that cannot rewrite, the new command comes back as a call, and must then pass.
        if (result.rewrite === tool?.command) delete result.rewrite;
        if (result.rewrite && tool?.kind !== "shell") {
          failures.push(
            new TypeError(
              `beforeTool's rewrite is for a shell tool, and ${
                displayValue(tool?.name ?? "")
              } is none`,
            ),
          );
          result.deny ??= "A hook failed: it gave a new command for a tool that runs none.";
        }
        if (result.deny) break;
      } catch (error) {
        // The call's other files are still looked at, since one of them may be denied.
        failures.push(error);
      }
    }
  } catch (error) {
    failures.push(error);
  }
  return { result: mergeResults(results), failures, notes, tool };
}

/** Whether a failure is to deny this event. A payload that was not read may have been a tool call. */
export function failsClosed(options: HandlersOptions, reading: Reading, isRead = true): boolean {
  const { type, eventName } = reading.event;
  if (options?.onError !== "deny") return false;
  return type ? type === "before-tool" : !eventName && (!isRead || !!doubtAbout(reading));
}

/** A failure or a note as a line for stderr. */
export function problemLine(options: { plugin: string } | undefined, problem: unknown): string {
  return `${displayValue(String(options?.plugin))}: ${escapeControls(messageOf(problem))}\n`;
}

/** The result that stands once failures are counted, and the host's reply for it. */
export function conclude(
  options: HandlersOptions,
  reading: Reading,
  { result: given, failures, notes = [], tool }: Verdict,
  { isRead = true, hasLogged = false }: { isRead?: boolean; hasLogged?: boolean } = {},
): Reply & { result: Result } {
  const { adapter } = reading;
  let { event } = reading;
  let result = given;
  if (failures.length > 0 && !given.deny) {
    const deny = `The hook ${options?.plugin} failed: ${messageOf(failures[0])}`;
    // A failure beside a question or a new command must not let the call run as it is.
    const { ask, rewrite } = given;
    result = failsClosed(options, reading, isRead)
      ? { deny }
      : { ...ask && { ask }, ...rewrite && { rewrite } };
    if (result.deny) event = readEvent(adapter, event.payload, "before-tool");
  }
  const shapes = shapesFor(adapter, event);
  const lost = (["resume", "deny"] as const).filter((key) => result[key] && !shapes[key]).map((
    key,
  ) =>
    `${adapter.name} cannot take a hook's ${key}${
      key === "deny" ? " of a prompt" : ""
    }, so this was not delivered: ${result[key]}`
  );
  const lines = new Set([...failures, ...notes, ...lost].map((each) => problemLine(options, each)));
  const reply = replyFor(adapter, event, result, tool);
  // After a failure the answer stays empty, so that a host which was told to fail closed does.
  const needsObject = adapter.needsEmptyObject === "always"
    ? failures.length === 0
    : adapter.needsEmptyObject === "after-logging" && hasLogged;
  return {
    result,
    stdout: reply.stdout || (needsObject ? "{}" : ""),
    stderr: [...lines].join("") + reply.stderr,
    status: reply.status,
  };
}

/** The time limit in the options, if it is one that a timer can keep. */
export function timeLimit(
  options: HandlersOptions,
): { milliseconds: number; lateness(): Error } | undefined {
  const milliseconds = options?.timeoutMs;
  if (typeof milliseconds !== "number" || !(milliseconds > 0 && milliseconds < 2 ** 31)) {
    return undefined;
  }
  return {
    milliseconds,
    lateness: () => new Error(`the handler did not finish within ${milliseconds} ms`),
  };
}

/** The verdict on a hook that failed before its handler gave a result. */
export function failure(cause: unknown): Verdict {
  return { result: {}, failures: [cause] };
}
