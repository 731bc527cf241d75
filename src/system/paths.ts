// Works with paths as text. Nothing here reads the disk.

import { attempt } from "../util/errors.ts";
import { builtin } from "./builtins.ts";

/** What a relative path and `~` start from. They are asked for only when a path needs them. */
export interface Place {
  folder(): string;
  home(): string;
}

function isWindowsPath(path: string): boolean {
  return /^([a-z]:[\\/]|\\\\)/i.test(path);
}

function withoutScheme(path: string): string {
  const url = /^file:/i.test(path) ? attempt(() => new URL(path)) : undefined;
  const local = url ? attempt(() => decodeURIComponent(url.pathname)) ?? url.pathname : path;
  // As a URL's path, a Windows path has a slash before its drive.
  return local.replace(/^\/(?=[a-z]:[\\/])/i, "");
}

/** The absolute path, without `..`, `//`, `~` or `file://`. A Windows path stays one on any system. */
export function absolutePath(spelling: string, place: Place): string {
  const path = withoutScheme(spelling).replace(/^~(?=$|[\\/])/, () => place.home());
  const { posix, win32 } = builtin("path");
  if (isWindowsPath(path)) return win32.resolve(path);
  const folder = withoutScheme(place.folder());
  return (isWindowsPath(folder) ? win32 : posix).resolve(folder, path);
}

/** Whether `path` is this folder, or is inside it. Both must be real, absolute paths. */
export function isBelow(path: string, folder: string): boolean {
  const { sep } = builtin("path");
  return `${path}${sep}`.startsWith(`${folder}${sep}`);
}
