// Reads a line of JSON as loggers write it.

import { attempt } from "../util/errors.ts";
import { stripAnsi } from "../util/text.ts";
import { Block, type Printed } from "./block.ts";
import type { Problem } from "./problem.ts";

type Fields = Record<string, unknown>;

/** Pino and Bunyan give levels as numbers. */
const WARNING_LEVEL = 40;
const ERROR_LEVEL = 50;

function firstText(...values: unknown[]): string {
  return stripAnsi(values.find((value) => typeof value === "string" && value) as string ?? "");
}

function levelOf(
  { level, severity = level, error, err = error }: Fields,
): Problem["level"] | undefined {
  if (typeof severity === "number") {
    return severity >= ERROR_LEVEL ? "error" : severity >= WARNING_LEVEL ? "warning" : undefined;
  }
  if (typeof severity !== "string") return err ? "error" : undefined;
  if (/^warn/i.test(severity)) return "warning";
  return /^(?:err|fatal|crit|panic|alert|emerg)/i.test(severity) ? "error" : undefined;
}

/** The record's message, and the problem that it is, if it is one. Undefined for a line that is no JSON object. */
export function readJsonLine(
  line: string,
  time: number | null,
  longestLine: number,
): { message: string; problem?: Printed } | undefined {
  const record: Fields | undefined = line[0] === "{" ? attempt(() => JSON.parse(line)) : undefined;
  if (!record) return undefined;
  const inner = record.err ?? record.error;
  const error = { ...record, ...typeof inner === "object" && inner } as Fields;
  const message = firstText(record.message, record.msg, error.message, inner);
  const level = levelOf(record);
  if (!level) return { message: message.slice(0, longestLine) };

  const stack = firstText(error.stack);
  const text = stack.includes(message) ? stack : `${message}\n${stack}`;
  const [first = "", ...rest] = (text.trim() || line).split("\n").map((each) =>
    each.slice(0, longestLine)
  );
  const block = new Block({ level }, first, time);
  for (const each of rest) block.add(each);
  const problem = block.describe();
  const numberOf = (value: unknown): number | null =>
    Number.isInteger(value) ? value as number : null;
  if (firstText(error.file)) {
    problem.place = {
      file: firstText(error.file).slice(0, longestLine),
      line: numberOf(error.line),
      column: numberOf(error.column),
    };
  }
  problem.code = firstText(error.code).slice(0, 100) || problem.code;
  return { message: problem.message, problem };
}
