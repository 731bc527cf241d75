// Keeps one log record small, with a cap for each string and one for the whole. Everything that is read
// is counted, so the caps bound the work too.

import { jsonLine } from "../util/text.ts";

/** The most that one record, or one error's description, may be. */
export const RECORD_BYTES = 256_000;
/** Room for a record's own keys, and for the brackets that are written after it is full. */
const RESERVE_BYTES = 2000;
/** In a record that does not fit, no one string may crowd out the rest. */
const STRING_BYTES = 16_000;
/** Reading any part of a string that was built by joining copies all of it, which could fill the heap. */
const LONGEST_READ = 24_000_000;

function bytesAsJson(text: string): number {
  return new TextEncoder().encode(jsonLine(text)).length - 1;
}

/** What is left for a record, and whether anything was left out. */
export class Budget {
  left: number = RECORD_BYTES - RESERVE_BYTES;
  isCut = false;
  stringBytes = Infinity;

  /** Charges `bytes` if they fit. Once something has not, nothing more does. */
  spend(bytes: number): boolean {
    const fits = bytes <= this.left;
    this.left = fits ? this.left - bytes : 0;
    this.isCut ||= !fits;
    return fits;
  }

  /** Whether `text` is short enough to look into. */
  canRead(text: string): boolean {
    return text.length <= LONGEST_READ;
  }

  /** As much of `text` as fits in the bytes that are left, and in `most`. */
  take(text: string, most = Infinity): string {
    const room = Math.min(most, this.stringBytes, this.left);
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

/** Builds a record. If it does not fit whole, it is built again with the cap on each string. */
export function withinBudget<T>(build: (budget: Budget) => T): T {
  const budget = new Budget();
  const whole = build(budget);
  return budget.isCut ? build(Object.assign(new Budget(), { stringBytes: STRING_BYTES })) : whole;
}
