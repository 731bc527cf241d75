// Gathers the lines that belong to one problem.

import { codeIn, type Heading, messageIn, TRACEBACK } from "./headings.ts";
import { isForeignFrame, placeIn, type SourcePlace } from "./places.ts";
import type { Problem } from "./problem.ts";

const MOST_LINES = 60;

/** Lines at the margin that are still part of a block: quoted code, a box around it, or the end of an object. */
const MARGIN_LINE = /^(?:>? ?\d+ +[|│]|[─╭╰│}\]]|at |Caused by)/;

/** A problem as it was printed. Its file is not yet resolved. */
export interface Printed extends Heading, Pick<Problem, "message" | "code" | "text"> {
  place: SourcePlace | undefined;
  time: number | null;
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

/** The lines of one problem, as far as they have come. */
export class Block {
  readonly #heading: Heading;
  readonly #time: number | null;
  readonly #lines: string[];
  #isTraceback: boolean;
  readonly #indent: number;
  #message: string;
  /** The first line only names a place, or ends in a colon, so the next line at the margin is the message. */
  #awaitsMessage: boolean;
  /** After a first line that only names a place, every line up to the next empty one belongs to the problem. */
  #takesAnyLine: boolean;
  #isAfterEmptyLine = false;
  /** Python quotes a line of code under each frame, which goes when the frame does. */
  #skipsDeeperThan = Infinity;

  /** `before` are lines that were printed before the heading, and belong to it. */
  constructor(heading: Heading, text: string, time: number | null, before: string[] = []) {
    this.#heading = heading;
    this.#time = time;
    this.#lines = [...before, text];
    this.#isTraceback = TRACEBACK.test(text);
    this.#indent = this.#isTraceback ? 0 : indentOf(text);
    this.#message = messageIn(text);
    this.#takesAnyLine = !this.#message;
    this.#awaitsMessage = this.#isTraceback || !this.#message || this.#message.endsWith(":");
  }

  /** Adds the line if it belongs to this problem, and says whether it did. */
  take(text: string, isHeading: boolean): boolean {
    if (!text) {
      if (!this.#isAfterEmptyLine) this.#keep("");
      this.#isAfterEmptyLine = true;
      this.#takesAnyLine = false;
      return true;
    }
    const isIndented = indentOf(text) > this.#indent || MARGIN_LINE.test(text);
    // tsc quotes the code after an empty line, with only its number before it.
    const isQuotedCode = this.#isAfterEmptyLine && this.#lines.length === 2 &&
      /^\d+ (?!error|warning)/.test(text);
    // A line such as "Exception in thread x:" may come before a traceback.
    if (this.#awaitsMessage && TRACEBACK.test(text)) this.#isTraceback = true;
    else if (!isIndented && this.#awaitsMessage) {
      this.#message = messageIn(text) || this.#message;
      this.#awaitsMessage = false;
    } else if (!isIndented && !isQuotedCode && (isHeading || !this.#takesAnyLine)) return false;
    else if (!this.#isTraceback) this.#awaitsMessage = false;
    this.#isAfterEmptyLine = false;
    this.add(text);
    return true;
  }

  /** Adds a line that is known to belong, unless it is a dependency's stack frame. */
  add(text: string): void {
    if (indentOf(text) > this.#skipsDeeperThan) return;
    const isForeign = isForeignFrame(text);
    this.#skipsDeeperThan = isForeign && this.#isTraceback ? indentOf(text) : Infinity;
    if (!isForeign) this.#keep(text);
  }

  #keep(text: string): void {
    // The end of a traceback matters most, and the start of anything else.
    if (this.#lines.length >= MOST_LINES && this.#isTraceback) this.#lines.splice(1, 1);
    if (this.#lines.length < MOST_LINES) this.#lines.push(text);
  }

  /** The problem that these lines describe. */
  describe(): Printed {
    const lines = this.#lines;
    const text = lines.join("\n").trimEnd();
    return {
      ...this.#heading,
      time: this.#time,
      message: this.#message || text.split("\n", 1)[0]?.trim() || "",
      place: placeIn(lines, this.#isTraceback),
      code: codeIn(lines),
      text,
    };
  }
}
