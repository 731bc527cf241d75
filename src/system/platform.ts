import { attempt } from "../util/errors.ts";
import { builtin } from "./builtins.ts";
import { globals } from "./runtime.ts";
import type { ReadVariable } from "./variables.ts";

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

/** The folder in which this user's programs keep their state. */
export function userStateFolder(read: ReadVariable): string {
  const { isAbsolute, join } = builtin("path");
  const base = read(platform() === "windows" ? "LOCALAPPDATA" : "XDG_STATE_HOME") ?? "";
  const inHome = platform() === "darwin" ? "Library/Application Support" : ".local/state";
  return isAbsolute(base) ? base : join(homeFolder(read), inHome);
}

/** Whether a process and all that it starts can be ended as one. */
export function hasProcessGroups(): boolean {
  return platform() !== "windows";
}
