// Reads a hook's stdin, which some hosts never close.

import { listenToStdin, stdinSoFar } from "../../system/runtime/stdin.ts";
import { isTerminal } from "../../system/runtime/stdio.ts";
import { messageOf, TOO_MUCH } from "../../util/errors.ts";
import { decoderFor } from "../../util/text.ts";
import type { Payload } from "../types.ts";

const MAX_BYTES = 16 * 1024 * 1024;
const TOO_LARGE = "the hook's payload is larger than 16 MiB";
// We count timer ticks and not real time. So a process that is busy for seconds loses only one
// tick, and still gets its payload.
const TICK_MS = 100;
const SILENT_TICKS = 10;
const MOST_TICKS = 100;

/** A payload that could not be read. */
class PayloadError extends Error {
  /** The plain fields at its start, which may still show the host and the event. */
  readonly salvage: Payload;

  readonly code: string | undefined;

  constructor(message: string, text: string) {
    super(message);
    this.code = message === TOO_LARGE ? TOO_MUCH : undefined;
    const pairs = [...text.slice(0, 4096).matchAll(/"(\w+)"\s*:\s*(?:"([^"]*)"|(\d+))/g)].reverse();
    this.salvage = Object.fromEntries(
      pairs.map(([, key, string, digits]) => [key, string ?? Number(digits)]),
    );
  }
}

/** What could be read of a payload whose reading threw this error. */
export function salvageOf(error: unknown): Payload {
  return error instanceof PayloadError ? error.salvage : {};
}

/** Returns a function to feed text to, which says when the outermost bracket has closed. */
function endOfJsonFinder(): (text: string) => boolean {
  let depth = 0;
  let isInString = false;
  let isEscaped = false;
  return (text) => {
    for (let index = 0; index < text.length; index++) {
      const char = text[index];
      if (isEscaped) isEscaped = false;
      else if (char === '"') isInString = !isInString;
      else if (isInString) isEscaped = char === "\\";
      else if (char === "{" || char === "[") depth++;
      else if ((char === "}" || char === "]") && --depth <= 0) return true;
    }
    return false;
  };
}

function readText(): string | Promise<string> {
  const isComplete = endOfJsonFinder();
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let text = "";
  let size = 0;
  /** Says whether the JSON is now complete. */
  function add(chunk: Uint8Array): boolean {
    size += chunk.length;
    decoder ??= decoderFor(chunk[0]);
    const piece = decoder.decode(chunk, { stream: true });
    text += piece;
    return isComplete(piece);
  }
  const first = stdinSoFar();
  if (first ? add(first) : isTerminal("stdin")) return text;
  return new Promise((resolve, reject) => {
    const close = listenToStdin(take, (error) => {
      finish(error && new Error(`cannot read the hook's payload: ${error.message}`));
    });
    let ticks = 0;
    let lastHeard = 0;
    const clock = setInterval(() => {
      if (++ticks - lastHeard >= SILENT_TICKS || ticks >= MOST_TICKS) finish();
    }, TICK_MS);
    function finish(error?: Error): void {
      clearInterval(clock);
      close();
      if (error) reject(new PayloadError(error.message, text));
      else resolve(text);
    }
    function take(chunk: Uint8Array): void {
      lastHeard = ticks;
      if (size + chunk.length > MAX_BYTES) {
        finish(new Error(TOO_LARGE));
      } else if (add(chunk)) finish();
    }
  });
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new PayloadError(`the hook's payload is not valid JSON: ${messageOf(error)}`, text);
  }
}

/** The payload on stdin. A terminal, or nothing but white space, is an empty one. */
export async function readPayload(): Promise<Payload> {
  return payloadIn(await readText());
}

/** The payload that a hook would read if it were sent this. */
export function payloadOf(input: Payload | string): Payload {
  const text = typeof input === "string" ? input : JSON.stringify(input);
  if (new TextEncoder().encode(text).length > MAX_BYTES) throw new PayloadError(TOO_LARGE, text);
  return payloadIn(text);
}

/** The payload in this text. Throws if it is no JSON object. */
function payloadIn(given: string): Payload {
  // trim() also drops byte-order marks, of which Cursor on Windows sends up to two.
  const text = given.trim();
  const payload = text ? parse(text) : {};
  if (typeof payload !== "object" || payload === null || Array.isArray(payload)) {
    throw new Error("the hook's payload is JSON, but not an object");
  }
  return payload as Payload;
}
