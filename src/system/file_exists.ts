import { attempt } from "../util/errors.ts";
import { loader } from "./builtins.ts";
import { globals, isPermitted } from "./runtime.ts";

let fs: typeof import("node:fs") | undefined;

/** Whether the path exists. Never prompts, but may throw. */
export function liveFileExists(path: string): boolean {
  // Loading node:fs costs Deno and Bun more than the whole of detection.
  const { Bun, Deno } = globals;
  if (Deno) {
    // The error for a missing file costs Deno 0.4 ms, and a look into its folder a quarter of that.
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    const entries = isPermitted({ name: "read", path: folder }) &&
      attempt(() => [...Deno.readDirSync(folder)]);
    if (entries && !entries.some(({ name }) => folder + name === path)) return false;
    return isPermitted({ name: "read", path }) && !!attempt(() => Deno.statSync(path));
  }
  // Bun's time for a missing file. Should that change, node:fs still gives the right answer.
  if (Bun?.file(path).lastModified === 2 ** 52 - 1) return false;
  fs ??= loader()?.("node:fs") as typeof fs;
  return !!fs?.existsSync(path);
}
