import { builtin } from "../../system/runtime/builtins.ts";
import { isDiskFull, replaceFile } from "../../system/runtime/files.ts";
import { compareMachines, thisMachine } from "../../system/runtime/machine.ts";
import { attempt } from "../../util/errors.ts";
import { sleep } from "../../util/time.ts";
import { ServerError, stateFolderError } from "../errors.ts";
import { nearestRuns, placeOf } from "../observe/lookup.ts";
import { currentRun, readRun } from "../observe/runs.ts";
import { isLive } from "../observe/state.ts";
import { isOver } from "../observe/wait.ts";
import type { LogOptions } from "../options.ts";
import { readStored } from "../store/store.ts";
import { logEnd, logFiles, readLog, sizeOf } from "./log.ts";

const CHUNK_BYTES = 64 * 1024;
const FOLLOW_POLL_MS = 100;
const LINE_FEED = 10;

function recordFileWithLog(options: LogOptions | undefined): string {
  const { project, name } = placeOf(options);
  const { tail = 0 } = options ?? {};
  if (!Number.isSafeInteger(tail) || tail < 0) {
    throw new ServerError("bad-option", `the tail ${tail} is not a whole number of lines`);
  }
  const run = currentRun(nearestRuns(options));
  if (!run) throw new ServerError("no-logs", `no server named "${name}" has run in ${project}`);
  if (run.record?.background === false) {
    throw new ServerError(
      "no-logs",
      `the server "${name}" was started in the foreground, so its output goes to the terminal ` +
        `or program that started it (pid ${
          (run.record.owner ?? run.record.server)?.pid
        }), and no log is kept`,
    );
  }
  return run.file;
}

function mayGrow(file: string): boolean {
  const { record } = readStored(file);
  const isOwned = !isOver(record) &&
    compareMachines(thisMachine(), record?.machine ?? null) === "same";
  return isOwned || isLive(readRun(file).state);
}

/** Where the last `count` lines start. */
function startOfTail(bytes: Uint8Array, count: number): number {
  if (count === 0) return bytes.length;
  for (let offset = bytes.length - 1; offset > 0; offset--) {
    if (bytes[offset - 1] === LINE_FEED && --count === 0) return offset;
  }
  return 0;
}

/** Where the last read with `onlyNew` ended. Some stored places give an offset in the newer half. */
function positionRead(file: string): number {
  const { read, older } = logFiles(file);
  const { offset, position = sizeOf(older) + offset } =
    attempt(() => JSON.parse(builtin("fs").readFileSync(read, "utf8"))) ?? {};
  return Number.isSafeInteger(position) && position >= 0 && position <= logEnd(file) ? position : 0;
}

function notePositionRead(file: string, position: number): void {
  try {
    replaceFile(logFiles(file).read, JSON.stringify({ position }));
  } catch (error) {
    // The same lines then come again, which is better than no log at all.
    if (!isDiskFull(file)) throw stateFolderError(error);
  }
}

/**
 * The log of a detached server, running or ended. With `follow`, it goes on
 * until the server ends. It throws the reason of a `signal` that aborts.
 *
 * @example
 * ```ts
 * import { getServer, readLogs } from "@sdairs/is-ai-agent/background";
 *
 * if (getServer()?.logFile) {
 *   for await (const chunk of readLogs()) await Deno.stdout.write(chunk);
 * }
 * ```
 */
export async function* readLogs(options?: LogOptions): AsyncGenerator<Uint8Array, void> {
  const file = recordFileWithLog(options);
  const { follow, onlyNew, signal } = options ?? {};
  let position = onlyNew ? positionRead(file) : 0;
  let tail = options?.tail;
  while (true) {
    signal?.throwIfAborted();
    const isLastRound = !follow || !mayGrow(file);
    // With no supervisor, a program may have emptied the log.
    const { start, bytes } = readLog(file, position > logEnd(file) ? 0 : position);
    const first = tail === undefined ? 0 : startOfTail(bytes, tail);
    for (let at = first; at < bytes.length; at += CHUNK_BYTES) {
      yield bytes.subarray(at, at + CHUNK_BYTES);
      signal?.throwIfAborted();
    }
    position = start + bytes.length;
    tail = undefined;
    if (onlyNew && bytes.length > 0) notePositionRead(file, position);
    if (isLastRound) return;
    await sleep(FOLLOW_POLL_MS);
  }
}
