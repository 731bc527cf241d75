import { isAiAgent } from "../core/detect.ts";
import { warn } from "../system/stdio.ts";
import { requireChoice } from "../util/checks.ts";
import { attempt } from "../util/errors.ts";
import { escapeControls, stripAnsi } from "../util/text.ts";
import { describeError } from "./describe_error.ts";
import { isError, toPlainData } from "./plain_data.ts";
import { type LogRecord, textRecord, wantsColour } from "./text_record.ts";

/** How {@linkcode createLogger} writes. */
export interface LoggerOptions {
  /** Left out, it is `json` under an agent and `text` otherwise. */
  format?: "json" | "text" | undefined;
  /** The part of your tool that speaks. A call's own `label` field replaces it. */
  label?: string | undefined;
}

/** Writes one record, and never throws. An error, as the message or a field, is described. */
export type LogMethod = (
  message: unknown,
  fields?: Readonly<Record<string, unknown>> | Error,
) => void;

/** One method for each level. */
export interface Logger {
  /** Detail. The logger filters nothing, so call it only when detail is wanted. */
  debug: LogMethod;
  /** Progress. */
  info: LogMethod;
  /** Something to look at. */
  warn: LogMethod;
  /** A failure. */
  error: LogMethod;
}

function fieldsOf(given: unknown): Record<string, unknown> {
  const data = toPlainData(isError(given) ? { error: given } : given ?? {}, describeError);
  const isRecord = typeof data === "object" && data !== null && !Array.isArray(data);
  return isRecord ? data as Record<string, unknown> : { data };
}

function createRecord(
  level: LogRecord["level"],
  defaultLabel: string | undefined,
  message: unknown,
  given: unknown,
): LogRecord {
  const described = describeError(message);
  const fields = new Map(Object.entries(fieldsOf(given)));
  const ownLabel = fields.get("label");
  if (typeof ownLabel === "string") fields.delete("label");
  const label = typeof ownLabel === "string" ? ownLabel : defaultLabel;
  const record = new Map<string, unknown>([
    ["time", new Date().toISOString()],
    ["level", level],
    ["label", typeof label === "string" ? stripAnsi(label) : null],
    ["message", described.message],
  ]);
  if (described.name !== "NonError") record.set("error", described);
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
  const format = options?.format ?? (isAiAgent() ? "json" : "text");
  requireChoice("format", format, ["json", "text"]);
  const hasColour = format === "text" && wantsColour();
  const method = (level: LogRecord["level"]): LogMethod => (message, fields) => {
    // A record too large for a string is lost, which is better than ending the caller.
    attempt(() => {
      const record = createRecord(level, options?.label, message, fields);
      warn(
        format === "json" ? escapeControls(JSON.stringify(record)) : textRecord(record, hasColour),
      );
    });
  };
  return {
    debug: method("debug"),
    info: method("info"),
    warn: method("warn"),
    error: method("error"),
  };
}
