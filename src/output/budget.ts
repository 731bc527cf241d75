// Counts the bytes of one log record against its limit. Everything that is read is counted, so the
// limit bounds the work too.

import { fitsInHeap } from "../system/self.ts";

/** The most that one record, or one error's description, may be. */
export const RECORD_BYTES = 256_000;
/**
 * Room for a record's own keys, and for the brackets and marks that are written after the budget
 * has run out.
 */
const RESERVE_BYTES = 2000;
/**
 * Reading any part of a string that was built by joining makes the runtime copy all of it. Above
 * this length we first check that the heap has room.
 */
const LARGE_STRING = 1e6;

/** The lengths to which long strings are cut, one after the other, until the rest of a record fits. */
const STRING_LIMITS = [64_000, 16_000, 4000];

/** The bytes that a character of one UTF-16 unit takes in a line of JSON. */
function bytesOf(unit: number): number {
  if (unit < 0x20) return unit === 9 || unit === 10 || unit === 13 ? 2 : 6;
  if (unit < 0x7f) return unit === 0x22 || unit === 0x5c ? 2 : 1;
  if (unit >= 0xd800 && unit <= 0xdfff) return 6;
  const isEscaped = unit <= 0x9f || (unit >= 0x2028 && unit <= 0x202e) ||
    (unit >= 0x2066 && unit <= 0x2069);
  return isEscaped ? 6 : unit < 0x800 ? 2 : 3;
}

/** What is left for a record, and whether anything was left out. */
export class Budget {
  left: number = RECORD_BYTES - RESERVE_BYTES;
  isCut = false;
  /** Whether something did not fit in what was left. */
  hasRunOut = false;
  /** The bytes of the longest string so far. */
  longest = 0;
  readonly mostPerString: number;

  constructor(mostPerString = Infinity) {
    this.mostPerString = mostPerString;
  }

  /** Charges `bytes` if they fit. Once something has not, nothing more does. */
  spend(bytes: number): boolean {
    const fits = bytes <= this.left;
    this.left = fits ? this.left - bytes : 0;
    this.isCut ||= !fits;
    this.hasRunOut ||= !fits;
    return fits;
  }

  /** Whether `text` can be looked into without filling the heap. */
  canRead(text: string): boolean {
    return text.length <= LARGE_STRING || (this.left > 0 && fitsInHeap(3 * text.length));
  }

  /**
   * As much of `text` as fits in the bytes that are left, and in `most`. Its quotes are counted
   * too.
   */
  take(text: string, most = Infinity): string {
    if (!this.canRead(text)) {
      this.isCut = true;
      return this.take(`[A string of ${text.length} characters]`, most);
    }
    const limit = Math.min(most, this.mostPerString);
    const room = Math.min(limit, this.left) - 2;
    let [end, bytes] = [0, 0];
    while (end < text.length) {
      const point = text.codePointAt(end) ?? 0;
      const cost = point > 0xffff ? 4 : bytesOf(point);
      if (bytes + cost > room) break;
      bytes += cost;
      end += point > 0xffff ? 2 : 1;
    }
    this.hasRunOut ||= end < text.length && this.left < limit;
    this.longest = Math.max(this.longest, bytes);
    this.spend(bytes + 2);
    if (end === text.length) return text;
    this.isCut = true;
    this.spend(3);
    return `${text.slice(0, end)}…`;
  }
}

/** Builds a record. If it does not fit, its longest strings are cut first, so that its other parts survive. */
export function withinBudget<T>(build: (budget: Budget) => T): T {
  let budget = new Budget();
  let record = build(budget);
  for (const limit of STRING_LIMITS) {
    if (!budget.hasRunOut) break;
    if (budget.longest <= limit) continue;
    budget = new Budget(limit);
    record = build(budget);
  }
  return record;
}
