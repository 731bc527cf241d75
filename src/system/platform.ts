import type { ReadVariable } from "../core/types.ts";
import { builtin } from "./builtins.ts";
import { attempt, globals } from "./runtime.ts";

/** The operating system, as far as we tell them apart. */
export function platform(): "linux" | "darwin" | "windows" | "other" {
  const name = globals.Deno?.build.os ?? globalThis.process.platform;
  if (name === "linux" || name === "android") return "linux";
  if (name === "windows" || name === "win32") return "windows";
  return name === "darwin" ? name : "other";
}

/** The user's home folder. Throws if there is none. */
export function homeFolder(read: ReadVariable): string {
  const home = (platform() === "windows" && read("USERPROFILE")) || read("HOME") ||
    attempt(() => builtin("os").homedir());
  if (!home) throw new Error("cannot find the home folder: set HOME");
  return home;
}
