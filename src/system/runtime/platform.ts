import { attempt } from "../../util/errors.ts";
import { builtin, hasBuiltins } from "./builtins.ts";
import { globals, isWindows, type ReadVariable } from "./globals.ts";

/** The operating system, as far as we tell them apart. */
export function platform(): "linux" | "darwin" | "windows" | "other" {
  const name = globals.Deno?.build.os ?? globals.process?.platform;
  if (name === "linux" || name === "android") return "linux";
  if (isWindows()) return "windows";
  return name === "darwin" ? name : "other";
}

/** The user's home folder. Throws if there is none. */
export function homeFolder(read: ReadVariable): string {
  const home = (platform() === "windows" && read("USERPROFILE")) || read("HOME") ||
    attempt(() => builtin("os").homedir());
  // In a browser there is no home folder and no file to open, so a placeholder is enough.
  if (!home && !globals.Deno && !hasBuiltins()) return "~";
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

/** The folder in which this user's programs keep what they can fetch again. */
export function userCacheFolder(read: ReadVariable): string {
  const { isAbsolute, join } = builtin("path");
  const base = read(platform() === "windows" ? "LOCALAPPDATA" : "XDG_CACHE_HOME") ?? "";
  const inHome = platform() === "darwin" ? "Library/Caches" : ".cache";
  return isAbsolute(base) ? base : join(homeFolder(read), inHome);
}

/** Joins the parts of a path, also where there is no node:path. */
export function joinPath(...parts: string[]): string {
  return hasBuiltins() ? builtin("path").join(...parts) : parts.join("/");
}

/**
 * The real path of a file that exists. On Windows, only the native call corrects the case of its
 * letters.
 */
export function realPath(path: string): string {
  const { realpathSync } = builtin("fs");
  return platform() === "windows" ? realpathSync.native(path) : realpathSync(path);
}

/** The file at the end of a path's links, if there is one. */
export function linkTarget(path: string): string | undefined {
  return attempt(() => globals.Deno?.realPathSync(path) ?? builtin("fs").realpathSync.native(path));
}
