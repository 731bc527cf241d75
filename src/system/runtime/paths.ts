// Works with paths as text. Nothing here reads the disk.

import { attempt } from "../../util/errors.ts";
import { builtin } from "./builtins.ts";

/** What a relative path and `~` start from. They are asked for only when a path needs them. */
export interface PathBase {
  folder(): string;
  home(): string;
}

function withoutScheme(path: string): string {
  const url = /^file:/i.test(path) ? attempt(() => new URL(path)) : undefined;
  if (!url) return path;
  const local = attempt(() => decodeURIComponent(url.pathname)) ?? url.pathname;
  return url.host ? `\\\\${url.host}${local}` : local;
}

/** Windows opens the same file whatever follows a colon in its name, and with dots or spaces at its end. */
function plainName(name: string): string {
  if (name === "." || name === "..") return name;
  let end = name.includes(":") ? name.indexOf(":") : name.length;
  while (end > 0 && ". ".includes(name.charAt(end - 1))) end--;
  return name.slice(0, end);
}

/**
 * An absolute Windows path in one form: forward slashes, an upper-case drive, and nothing that Windows
 * ignores. Undefined for any other path. Only its shape decides, so this works on any system.
 */
export function windowsForm(path: string): string | undefined {
  const bare = path.replace(/^[\\/]{2}[?.][\\/]UNC[\\/]/i, "\\\\")
    // Such prefixes are `\\?\`, `\\.\` and `\??\`, and the slash that a URL has before a drive.
    .replace(/^(?:[\\/]{2}[?.][\\/]|\\\?\?\\|\/)(?=[a-z]:[\\/])/i, "");
  const root = /^(?:[a-z]:(?=[\\/])|\\\\)/i.exec(bare)?.[0];
  if (!root) return undefined;
  const names = bare.slice(root.length).split(/[\\/]/).map(plainName);
  const rest = builtin("path").posix.resolve("/", names.join("/"));
  return `${root === "\\\\" ? "/" : root.toUpperCase()}${rest}`;
}

/** A path that is not absolute by itself, from a Windows folder in the form above. */
function onWindows(path: string, folder: string): string {
  // Git Bash writes C:\ as /c/.
  const spelt = path.replace(/^\/([a-z])(?:\/|$)/i, "$1:/").replace(/^\/\//, "\\\\");
  const drive = /^[a-z]:/i.exec(spelt)?.[0] ?? "";
  const start = /^[\\/]/.test(spelt)
    ? folder.slice(0, 2)
    : folder.startsWith(drive.toUpperCase())
    ? folder
    : drive;
  const joined = `${start.replace(/^\/\//, "\\\\")}/${spelt.slice(drive.length)}`;
  return windowsForm(spelt) ?? windowsForm(joined) ?? joined;
}

/** The absolute path, without `..`, `//`, `~` or `file://`. A Windows path is in the form above. */
export function absolutePath(spelling: string, base: PathBase): string {
  const path = withoutScheme(spelling).replace(/^~(?=$|[\\/])/, () => base.home());
  const own = windowsForm(path);
  if (own) return own;
  const folder = withoutScheme(base.folder());
  const windowsFolder = windowsForm(folder.replace(/^\/\//, "\\\\"));
  return windowsFolder
    ? onWindows(path, windowsFolder)
    : builtin("path").posix.resolve(folder, path);
}

/** Whether `path` is this folder, or is inside it. Both must be real, absolute paths. */
export function isBelow(path: string, folder: string): boolean {
  const { sep } = builtin("path");
  return `${path}${sep}`.startsWith(`${folder}${sep}`);
}

/** This folder and those above it, the nearest first. */
export function foldersFrom(folder: string): string[] {
  const parent = builtin("path").dirname(folder);
  // A Windows path that is read on another system would end at the working folder.
  return parent === folder || parent === "." ? [folder] : [folder, ...foldersFrom(parent)];
}
