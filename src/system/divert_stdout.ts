import { attempt } from "../util/errors.ts";

// deno-fmt-ignore
const TO_STDOUT = [
  "log", "info", "debug", "dir", "dirxml", "table", "group", "groupCollapsed", "count", "timeLog", "timeEnd",
] as const;

/** From now on, `console` and `process.stdout` write to stderr. Returns a function that says whether any did. */
export function divertStdout(): () => boolean {
  let hasWritten = false;
  const { error } = console;
  for (const name of [...TO_STDOUT, "warn", "error"] as const) {
    console[name] = (...values: unknown[]): void => {
      hasWritten = true;
      error(...values);
    };
  }
  // A getter, since setting up the stream takes milliseconds that most hooks never need.
  const get = (): unknown => (hasWritten = true) && globalThis.process.stderr;
  attempt(() => Object.defineProperty(globalThis.process, "stdout", { get, configurable: true }));
  return () => hasWritten;
}
