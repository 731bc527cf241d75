import { globals } from "./runtime.ts";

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
    // Quicker than destroy(). A file has no unref(), and never keeps a process waiting.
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
