// The last step of the pipeline: from the common result to what one host understands.

import type { Adapter, Fields, Shape } from "../hosts/adapter.ts";
import { commandKey } from "../../calls/arguments.ts";
import type { CommonEvent } from "../read/event.ts";
import type { Result } from "../decide/result.ts";
import type { PayloadReading } from "../read/reading.ts";
import type { Tool } from "../types.ts";

/** What the hook's process prints, and its exit status. */
export interface Reply {
  stdout: string;
  stderr: string;
  status: number;
}

/** How this host takes each key of a result on this event. Undefined means that it cannot. */
export function shapesFor(
  { context, deny, denyPrompt, ask, resume, message }: Adapter,
  { type }: CommonEvent,
): Record<Exclude<keyof Result, "rewrite">, Shape | undefined> {
  return {
    context: type ? context[type] : undefined,
    deny: type === "prompt" ? denyPrompt : deny,
    ask,
    resume,
    message,
  };
}

/** A function that gives the answer which replaces this call's command, if the host can take one. */
export function rewriterFor(
  adapter: Adapter,
  event: CommonEvent,
  tool: Tool | undefined,
): ((command: string) => Fields) | undefined {
  const { rewrite } = adapter;
  const { tool_input, toolArgs, toolCall, tool_call } = event.payload;
  // Cursor's event for shell commands has no arguments to replace, and neither has Cline in an editor.
  const hasArguments = !event.isForeign && !!(tool_input ?? toolArgs ?? toolCall ?? tool_call);
  const key = hasArguments && tool?.kind === "shell" && commandKey(tool.input, tool.command);
  if (!rewrite || !key) return undefined;
  const isList = Array.isArray(tool.input[key]);
  return (command) => rewrite({ ...tool.input, [key]: isList ? [command] : command }, event);
}

/** The denial that stands in for a question or a new command which the host cannot take. */
function denialFor({ ask, rewrite }: Result): string {
  const question = ask &&
    `This call needs the user's approval: ${ask}\n` +
      (rewrite
        ? "Ask the user before you go on."
        : "This host cannot ask for it, so a second try is denied too. Ask the user to run it or make the change themselves.");
  const command = rewrite &&
    `${
      ask ? "If they agree, run" : "Do not run this command. Run"
    } this command instead:\n${rewrite}`;
  return [question, command].filter(Boolean).join("\n");
}

/** The reply for a result, without what the host cannot deliver. `tool` is the call that it is about. */
export function replyFor(
  { adapter, event, mayAsk }: PayloadReading,
  given: Result,
  tool?: Tool,
): Reply {
  const shapes = shapesFor(adapter, event);
  const rewriter = rewriterFor(adapter, event, tool);
  const { ask, rewrite, ...rest } = given;
  const isDeliverable = (!ask || mayAsk()) && (!rewrite || rewriter);
  const result: Result = isDeliverable ? given : { ...rest, deny: denialFor(given) };
  // Cursor's form for context on a prompt says that the prompt goes on.
  if (result.deny && event.type === "prompt" && shapes.deny) shapes.context = undefined;
  const parts: Fields[] = result.rewrite && rewriter ? [rewriter(result.rewrite)] : [];
  let plainText: string | undefined;
  for (const [key, shape] of Object.entries(shapes)) {
    const text = key === "context"
      ? result.context?.slice(0, adapter.mostContext)
      : result[key as keyof Result];
    if (!text || !shape) continue;
    if (shape === "status") return { stdout: "", stderr: `${text}\n`, status: 2 };
    if (shape === "stdout") plainText = text;
    else parts.push(shape(text, event));
  }
  // Several parts can each have fields under this one key.
  const nested = Object.assign({}, ...parts.map((part) => part.hookSpecificOutput));
  const fields = Object.assign(
    {},
    ...parts,
    nested.hookEventName && { hookSpecificOutput: nested },
  );
  return {
    stdout: parts.length > 0 ? JSON.stringify(fields) : plainText ?? "",
    stderr: "",
    status: 0,
  };
}
