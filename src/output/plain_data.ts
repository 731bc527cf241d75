// Makes any value fit for JSON.stringify.

import { attempt } from "../util/errors.ts";

const MAX_DEPTH = 32;

/** Also true for an error from another realm, where `instanceof` is false. */
export function isError(value: unknown): boolean {
  return !!attempt(() =>
    value instanceof Error || Object.prototype.toString.call(value) === "[object Error]"
  );
}

/** A copy with no cycles, BigInts or getters. Errors become what `convertError` returns. */
export function toPlainData(root: unknown, convertError: (error: unknown) => unknown): unknown {
  function convertObject(value: object, parents: object[]): unknown {
    if (isError(value)) return convertError(value);
    const inner = (read: () => unknown): unknown => convert(read, [...parents, value]);
    const record = value as Record<string, unknown>;
    if (typeof record.toJSON === "function") return inner(() => (value as Date).toJSON());
    if (Array.isArray(value) || value instanceof Set || value instanceof Map) {
      return Array.from(value as Iterable<unknown>, (item) => inner(() => item));
    }
    return Object.fromEntries(Object.keys(value).map((key) => [key, inner(() => record[key])]));
  }
  function convert(read: () => unknown, parents: object[]): unknown {
    try {
      const value = read();
      if (typeof value === "function") return `[Function ${value.name}]`;
      if (typeof value === "bigint" || typeof value === "symbol") return String(value);
      if (typeof value === "number" && !Number.isFinite(value)) return String(value);
      if (typeof value !== "object" || value === null) return value;
      if (parents.includes(value)) return "[Circular]";
      return parents.length < MAX_DEPTH ? convertObject(value, parents) : "[Too deep]";
    } catch {
      return "[Unreadable]";
    }
  }
  return convert(() => root, []);
}
