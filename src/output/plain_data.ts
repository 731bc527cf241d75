// Makes any value fit for JSON.stringify.

import { attempt } from "../util/errors.ts";
import type { Budget } from "./budget.ts";

const MAX_DEPTH = 32;

/** Also true for an error from another realm, where `instanceof` is false. */
export function isError(value: unknown): boolean {
  return !!attempt(() =>
    value instanceof Error || Object.prototype.toString.call(value) === "[object Error]"
  );
}

/** Printing a larger BigInt takes more than linear time, so it is only named. */
const LARGEST_BIGINT = 1n << 4096n;

function binaryLength(value: object): number | undefined {
  const tag = Object.prototype.toString.call(value);
  if (tag === "[object Blob]" || tag === "[object File]") return (value as Blob).size;
  return ArrayBuffer.isView(value) || tag.endsWith("ArrayBuffer]")
    ? (value as ArrayBuffer).byteLength
    : undefined;
}

/** A value that JSON has no form for, or that should not be spelled out, as text. */
function textFor(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  if (typeof value === "function") return `[Function ${value.name}]`;
  if (typeof value === "bigint") {
    return value > LARGEST_BIGINT || value < -LARGEST_BIGINT ? "[Large BigInt]" : String(value);
  }
  if (typeof value === "symbol" || (typeof value === "number" && !Number.isFinite(value))) {
    return String(value);
  }
  if (typeof value !== "object" || value === null) return undefined;
  if (value instanceof String) return value.valueOf();
  const bytes = binaryLength(value);
  return bytes === undefined ? undefined : `[${value.constructor?.name}: ${bytes} bytes]`;
}

/** A copy with no cycles, BigInts or getters, cut where the budget ends. Errors become what `convertError` returns. */
export function toPlainData(
  root: unknown,
  budget: Budget,
  convertError: (error: unknown) => unknown,
): unknown {
  const parents: object[] = [];
  function convertObject(value: object): unknown {
    if (isError(value)) return convertError(value);
    const record = value as Record<string, unknown>;
    if (typeof record.toJSON === "function") return convert(() => (value as Date).toJSON());
    budget.spend(2);
    // We copy one item at a time, since the collection may be far larger than what fits.
    if (Array.isArray(value) || value instanceof Set || value instanceof Map) {
      const items: unknown[] = [];
      for (const item of value as Iterable<unknown>) {
        if (!budget.spend(1)) break;
        items.push(convert(() => item));
      }
      return items;
    }
    const entries: [string, unknown][] = [];
    const keys = Object.keys(value);
    for (const key of keys) {
      if (!budget.spend(2)) break;
      const name = budget.take(key);
      entries.push([
        name,
        budget.share(keys.length - entries.length, () => convert(() => record[key])),
      ]);
    }
    return Object.fromEntries(entries);
  }
  function convert(read: () => unknown): unknown {
    const depth = parents.length;
    try {
      const value = read();
      const text = textFor(value);
      if (text !== undefined) return budget.take(text);
      if (typeof value !== "object" || value === null) {
        return budget.spend(String(value ?? null).length) ? value : null;
      }
      if (parents.includes(value)) return budget.take("[Circular]");
      budget.isCut ||= depth >= MAX_DEPTH;
      return parents.push(value) > MAX_DEPTH ? budget.take("[Too deep]") : convertObject(value);
    } catch {
      return budget.take("[Unreadable]");
    } finally {
      parents.length = depth;
    }
  }
  return convert(() => root);
}
