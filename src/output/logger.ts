import { warn } from "../system/runtime/stdio.ts";
import { requireChoice } from "../util/checks.ts";
import { attempt } from "../util/errors.ts";
import { escapeControls, stripAnsi } from "../util/text.ts";
import { type Budget, withinBudget } from "./budget.ts";
import { describeWithin, messageWithin } from "./describe_error.ts";
import { formatFor, wantsColour } from "./mode.ts";
import { isError, toPlainData } from "./plain_data.ts";
import { type LogRecord, textRecord } from "./text_record.ts";

const LEVELS = ["debug", "info", "warn", "error"] as const;
const LABEL_BYTES = 1000;

/** How {@linkcode createLogger} writes. */
export interface LoggerOptions {
  /** Left out, it is `json` under an agent and `text` otherwise. */
  format?: "json" | "text" | undefined;
  /** The part of your tool that speaks. A call's own `label` field replaces it. */
  label?: string | undefined;
  /** Records below this level are dropped. The default, `debug`, writes all. */
  level?: "debug" | "info" | "warn" | "error" | undefined;
  /** Whether text has colour. Left out, that follows the terminal, `NO_COLOR` and `FORCE_COLOR`. */
  color?: boolean | undefined;
  /** Takes each record in place of stderr, without the line break at its end. */
  write?: ((record: string) => void) | undefined;
}

/**
 * Writes one record of at most 256 kB, and never throws. `fields` is an object, or whatever was caught.
 * An error, as the message or a field, is described.
 */
export type LogMethod = (message: unknown, fields?: unknown) => void;

/** One method for each level. */
export interface Logger {
  /** Detail. */
  debug: LogMethod;
  /** Progress. */
  info: LogMethod;
  /** Something to look at. */
  warn: LogMethod;
  /** A failure. */
  error: LogMethod;
}

function fieldsOf(given: unknown, budget: Budget): Record<string, unknown> {
  const data = toPlainData(
    isError(given) ? { error: given } : given ?? {},
    budget,
    (error) => describeWithin(error, budget),
  );
  const isRecord = typeof data === "object" && data !== null && !Array.isArray(data);
  return isRecord ? data as Record<string, unknown> : { data };
}

function createRecord(
  level: LogRecord["level"],
  defaultLabel: unknown,
  message: unknown,
  given: unknown,
  budget: Budget,
): LogRecord {
  // The label and the message are taken first, so that they survive when the record is cut.
  const label = typeof defaultLabel === "string" ? budget.take(defaultLabel, LABEL_BYTES) : null;
  const text = messageWithin(message, budget);
  const error = attempt(() => typeof (message as Error).message === "string") &&
    budget.share(given === undefined ? 1 : 2, () => describeWithin(message, budget));
  const fields = new Map(Object.entries(fieldsOf(given, budget)));
  const ownLabel = fields.get("label");
  if (typeof ownLabel === "string") fields.delete("label");
  const record = new Map<string, unknown>([
    ["time", new Date().toISOString()],
    ["level", level],
    ["label", typeof ownLabel === "string" ? stripAnsi(ownLabel) : label && stripAnsi(label)],
    ["message", text],
  ]);
  if (budget.isCut) record.set("truncated", true);
  if (error) record.set("error", error);
  for (let [key, value] of fields) {
    // A field that is named like one of ours keeps its value under another name.
    while (record.has(key)) key = `_${key}`;
    record.set(key, value);
  }
  return Object.fromEntries(record) as LogRecord;
}

/**
 * A logger that writes to stderr: JSON lines under an agent, and otherwise
 * timestamped text that honours `NO_COLOR` and `FORCE_COLOR`.
 *
 * @example
 * ```ts
 * import { createLogger } from "@sdairs/is-ai-agent/output";
 *
 * const log = createLogger({ label: "build" });
 * log.info("Built the site", { pages: 12 });
 * ```
 */
export function createLogger(options?: LoggerOptions): Logger {
  const format = formatFor(options?.format);
  const least = options?.level ?? "debug";
  requireChoice("level", least, LEVELS);
  const write = options?.write ?? warn;
  if (typeof write !== "function") throw new TypeError("write must be a function");
  const hasColour = format === "text" && (options?.color ?? (!options?.write && wantsColour()));
  function method(level: LogRecord["level"]): LogMethod {
    if (LEVELS.indexOf(level) < LEVELS.indexOf(least)) return () => {};
    return (message, fields) => {
      // If the caller's stack is nearly full, losing this record is better than throwing.
      attempt(() => {
        const record = withinBudget((budget) =>
          createRecord(level, options?.label, message, fields, budget)
        );
        write(
          format === "json"
            ? escapeControls(JSON.stringify(record))
            : textRecord(record, hasColour),
        );
      });
    };
  }
  return {
    debug: method("debug"),
    info: method("info"),
    warn: method("warn"),
    error: method("error"),
  };
}
