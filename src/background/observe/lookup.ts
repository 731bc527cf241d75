// Finds the server that a folder and a name mean.

import { builtin } from "../../system/runtime/builtins.ts";
import { isBelow } from "../../system/runtime/paths.ts";
import { homeFolder, realPath } from "../../system/runtime/platform.ts";
import { isPermitted, needsPermission, variableReader } from "../../system/runtime/globals.ts";
import { requirePlainName } from "../../util/checks.ts";
import { attempt, errorCode, messageOf } from "../../util/errors.ts";
import { DEFAULT_NAME, folderText } from "../../util/server_name.ts";
import { ServerError } from "../errors.ts";
import type { ListOptions, ServerOptions } from "../options.ts";
import { folderChange, folderNumber } from "./folder.ts";
import { allRecords, cannotTellError, currentRun, readRun, readRuns, type Run } from "./runs.ts";
import { isLive } from "./state.ts";
import { type Claim, slotFor } from "../store/store.ts";

const MANIFESTS = ["package.json", "deno.json", "deno.jsonc"];

/** Throws unless this runtime can manage servers. */
function requireAccess(): void {
  try {
    builtin("fs");
  } catch (error) {
    throw new ServerError("unsupported", messageOf(error));
  }
  const needs = ["env", "read", "write", "run", "net", "sys"] as const;
  if (needs.every((name) => isPermitted({ name }))) return;
  throw new ServerError("unsupported", needsPermission("managing servers", "--allow-all"));
}

/** The real folder and the name that these options mean. Throws if they cannot be used. */
export function placeOf(
  { cwd = ".", name = DEFAULT_NAME }: ServerOptions = {},
): { project: string; name: string } {
  requireAccess();
  try {
    requirePlainName("server", name);
    // A project may be deleted while its server runs. A shell that is still in it remembers its path.
    const { resolve } = builtin("path");
    const path = attempt(() => resolve(cwd)) ?? resolve(variableReader()("PWD") ?? "", cwd);
    return { project: attempt(() => realPath(path)) ?? path, name };
  } catch (error) {
    const cause = errorCode(error) === "ENOENT"
      ? "the working directory no longer exists"
      : messageOf(error);
    throw new ServerError("bad-option", cause);
  }
}

/**
 * Lists a folder and those above it, stopping before the home folder or the root. `top` is the one
 * at the top of its project.
 */
function ancestry(folder: string): { folders: string[]; top: string | undefined } {
  const { dirname, join } = builtin("path");
  const holds = (path: string, name: string): boolean => builtin("fs").existsSync(join(path, name));
  const home = attempt(() => realPath(homeFolder(variableReader())));
  const folders = [folder];
  for (let path = folder; !holds(path, ".git"); folders.push(path)) {
    const above = dirname(path);
    if (path === home || above === home || above === dirname(above)) {
      return {
        folders,
        top: folders.filter((each) => MANIFESTS.some((name) => holds(each, name))).at(-1),
      };
    }
    path = above;
  }
  return { folders, top: folders.at(-1) };
}

/**
 * Whether to choose a live run further away over a nearer one that has ended. We do so only if it
 * started later, so that running `stop` twice does not stop a second server.
 */
function givesWay(ended: Run[] | undefined, live: Run): boolean {
  return !ended || Date.now() - Date.parse(live.record?.started_at ?? "") < (ended[0]?.idleMs ?? 0);
}

/** The current run of each server below a folder and in its repository, the newest first. */
function runsBelow(options: ServerOptions | undefined): Run[] {
  const { project, name } = placeOf(options);
  const files = allRecords().filter(({ record }) =>
    record && record.project !== project && isBelow(record.project, project) &&
    (options?.name === undefined || record.name === name) &&
    ancestry(record.project).folders.includes(project)
  ).map(({ file }) => builtin("path").dirname(file));
  return [...new Set(files)].flatMap((slot) => currentRun(readRuns(slot)) ?? [])
    .sort((one, other) =>
      Date.parse(other.record?.started_at ?? "") - Date.parse(one.record?.started_at ?? "")
    );
}

