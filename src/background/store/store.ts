// Manages the state folder. Each project and name has a folder called a slot, and each run has a
// numbered record in it. A run never overwrites another's record. It claims the slot by creating
// the next number, which only one process can do.

import { builtin } from "../../system/runtime/builtins.ts";
import { createFile, replaceFile } from "../../system/runtime/files.ts";
import { userStateFolder } from "../../system/runtime/platform.ts";
import { variableReader } from "../../system/runtime/globals.ts";
import { attempt, errorCode } from "../../util/errors.ts";
import { stateFolderError } from "../errors.ts";
import { parseRecord, recordText, type ServerRecord } from "./record.ts";

const ROOM_BYTES = 16_384;
const NOT_THERE = ["ENOENT", "ENOTDIR", "EISDIR"];

/** A record and its file. */
export interface Claim {
  file: string;
  record: ServerRecord;
}

/** The file of a run that has no record, as a foreground command has none where it cannot be written. */
export const NO_FILE = "";
/** Where hard links do not work, a new record is an empty file for at most this long. */
const CLAIMING_MS = 1000;

/** A record's file as it was read. */
export interface Stored {
  file: string;
  record: ServerRecord | null;
  /** Why there is no record. `foreign` is another user's, or a later release's. */
  problem?: "missing" | "claiming" | "damaged" | "foreign";
  /** Time since it was written, or touched by its owner as a sign of life. */
  idleMs: number;
}

function serversFolder(): string {
  const { join, resolve } = builtin("path");
  const read = variableReader();
  try {
    const chosen = read("IS_AI_AGENT_STATE_DIR");
    return chosen
      ? resolve(chosen, "servers")
      : join(userStateFolder(read), "is-ai-agent", "servers");
  } catch (error) {
    throw stateFolderError(error);
  }
}

/** The folder of the servers' state, and the folder of all our state, which holds it. */
export function stateFolders(): string[] {
  return [serversFolder(), builtin("path").dirname(serversFolder())];
}

function namesIn(folder: string): string[] {
  try {
    return builtin("fs").readdirSync(folder);
  } catch (error) {
    if (NOT_THERE.includes(errorCode(error) ?? "")) return [];
    throw stateFolderError(error);
  }
}

/** The folder that holds the runs of a project's real path and a name. Neither need exist. */
export function slotFor(project: string, name: string): string {
  const hash = builtin("crypto").createHash("sha256").update(`${project}\0${name}`).digest("hex");
  return builtin("path").join(serversFolder(), `${hash.slice(0, 16)}-${name}`);
}

/** The folder of every slot. */
export function slotFolders(): string[] {
  const parent = serversFolder();
  return namesIn(parent).sort().map((name) => builtin("path").join(parent, name));
}

/** A slot's record files, newest first. */
export function recordFiles(folder: string): string[] {
  return namesIn(folder).filter((name) => /^[1-9]\d{0,99}\.json$/.test(name))
    .sort((a, b) => b.length - a.length || (b > a ? 1 : -1))
    .map((name) => builtin("path").join(folder, name));
}

/** A file that belongs to a record, such as its `log`. */
export function fileBeside(recordFile: string, ending: string): string {
  return recordFile.replace(/json$/, ending);
}

/** Throws unless the disk has room for a record and the start of a log. */
export function requireRoom(recordFile: string): void {
  const probe = fileBeside(recordFile, "room");
  try {
    builtin("fs").writeFileSync(probe, new Uint8Array(ROOM_BYTES), { mode: 0o600 });
  } catch (error) {
    throw stateFolderError(error);
  } finally {
    attempt(() => builtin("fs").unlinkSync(probe));
  }
}

/** Reads a record, and never throws. */
export function readStored(file: string): Stored {
  const fs = builtin("fs");
  const none = { file, record: null, idleMs: Infinity };
  try {
    const { uid, mtimeMs } = fs.statSync(file);
    // Another user's record could name any process of ours.
    if (uid !== (globalThis.process.getuid?.() ?? uid)) return { ...none, problem: "foreign" };
    const text = fs.readFileSync(file, "utf8");
    const record = parseRecord(text);
    const idleMs = Date.now() - mtimeMs;
    if (typeof record !== "string") return { file, record, idleMs };
    const isClaiming = !text && Math.abs(idleMs) < CLAIMING_MS;
    const problem = record === "newer" ? "foreign" : isClaiming ? "claiming" : record;
    return { ...none, idleMs, problem };
  } catch (error) {
    return { ...none, problem: NOT_THERE.includes(errorCode(error) ?? "") ? "missing" : "foreign" };
  }
}

/** How the id of the run in this file starts. So its processes still show whose they are if the file is damaged. */
export function idStartFor(file: string): string {
  return builtin("crypto").createHash("sha256").update(file).digest("hex").slice(0, 12);
}

/** An id for the run in this file. */
export function newId(file: string): string {
  return idStartFor(file) + builtin("crypto").randomBytes(6).toString("hex");
}

/** Records a run after `newest`, the last file of its slot. Undefined means that another caller won. */
export function tryClaim(
  folder: string,
  newest: string | undefined,
  first: ServerRecord,
): Claim | undefined {
  const { basename, join } = builtin("path");
  const file = join(folder, `${BigInt(basename(newest ?? "0", ".json")) + 1n}.json`);
  const record = { ...first, id: newId(file) };
  try {
    if (!createFile(file, recordText(record))) return undefined;
  } catch (error) {
    throw stateFolderError(error);
  }
  if (recordFiles(folder)[0] === file) {
    // Someone may have deleted an earlier record of this number and left its log.
    removeBeside(file);
    return { file, record };
  }
  // This process was delayed for so long that another run has used this number, ended and been
  // removed.
  attempt(() => builtin("fs").unlinkSync(file));
  return undefined;
}

/**
 * Whether the file holds this run's record, or a damaged one. After the state folder is deleted,
 * another run can get the same file.
 */
export function isStillOurs({ file, record }: Claim): boolean {
  const stored = readStored(file);
  return stored.record ? stored.record.id === record.id : stored.problem === "damaged";
}

/** Writes a record while the file is its own, which also repairs a damaged one. Throws if that fails. */
export function save(claim: Claim): void {
  if (!isStillOurs(claim)) return;
  const fs = builtin("fs");
  const text = recordText(claim.record);
  // A new time shows that the owner lives, to readers that cannot see its process.
  if (fs.readFileSync(claim.file, "utf8") === text) {
    fs.utimesSync(claim.file, new Date(), new Date());
  } else replaceFile(claim.file, text);
}

/** Writes a record that has been deleted again, unless another run has its file by now. */
export function restore({ file, record }: Claim): void {
  if (!builtin("fs").existsSync(file)) createFile(file, recordText(record));
}

/** Deletes a run's files whose ending starts like this, but never its record. */
export function removeBeside(file: string, ending = ""): void {
  const { dirname, join } = builtin("path");
  for (const name of namesIn(dirname(file))) {
    const path = join(dirname(file), name);
    if (path.startsWith(fileBeside(file, ending)) && !path.startsWith(file)) {
      attempt(() => builtin("fs").unlinkSync(path));
    }
  }
}

/** Deletes all of a run, and its slot if that was the last. */
export function removeRun(file: string): void {
  removeBeside(file);
  attempt(() => builtin("fs").unlinkSync(file));
  attempt(() => builtin("fs").rmdirSync(builtin("path").dirname(file)));
}
