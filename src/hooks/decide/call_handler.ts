// Calls the handler for an event, and gives one common result. Nothing here reads or writes.

import { withinTime } from "../../system/runtime/crashes.ts";
import { homeFolder } from "../../system/runtime/platform.ts";
import { displayValue } from "../../util/text.ts";
import { EVENTS } from "../read/event.ts";
import { projectOf } from "../read/project.ts";
import { doubtAbout, type PayloadReading, type World } from "../read/reading.ts";
import { outcomeOf, toolsOf } from "../read/tool.ts";
import { rewriterFor, shapesFor } from "../reply/reply.ts";
import type { HandlersOptions, HookHandlers, HookState, Tool } from "../types.ts";
import { checkArguments, HANDLER_NAMES, timeLimitMs } from "./options.ts";
import { checkResult, mergeResults, type Result } from "./result.ts";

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

/** What came of calling a handler. */
export interface Verdict {
  result: Result;
  /** What went wrong. The first of these denies a tool call, unless `onError` is `allow`. */
  failures: unknown[];
  /** What the plugin's author should know, though nothing failed. */
  notes?: string[];
  /** The call that the result is about. */
  tool?: Tool | undefined;
}

/** The verdict on a hook that failed before its handler gave a result. */
export function failure(cause: unknown): Verdict {
  return { result: {}, failures: [cause] };
}

/** What a handler gets beside the context: one set for each time that it is called. */
function extrasOf(
  { adapter, event }: PayloadReading,
  world: World,
  resumption: HookState | undefined,
): { tool?: Tool; resumed?: boolean; compacted?: boolean }[] {
  if (event.type === "session-start") return [{ compacted: event.compacted }];
  if (event.type === "stop" || event.type === "subagent-stop") {
    return event.endsTurn ? [{ resumed: event.resumed || !!resumption?.readMode() }] : [];
  }
  if (event.type !== "before-tool" && event.type !== "after-tool") return [{}];
  const base = {
    folder: () => event.cwd ?? world.folder(),
    home: () => homeFolder(world.read),
  };
  const start = world.installed?.top ??
    (adapter.projectVariable && world.read(adapter.projectVariable));
  return toolsOf(event, adapter, base, projectOf(base, start)).map((tool) => ({
    tool: event.type === "after-tool" ? { ...tool, ...outcomeOf(event, tool) } : tool,
  }));
}

/** A new command must differ from the call's own, and be for a shell. */
function checkRewrite(result: Result, tool: Tool | undefined): TypeError | undefined {
  // A host that cannot rewrite has the model run the new command. The guard then sees that command, and
  // must let it pass.
  if (result.rewrite === tool?.command) delete result.rewrite;
  if (!result.rewrite || tool?.kind === "shell") return undefined;
  result.deny ??= "A hook failed: it gave a new command for a tool that runs none.";
  const name = displayValue(tool?.name ?? "");
  return new TypeError(`beforeTool's rewrite is for a shell tool, and ${name} is none`);
}

async function callForEach(
  options: HandlersOptions,
  handlers: HookHandlers,
  reading: PayloadReading,
  world: World,
  run: (action: () => unknown) => unknown,
): Promise<Verdict> {
  checkArguments(options, handlers);
  const { adapter, event } = reading;
  const shapes = shapesFor(adapter, event);
  const context = {
    ...world.open(event.payload),
    event: event.type,
    prompt: event.type === "prompt" ? event.prompt : null,
    sessionId: event.sessionId,
    cwd: event.cwd,
    input: event.payload,
    deliversContext: !!shapes.context,
    canDeny: !!shapes.deny,
    canResume: !!shapes.resume,
  };
  const doubt = doubtAbout(reading);
  // Hosts also name a tool with events that decide nothing, so only a nameless event is a failure.
  if (doubt && !event.eventName && !event.type) throw new Error(doubt);
  const notes = doubt ? [doubt] : [];
  const name = HANDLER_NAMES.find((name) => EVENTS[name] === event.type);
  const handler = name && handlers[name] as ((context: object) => unknown) | undefined;
  if (!name || !handler) return { result: {}, failures: [], notes };
  const resumption = adapter.omitsResumed && event.type === "stop"
    ? world.resumption(context.host, event.sessionId)
    : undefined;

  const results: Result[] = [];
  const failures: unknown[] = [];
  let tool: Tool | undefined;
  for (const extra of extrasOf(reading, world, resumption)) {
    // A rewrite keeps a shell tool's other arguments, which the handler may change in its own copy.
    tool = extra.tool?.kind === "shell"
      ? { ...extra.tool, input: { ...extra.tool.input } }
      : extra.tool;
    const given = {
      ...context,
      ...extra,
      canRewrite: !!rewriterFor(adapter, event, tool),
      get canAsk(): boolean {
        return reading.mayAsk();
      },
    };
    try {
      const returned = await run(() => handler.call(handlers, given));
      const { result, problem } = checkResult(returned, RESULT_KEYS[name], name);
      results.push(result);
      failures.push(...[problem, checkRewrite(result, tool)].filter(Boolean));
      if (result.deny) break;
    } catch (error) {
      // The call's other files are still looked at, since one of them may be denied.
      failures.push(error);
    }
  }
  const result = mergeResults(results);
  // Noting the resume throws if it fails. Without the note, the hook could send the agent back for ever.
  if (result.resume && failures.length === 0) resumption?.setMode("yes");
  else resumption?.clearMode();
  return { result, failures, notes, tool };
}

/** Calls the event's handler within its time limit. Never rejects. `isLate` says that it may still be running. */
export async function callHandler(
  options: HandlersOptions,
  handlers: HookHandlers,
  reading: PayloadReading,
  world: World,
): Promise<Verdict & { isLate?: true }> {
  if (reading.unread) return failure(reading.unread.cause);
  const limit = timeLimitMs(options, handlers, reading);
  const deadline = Date.now() + (limit ?? 0);
  let isLate = false;
  function lateness(): Error {
    isLate = true;
    return new Error(`the handler did not finish within ${limit} ms. Set timeoutMs to allow more`);
  }
  function runInTime(action: () => unknown): unknown {
    const returned = withinTime(action, deadline - Date.now(), lateness);
    if (typeof (returned as Promise<unknown> | undefined)?.then !== "function") return returned;
    return new Promise((resolve, reject) => {
      const cancel = world.setTimer(() => reject(lateness()), deadline - Date.now());
      Promise.resolve(returned).then(resolve, reject).finally(cancel);
    });
  }
  const run = limit ? runInTime : (action: () => unknown) => action();
  const verdict = await callForEach(options, handlers, reading, world, run).catch(failure);
  return isLate ? { ...verdict, isLate } : verdict;
}
