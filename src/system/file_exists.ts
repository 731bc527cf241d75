import { loader } from "./builtins.ts";
import { globals, isPermitted } from "./runtime.ts";

/** Whether the path exists. Never prompts, but may throw. */
export function liveFileExists(path: string): boolean {
  // Loading node:fs costs Deno and Bun more than the whole of detection.
  const { Bun, Deno } = globals;
  if (Deno) return isPermitted({ name: "read", path }) && !!Deno.statSync(path);
  // Bun's time for a missing file. Should that change, node:fs still gives the right answer.
  if (Bun?.file(path).lastModified === 2 ** 52 - 1) return false;
  return !!(loader()?.("node:fs") as typeof import("node:fs") | undefined)?.existsSync(path);
}
