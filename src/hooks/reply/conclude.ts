// Counts a hook's failures into its result, and gives all that the process prints.

import { adviceToDoLess, messageOf } from "../../util/errors.ts";
import { displayValue, escapeControls } from "../../util/text.ts";
import type { Verdict } from "../decide/call_handler.ts";
import type { Result } from "../decide/result.ts";
import { readEvent } from "../read/event.ts";
import type { PayloadReading } from "../read/reading.ts";
import { type Reply, replyFor, shapesFor } from "./reply.ts";

/** What the reply depends on, besides the verdict. */
export interface Circumstances {
  plugin: unknown;
  /** A failure denies the call. */
  isClosed: boolean;
  /** What the person must be told, beside the result. */
  notice?: string | undefined;
  /** The hook has written to stderr. */
  hasLogged?: boolean;
}

/** A failure or a note as a line for stderr. */
export function problemLine(plugin: unknown, problem: unknown): string {
  return `${displayValue(String(plugin))}: ${escapeControls(messageOf(problem))}\n`;
}

function afterFailure(given: Result, cause: unknown, { plugin, isClosed }: Circumstances): Result {
  const message = `The hook ${problemLine(plugin, cause).replace(": ", " failed: ").trimEnd()}`;
  if (isClosed) {
    return {
      deny: adviceToDoLess(cause) ??
        `${message}\nSo this call was denied. Ask the user to repair or remove that hook.`,
    };
  }
  // A failure beside a question or a new command must not let the call run as it is.
  const { ask, rewrite } = given;
  return { ...ask && { ask }, ...rewrite && { rewrite }, message };
}

/** Under a host that shows no message, only the model can pass a notice on. */
function withNotice(
  result: Result,
  { adapter }: PayloadReading,
  notice: string | undefined,
): Result {
  if (!notice) return result;
  const [key, text] = adapter.message
    ? ["message", notice] as const
    : [result.deny ? "deny" : "context", `Tell the user once: ${notice}`] as const;
  return { ...result, [key]: [result[key], text].filter(Boolean).join("\n") };
}

/** What the result asks for that this host would drop. */
function undelivered({ adapter, event }: PayloadReading, result: Result): string[] {
  const { name, mostContext = Infinity } = adapter;
  const shapes = shapesFor(adapter, event);
  const lost = (what: string, text: string): string =>
    `${name} cannot take a hook's ${what}, so this was not delivered: ${text}`;
  return [
    result.resume && !shapes.resume && lost("resume", result.resume),
    result.deny && !shapes.deny && lost("deny of a prompt", result.deny),
    (result.context?.length ?? 0) > mostContext &&
    `${name} takes at most ${mostContext} characters of context, so the rest was cut`,
  ].filter((note): note is string => !!note);
}

/** The result that stands once failures are counted, and the host's reply for it. */
export function conclude(
  given: PayloadReading,
  { result: decided, failures, notes = [], tool }: Verdict,
  circumstances: Circumstances,
): Reply & { result: Result } {
  const { adapter, event } = given;
  const hasFailed = failures.length > 0 && !decided.deny;
  const result = hasFailed ? afterFailure(decided, failures[0], circumstances) : decided;
  // A payload that names no event is denied in the form for a tool call.
  const reading = hasFailed && result.deny
    ? { ...given, event: readEvent(adapter, event.payload, "before-tool") }
    : given;
  const { notice } = circumstances;
  const problems = [
    ...failures,
    ...notes,
    ...undelivered(reading, result),
    ...notice ? [notice] : [],
  ];
  const lines = new Set(problems.map((problem) => problemLine(circumstances.plugin, problem)));
  const reply = replyFor(reading, withNotice(result, reading, notice), tool);
  const needsObject = adapter.needsEmptyObject === "always" ||
    (adapter.needsEmptyObject === "after-logging" && (circumstances.hasLogged || !!notice));
  return {
    result,
    stdout: reply.stdout || (needsObject ? "{}" : ""),
    stderr: [...lines].join("") + reply.stderr,
    status: reply.status,
  };
}
