import type { Caller } from "../ancestors/describe_caller.ts";
import { callerAtStartUp, type CallerOptions } from "../ancestors/detect_caller.ts";
import { isFalse } from "../core/engine.ts";
import { variableReader } from "../system/runtime/globals.ts";
import { requireChoice } from "../util/checks.ts";
import { hasPlaceToPrompt, isOnTerminal } from "./can_prompt.ts";

/**
 * What a person or a flag has already decided, where `undefined` means "detect". The options of
 * `detectCaller()` say where to look, and `terminal` then stands for all three streams.
 */
export interface ModeOptions extends CallerOptions {
  /** From a flag such as `--json`. */
  format?: "json" | "text" | undefined;
  /** From a flag such as `--yes`. */
  interactive?: boolean | undefined;
}

/** How a tool should behave. It can be given to `createLogger` and `reportErrors`. */
export interface Mode {
  /** `json` under an agent. */
  format: "json" | "text";
  /** Whether to prompt: `canPrompt()`. */
  interactive: boolean;
  /** Whether text on stderr has colour. */
  color: boolean;
  /** The agent that is really running this command. */
  agent: Caller | null;
}

/** `FORCE_COLOR` beats `NO_COLOR`, as it does in Node. */
export function wantsColour(options?: CallerOptions): boolean {
  const read = variableReader(options?.env);
  const force = read("FORCE_COLOR");
  if (force) return !isFalse(force);
  return !read("NO_COLOR") && read("TERM") !== "dumb" && isOnTerminal("stderr", options);
}

/** The given format, else the one that suits the reader. Throws on an unknown one. */
export function formatFor(
  given: Mode["format"] | undefined,
  findAgent: () => Caller | null = callerAtStartUp,
): Mode["format"] {
  const format = given ?? (findAgent() ? "json" : "text");
  requireChoice("format", format, ["json", "text"]);
  return format;
}

/**
 * Combines a tool's flags with detection. An explicit value wins.
 *
 * @example
 * ```ts
 * import { resolveMode } from "@sdairs/is-ai-agent/output";
 * import { assertEquals } from "@std/assert";
 *
 * const { format, interactive } = resolveMode({ format: "json", interactive: false });
 * assertEquals([format, interactive], ["json", false]);
 * ```
 */
export function resolveMode(options?: ModeOptions): Mode {
  const agent = callerAtStartUp(options);
  const format = formatFor(options?.format, () => agent);
  const interactive = options?.interactive ?? (!agent && hasPlaceToPrompt(options));
  if (typeof interactive !== "boolean") {
    throw new TypeError("interactive must be true, false or undefined");
  }
  return { format, interactive, color: format === "text" && wantsColour(options), agent };
}
