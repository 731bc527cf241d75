// The state folder. Each project and name has a folder, and each run a numbered record in it.

import { builtin } from "../system/builtins.ts";
import { realPath, userStateFolder } from "../system/platform.ts";
import { isPermitted, needsPermission } from "../system/runtime.ts";
import { variableReader } from "../system/variables.ts";
import { requirePlainName } from "../util/checks.ts";
import { attempt, errorCode, messageOf } from "../util/errors.ts";
import { DEFAULT_NAME } from "../util/server_name.ts";
import { displayValue } from "../util/text.ts";
import { ServerError } from "./errors.ts";
import { isLive, type State, stateOf } from "./liveness.ts";
import { parseRecord, type ServerRecord } from "./record.ts";

const NOT_THERE = ["ENOENT", "ENOTDIR", "EISDIR"];

/** Where one server's runs are kept. */
export interface Slot {
  project: string;
  name: string;
  folder: string;
}

/** One run. With no record it is corrupt (`ended`), or not for us to read (`unknown`). */
export interface Run {
  number: number;
  file: string;
  record: ServerRecord | null;
  state: State;
}

function requirePermissions(): void {
  try {
    builtin("fs");
  } catch (error) {
    throw new ServerError("unsupported", messageOf(error));
  }
  const needs = ["env", "read", "write", "run", "net", "sys"] as const;
  if (needs.every((name) => isPermitted({ name }))) return;
  throw new ServerError("unsupported", needsPermission("managing servers", "--allow-all"));
}

function serversFolder(): string {
  const { join, resolve } = builtin("path");
  const read = variableReader();
  const chosen = read("IS_AI_AGENT_STATE_DIR");
  if (chosen) return resolve(chosen, "servers");
  return join(userStateFolder(read), "is-ai-agent", "servers");
}

/** The error for a state folder that cannot be used. */
export function stateFolderError(cause: unknown): ServerError {
  const advice = "Set IS_AI_AGENT_STATE_DIR to a folder that you can write";
  return new ServerError(
    "state-folder",
    `cannot use the state folder: ${messageOf(cause)}. ${advice}`,
  );
}

/** The slot of a project folder and name. Neither need exist. */
export function slotFor(cwd = ".", name: string = DEFAULT_NAME): Slot {
  requirePermissions();
  try {
    requirePlainName("server", name);
  } catch (error) {
    throw new ServerError("bad-option", messageOf(error));
  }
  const { join, resolve } = builtin("path");
  // A project may be deleted while its server runs.
  const project = attempt(() => realPath(cwd)) ?? resolve(cwd);
  const hash = builtin("crypto").createHash("sha256").update(`${project}\0${name}`).digest("hex");
  return { project, name, folder: join(serversFolder(), `${hash.slice(0, 16)}-${name}`) };
}

function namesIn(folder: string): string[] {
  try {
    return builtin("fs").readdirSync(folder);
  } catch (error) {
    if (NOT_THERE.includes(errorCode(error) ?? "")) return [];
    throw stateFolderError(error);
  }
}

/** The folder of every slot. */
export function slotFolders(): string[] {
  requirePermissions();
  const parent = serversFolder();
  return namesIn(parent).sort().map((name) => builtin("path").join(parent, name));
}

/** The numbers of a slot's runs, newest first. */
export function runNumbers(folder: string): number[] {
  return namesIn(folder).filter((name) => /^[1-9]\d{0,11}\.json$/.test(name))
    .map((name) => parseInt(name))
    .sort((a, b) => b - a);
}

/** The path of a run's record. */
export function recordFile(folder: string, number: number): string {
  return builtin("path").join(folder, `${number}.json`);
}

/** A run as it is now. */
export function readRun(file: string): Run {
  const fs = builtin("fs");
  const blank = { number: parseInt(builtin("path").basename(file)), file, record: null };
  try {
    // Another user's record could name any process of ours.
    const { uid } = fs.statSync(file);
    if (uid !== (globalThis.process.getuid?.() ?? uid)) return { ...blank, state: "unknown" };
    const text = fs.readFileSync(file, "utf8");
    const record = parseRecord(text);
    if (typeof record === "string") {
      return { ...blank, state: record === "newer" ? "unknown" : "ended" };
    }
    const state = stateOf(record);
    // An owner may have handed over and left between our read and our look at the processes.
    const isOutdated = !isLive(state) && fs.readFileSync(file, "utf8") !== text;
    return isOutdated ? readRun(file) : { ...blank, record, state };
  } catch (error) {
    return { ...blank, state: NOT_THERE.includes(errorCode(error) ?? "") ? "ended" : "unknown" };
  }
}

/** A slot's runs, newest first. */
export function readRuns(folder: string): Run[] {
  return runNumbers(folder).map((number) => readRun(recordFile(folder, number)));
}

/** The run that counts: a live one, else the newest. */
export function currentRun(runs: readonly Run[]): Run | undefined {
  return runs.find(({ state }) => isLive(state)) ?? runs[0];
}

/** Why a run's state is unknown, and the way out. */
export function cannotTellError({ file, record }: Run): ServerError {
  const reason = record
    ? `cannot tell whether the server "${displayValue(record.name)}" still runs: ` +
      "its processes are in another container or sandbox, or cannot be verified"
    : "cannot read a server's record: it is another user's, or from a later release";
  return new ServerError("cannot-tell", `${reason}. If it has ended, delete ${file}`);
}
