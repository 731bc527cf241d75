// Reads a hook's stdin, which some hosts never close.

import { listenToStdin } from "../system/stdin.ts";
import { isTerminal } from "../system/stdio.ts";
import { messageOf } from "../util/errors.ts";
import { decoderFor } from "../util/text.ts";
import type { Payload } from "./payload.ts";

const MAX_BYTES = 16 * 1024 * 1024;
const SILENCE_MS = 1000;
const DEADLINE_MS = 10_000;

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

function readText(): Promise<string> {
  const isComplete = endOfJsonFinder();
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let text = "";
  let size = 0;
  return new Promise((resolve, reject) => {
    const close = listenToStdin(take, (error) => {
      finish(error && new Error(`cannot read the hook's payload: ${error.message}`));
    });
    let silence = setTimeout(finish, SILENCE_MS);
    const deadline = setTimeout(finish, DEADLINE_MS);
    function finish(error?: Error): void {
      clearTimeout(silence);
      clearTimeout(deadline);
      close();
      if (error) reject(error);
      else resolve(text);
    }
    function take(chunk: Uint8Array): void {
      size += chunk.length;
      if (size > MAX_BYTES) return finish(new Error("the hook's payload is larger than 16 MiB"));
      decoder ??= decoderFor(chunk[0]);
      const piece = decoder.decode(chunk, { stream: true });
      text += piece;
      if (isComplete(piece)) return finish();
      clearTimeout(silence);
      silence = setTimeout(finish, SILENCE_MS);
    }
  });
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`the hook's payload is not valid JSON: ${messageOf(error)}`);
  }
}

/** The payload on stdin. A terminal, or nothing but white space, is an empty one. */
export async function readPayload(): Promise<Payload> {
  // trim() also drops byte-order marks, of which Cursor on Windows sends up to two.
  const text = isTerminal("stdin") ? "" : (await readText()).trim();
  const payload = text ? parse(text) : {};
  if (typeof payload !== "object" || payload === null || Array.isArray(payload)) {
    throw new Error("the hook's payload is JSON, but not an object");
  }
  return payload as Payload;
}
