import { attempt } from "../../util/errors.ts";
import { builtin } from "./builtins.ts";
import { platform } from "./platform.ts";
import { globals } from "./globals.ts";

const PIPE_BYTES = 65_536;

/** Passes on the chunks of stdin. Returns a function that closes it, so that the process can end. */
export function listenToStdin(
  onChunk: (chunk: Uint8Array) => void,
  onEnd: (error?: Error) => void,
): () => void {
  const { Deno } = globals;
  if (!Deno) {
    if (!globalThis.process) {
      throw new Error("cannot read stdin: this runtime has no process object");
    }
    const { stdin } = globalThis.process;
    stdin.on("data", onChunk).on("end", onEnd).on("error", onEnd);
    // This is quicker than destroy(). If stdin is a file it has no unref(), but then it cannot keep
    // the process waiting.
    return () => stdin.off("data", onChunk).pause().unref?.();
  }
  // Deno's process.stdin keeps waiting for a silent pipe even after destroy().
  const reader = Deno.stdin.readable.getReader();
  async function pump(): Promise<undefined> {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      onChunk(next.value);
    }
  }
  pump().then(onEnd, onEnd);
  return () => reader.cancel().catch(() => {});
}

/** What is in the pipe behind one of our descriptors, without waiting. Only Linux can tell. */
export function waitingInPipe(own: number): Uint8Array | undefined {
  if (platform() !== "linux") return undefined;
  return attempt(() => {
    const fs = builtin("fs");
    const path = `/proc/self/fd/${own}`;
    // By opening the pipe again we can make it non-blocking for us alone. That does not work for a
    // socket, and a file would be read from its start.
    if (!fs.statSync(path).isFIFO()) return undefined;
    const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      const bytes = new Uint8Array(PIPE_BYTES);
      const length = fs.readSync(descriptor, bytes);
      return length > 0 ? bytes.subarray(0, length) : undefined;
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/**
 * What has already arrived on stdin. This avoids process.stdin, which takes Node 5 ms to set up.
 */
export function stdinSoFar(): Uint8Array | undefined {
  return globals.Deno ? undefined : waitingInPipe(0);
}
