// Keeps one log record small, with a cap for each string and one for the whole. Everything that is read
// is counted, so the caps bound the work too.

import { jsonLine } from "../util/text.ts";

/** The most that one record, or one error's description, may be. */
export const RECORD_BYTES = 256_000;
/** Room for a record's own keys, and for the brackets that are written after it is full. */
const RESERVE_BYTES = 2000;
/** The most that one string may be in a record that does not fit. */
const STRING_BYTES = 16_000;
/** The smallest share of a field. With less, a record of many fields would keep none of their values. */
const LEAST_SHARE_BYTES = 1000;
/** Reading any part of a string that was built by joining copies all of it, which could fill the heap. */
const LONGEST_READ = 24_000_000;

function bytesAsJson(data: unknown): number {
  return new TextEncoder().encode(jsonLine(data ?? null)).length - 1;
}

/** What is left for a record, and whether anything was left out. */
export class Budget {
  left: number = RECORD_BYTES - RESERVE_BYTES;
  isCut = false;
  /** The record is known not to fit, so no one string or field may crowd out the rest. */
  isTight = false;

  /** Charges `bytes` if they fit. Once something has not, nothing more does. */
  spend(bytes: number): boolean {
    const fits = bytes <= this.left;
    this.left = fits ? this.left - bytes : 0;
    this.isCut ||= !fits;
    return fits;
  }

  /** Builds the first of `parts` things that must share what is left. */
  share<T>(parts: number, build: () => T): T {
    if (!this.isTight) return build();
    const before = this.left;
    this.left = Math.min(before, Math.max(Math.floor(before / parts), LEAST_SHARE_BYTES));
    const built = build();
    // What was cut still has its brackets, so we charge its real size.
    this.left = before;
    this.spend(bytesAsJson(built));
    return built;
  }

  /** Whether `text` is short enough to look into. */
  canRead(text: string): boolean {
    return text.length <= LONGEST_READ;
  }

  /** As much of `text` as fits in the bytes that are left, and in `most`. */
  take(text: string, most = Infinity): string {
    const room = Math.min(most, this.isTight ? STRING_BYTES : Infinity, this.left);
    let kept = (this.canRead(text) ? text : `[A string of ${text.length} characters]`).slice(
      0,
      room,
    );
    // A character takes up to six bytes as JSON.
    while (kept && bytesAsJson(kept) > room) kept = kept.slice(0, kept.length * 0.9);
    if (kept.length < text.length) {
      this.isCut = true;
      kept = `${kept.replace(/[\ud800-\udbff]$/, "")}…`;
    }
    this.spend(bytesAsJson(kept));
    return kept;
  }
}

/** Builds a record. If it does not fit whole, it is built again with a cap on each string and field. */
export function withinBudget<T>(build: (budget: Budget) => T): T {
  const budget = new Budget();
  const whole = build(budget);
  return budget.isCut ? build(Object.assign(new Budget(), { isTight: true })) : whole;
}
