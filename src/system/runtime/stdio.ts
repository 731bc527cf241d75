// Writes synchronously, so that an exit cannot cut the output short. It avoids `process.stdout`,
// which takes Node milliseconds to set up.

import { attempt, errorCode } from "../../util/errors.ts";
import { sleepSync } from "../../util/time.ts";
import { builtin, hasBuiltins } from "./builtins.ts";
import { platform } from "./platform.ts";
import { globals, isWindows } from "./globals.ts";

type Stream = "stdout" | "stderr";

const DESCRIPTORS = { stdin: 0, stdout: 1, stderr: 2 } as const;
const READER_GONE = ["EPIPE", "ECONNRESET", "EBADF", "EOF"];

/** Writes all of `data`. Returns false if nobody reads the stream any more. */
export function write(stream: Stream, data: string | Uint8Array): boolean {
  // A Windows console reads bytes in its code page. Node's stream converts them, and is synchronous there.
  if (!globals.Deno && isWindows() && isTerminal(stream)) {
    globalThis.process[stream].write(data);
    return true;
  }
  let rest = typeof data === "string" ? new TextEncoder().encode(data) : data;
  while (rest.length > 0) {
    try {
      const written = globals.Deno
        ? globals.Deno[stream].writeSync(rest)
        : builtin("fs").writeSync(DESCRIPTORS[stream], rest);
      rest = rest.subarray(written);
    } catch (error) {
      const { name } = error as Error;
      const code = errorCode(error) ?? "";
      if (READER_GONE.includes(code) || name === "BrokenPipe") return false;
      if (code !== "EAGAIN" && name !== "WouldBlock") throw error;
      sleepSync(1);
    }
  }
  return true;
}

/** Writes a line to stderr. If that fails there is nowhere left to say so. */
export function warn(line: string): void {
  attempt(() => globals.Deno || hasBuiltins() ? write("stderr", `${line}\n`) : console.error(line));
}

/**
 * Whether a descriptor is a terminal, if its name in /proc shows that. This avoids node:tty, which
 * takes Node and Bun milliseconds to load.
 */
function isTerminalByName(descriptor: number): boolean | undefined {
  const name = platform() === "linux" &&
    attempt(() => builtin("fs").readlinkSync(`/proc/self/fd/${descriptor}`));
  if (!name) return undefined;
  if (name.startsWith("/dev/pts/")) return true;
  return name === "/dev/null" || name.startsWith("pipe:") || name.startsWith("socket:")
    ? false
    : undefined;
}

/** Whether the stream is a terminal. */
export function isTerminal(stream: Stream | "stdin"): boolean {
  const descriptor = DESCRIPTORS[stream];
  return !!attempt(() =>
    globals.Deno
      ? globals.Deno[stream].isTerminal()
      : isTerminalByName(descriptor) ?? builtin("tty").isatty(descriptor)
  );
}
