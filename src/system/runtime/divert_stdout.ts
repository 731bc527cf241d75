import { attempt } from "../../util/errors.ts";

// deno-fmt-ignore
const TO_STDOUT = [
  "log", "info", "debug", "dir", "dirxml", "table", "group", "groupCollapsed", "count", "timeLog", "timeEnd",
] as const;

/** Whether other code may already hold `process.stdout`. On Node, none can before streams are loaded. */
function mayBeHeld(): boolean {
  const { moduleLoadList = [] } = globalThis.process as { moduleLoadList?: string[] };
  return moduleLoadList.length === 0 || moduleLoadList.includes("NativeModule stream");
}

let isDiverted = false;
let hasWritten = false;

/** From now on, `console` and `process.stdout` write to stderr. Returns a function that says whether any did. */
export function divertStdout(): () => boolean {
  // A second time, `process.stdout` would be stderr, and its `write` would be made to call itself.
  if (isDiverted) return () => hasWritten;
  isDiverted = true;
  const { error } = console;
  for (const name of [...TO_STDOUT, "warn", "error"] as const) {
    console[name] = (...values: unknown[]): void => {
      hasWritten = true;
      error(...values);
    };
  }
  function stderr(): typeof globalThis.process.stderr {
    hasWritten = true;
    return globalThis.process.stderr;
  }
  attempt(() => {
    // Setting up the stream takes Node milliseconds, so it is touched only if it may exist already.
    if (mayBeHeld()) {
      globalThis.process.stdout.write = (...args: unknown[]) => stderr().write(...args as [string]);
    }
    Object.defineProperty(globalThis.process, "stdout", { get: stderr, configurable: true });
  });
  return () => hasWritten;
}