/** The live runs that started in one of these folders when it had another path. */
function movedTo(folders: readonly string[], name: string): Run[] {
  const numbers = folders.map(folderNumber);
  return allRecords().filter(({ record }) =>
    record?.name === name && !record.end && record.folder_number &&
    numbers.includes(record.folder_number) &&
    folderChange(record) === "gone"
  ).map(({ file }) => readRun(file)).filter(({ state }) => isLive(state));
}

/**
 * The runs of the server that is meant: the nearest in this folder or above it within its project, or
 * else the only one below it. Throws if several below it are running.
 */
export function nearestRuns(options: ServerOptions | undefined): Run[] {
  const { project, name } = placeOf(options);
  const { folders, top } = ancestry(project);
  // On Windows, some stored records are under the path as it was typed, which may differ in
  // case.
  const asTyped = attempt(() => builtin("fs").realpathSync(options?.cwd ?? ".")) ?? project;
  const above = top ? folders.slice(0, folders.indexOf(top) + 1) : folders;
  let ended: Run[] | undefined;
  for (const folder of new Set([project, asTyped, ...above])) {
    const runs = readRuns(slotFor(folder, name));
    const run = currentRun(runs);
    if (run?.state === "ended") ended ??= runs;
    else if (run) return givesWay(ended, run) ? runs : ended ?? [];
  }
  const below = runsBelow(options);
  const live = below.filter((run) => run.state !== "ended" && givesWay(ended, run));
  if (live.length > 1) {
    const places = live.map(({ record }) => `"${record?.name}" in ${record?.project}`).join(", ");
    const advice = "Run this in the folder of one, or use --project with status or stop";
    throw new ServerError(
      "several-servers",
      `several servers run below here: ${places}. ${advice}`,
    );
  }
  if (live.length > 0) return live;
  const moved = movedTo(above, name);
  return moved.length > 0 ? moved : ended ?? below.slice(0, 1);
}

/** The runs of every server, or of one project's, a list for each. One with a damaged record is always among them. */
export function allRuns(options: ListOptions | undefined): Run[][] {
  requireAccess();
  const { dirname } = builtin("path");
  const folder = options?.project === undefined
    ? undefined
    : placeOf({ cwd: options.project }).project;
  const top = folder && (ancestry(folder).top ?? folder);
  const wanted = allRecords().filter((stored) => {
    const { record, problem } = stored;
    if (problem === "foreign") options?.onUnreadable?.(cannotTellError(stored));
    // A damaged record does not say which project it is of.
    return record ? !top || isBelow(record.project, top) : problem !== "foreign";
  });
  return [...new Set(wanted.map(({ file }) => dirname(file)))].map(readRuns);
}

/**
 * The run of the detached server that the options mean, live or ended. Throws if there is none.
 * If the server's folder was made anew, it can be restarted in the new folder, but not checked.
 */
export function detachedRun(
  options: ServerOptions | undefined,
  acted: "checked" | "restarted",
): Run & Claim {
  const { project, name } = placeOf(options);
  const run = currentRun(nearestRuns(options));
  if (run?.state === "unknown") throw cannotTellError(run);
  if (!run?.record) {
    throw new ServerError("no-server", `no server named "${name}" has run in ${project}`);
  }
  if (!run.record.background) {
    throw new ServerError(
      "no-logs",
      `the server "${name}" was started in the foreground, where no log is kept, so it cannot be ${acted}. ` +
        "Start it with run --background",
    );
  }
  const change = folderChange(run.record);
  if (change === "gone" || (change && acted === "checked" && run.state !== "ended")) {
    throw new ServerError(
      "folder-changed",
      `the server "${name}" cannot be ${acted}: ${folderText(run.record.project, change)}`,
    );
  }
  return { ...run, record: run.record };
}
