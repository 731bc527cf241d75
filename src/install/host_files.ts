// Finds a host's files, going by its setup.

import { firstFolder, HOSTS, SETUPS } from "../hooks/internal.ts";
import type { HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { variableReader } from "../system/runtime/globals.ts";
import { foldersFrom, isBelow } from "../system/runtime/paths.ts";
import { has } from "../system/runtime/project.ts";
import { findProgram } from "../system/spawning/spawn.ts";
import { attempt } from "../util/errors.ts";
import { type Scope, userScope } from "./guard.ts";

/** A file, with its text, which is empty if it cannot be read. */
export interface FileText {
  file: string;
  text: string;
}

/** The host under whose name a hook is registered. */
export function registeredAs(host: HostId): HostId {
  return SETUPS[host]().registeredAs ?? host;
}

/** Every host that has files of its own. */
export const HOST_IDS: HostId[] = (Object.keys(SETUPS) as HostId[])
  .filter((host) => registeredAs(host) === host);

/** The host's own folder for this user. */
export function userFolder(host: HostId): string {
  const folders = SETUPS[host]().userFolders ?? HOSTS[host].folders.filter(({ isData }) => !isData);
  return firstFolder(folders, variableReader());
}

/** The path of a host's usual file in this folder or, with none, for the user. */
export function fileFor(host: HostId, project: string | undefined, name: string): string {
  const { project: inProject, user } = SETUPS[host]();
  const [folder, path] = project && inProject
    ? [project, inProject]
    : user.startsWith("~/")
    ? [userScope().top, user.slice(2)]
    : [userFolder(host), user];
  return builtin("path").join(folder, path.replace("NAME", () => name));
}

/** The files that have this path, in which a NUL stands for any name. */
function filesLike(pattern: string): FileText[] {
  const fs = builtin("fs");
  const [before = "", after] = pattern.split("\0");
  const [ending = ""] = after?.split(/[\\/]/) ?? [];
  const paths = after === undefined ? [before] : (attempt(() => fs.readdirSync(before)) ?? [])
    .filter((name) => name.endsWith(ending)).map((name) =>
      before + name + after.slice(ending.length)
    );
  return paths.filter((path) =>
    attempt(() => fs.statSync(path, { throwIfNoEntry: false })?.isFile())
  )
    .map((file) => ({ file, text: attempt(() => fs.readFileSync(file, "utf8")) ?? "" }));
}

/** The files in which `install` may have put a hook for this host. */
export function settingsOf(host: HostId, project: string | undefined): FileText[] {
  const { project: inProject, otherFiles = [] } = SETUPS[host]();
  const usual = fileFor(host, project, "\0");
  const others = otherFiles.map((path) => builtin("path").join(usual, "..", path));
  return inProject ? [usual, ...others].flatMap(filesLike) : [];
}

/** The files into which a person may have pasted one. */
export function pastedFilesOf(host: HostId): FileText[] {
  const { pastedInto } = SETUPS[host]();
  return pastedInto
    ? filesLike(builtin("path").join(userFolder(host), pastedInto.replace("NAME", "\0")))
    : [];
}

/**
 * The folders whose settings may have a guard of this scope, where undefined is the user's. We write at
 * the top of a project, but an earlier release wrote beside a package, between `starts` and the top.
 */
export function settingsFolders(
  { top, isUsers }: Scope,
  starts: readonly string[],
): (string | undefined)[] {
  if (isUsers) return [undefined];
  return [...new Set([top, ...starts.flatMap(foldersFrom).filter((it) => isBelow(it, top))])];
}

/** The hosts that the project shows signs of and, with `countsMachine`, the hosts that the machine shows signs of. */
export function hostsInUse({ top, isUsers }: Scope, countsMachine: boolean): HostId[] {
  return HOST_IDS.filter((host) => {
    const { program, signs = [] } = SETUPS[host]();
    if (!isUsers && signs.some((file) => has(top, file))) return true;
    const place = { cwd: ".", env: globalThis.process.env };
    return countsMachine &&
      (has(userFolder(host), ".") || (program && attempt(() => findProgram([program], place))));
  });
}
