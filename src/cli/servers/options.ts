// From flags to the options of ./background.

import { type ListOptions, type RunOptions, ServerError } from "../../background/mod.ts";
import { warn } from "../../system/runtime/stdio.ts";
import { displayValue, escapeControls } from "../../util/text.ts";
import type { Args } from "../args.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** The value of a flag that takes a duration, in milliseconds. */
export function duration({ flags }: Args, flag: string): number | undefined {
  const text = flags.get(flag);
  if (text === undefined) return undefined;
  if (text === "0") return 0;
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)(ms|s|m|h|d)$/.exec(text) ?? [];
  if (amount) return Number(amount) * (UNIT_MS[unit] ?? 0);
  throw new ServerError(
    "bad-option",
    `--${flag} "${
      displayValue(text)
    }" is not a duration. Use a number and ms, s, m, h or d, as in 30s`,
  );
}

/** The value of a flag that takes a whole number. */
export function wholeNumber({ flags }: Args, flag: string): number | undefined {
  const text = flags.get(flag);
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text)) return Number(text);
  throw new ServerError("bad-option", `--${flag} "${displayValue(text)}" is not a whole number`);
}

/** Which servers `--all` or `--project` means. Undefined without either. */
export function listOptions({ flags }: Args): ListOptions | undefined {
  if (!flags.has("project") && !flags.has("all")) return undefined;
  return {
    project: flags.has("project") ? "." : undefined,
    onUnreadable: ({ message }) => warn(`is-ai-agent: ${escapeControls(message)}`),
  };
}

/** Throws on a mistake that the flags of all server commands can have. */
export function checkFlags({ flags, problem }: Args): void {
  if (problem) throw new ServerError("bad-option", problem);
  for (
    const [one, other] of [["background", "foreground"], ["name", "all"], ["name", "project"], [
      "all",
      "project",
    ]] as const
  ) {
    if (flags.has(one) && flags.has(other)) {
      throw new ServerError("bad-option", `--${one} and --${other} cannot be used together`);
    }
  }
}

/** The options that the flags of `run` stand for. */
export function runOptions(args: Args): RunOptions {
  const { flags, rest } = args;
  if (!rest[0]) {
    throw new ServerError("bad-option", "run needs a command, as in: run -- vite");
  }
  return {
    command: rest,
    name: flags.get("name"),
    background: flags.has("background") || (flags.has("foreground") ? false : undefined),
    port: wholeNumber(args, "port"),
    ttlMs: duration(args, "ttl"),
    timeoutMs: duration(args, "timeout"),
    force: flags.has("force"),
    withAgent: flags.has("with-agent"),
  };
}
