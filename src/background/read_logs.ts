import { builtin } from "../system/builtins.ts";
import { replaceFile } from "../system/files.ts";
import { compareMachines, thisMachine } from "../system/machine.ts";
import { hasEnded } from "../system/processes.ts";
import { attempt } from "../util/errors.ts";
import { sleep } from "../util/time.ts";
import { isLive } from "./decide.ts";
import { ServerError, stateFolderError } from "./errors.ts";
import { HALF_BYTES, logFiles, logSize, readBytes } from "./log.ts";
import { nearestRuns, placeOf } from "./lookup.ts";
import type { LogOptions } from "./options.ts";
import { currentRun, readRun } from "./runs.ts";
import { fileBeside, readStored } from "./store.ts";

const CHUNK_BYTES = 64 * 1024;
const FOLLOW_POLL_MS = 100;
/** Enough of what was last read to tell whether a file still holds it. */
const MARK_BYTES = 256;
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
        `or program that started it (pid ${run.record.owner.pid}), and no log is kept`,
    );
  }
  return run.file;
}

function mayGrow(file: string): boolean {
  const { record } = readStored(file);
  if (!record || record.end) return false;
  const isWatched = compareMachines(thisMachine(), record.machine) === "same" &&
    !hasEnded(record.owner);
  return isWatched || isLive(readRun(file).state);
}

/** Where the last `count` lines start: an index into the halves, and an offset in that one. */
function startOfTail(halves: readonly Uint8Array[], count: number): [number, number] {
  let isLastByte = true;
  for (let index = halves.length - 1; index >= 0; index--) {
    const half = halves[index] ?? [];
    for (let offset = half.length; offset > 0; offset--, isLastByte = false) {
      if (count === 0 || (half[offset - 1] === LINE_FEED && !isLastByte && --count === 0)) {
        return [index, offset];
      }
    }
  }
  return [0, 0];
}

function holdsMark(path: string, end: number, mark: Uint8Array): boolean {
  const found = readBytes(path, end - mark.length, mark.length);
  return found.length === mark.length && found.every((byte, index) => byte === mark[index]);
}

/** The halves from where the last read with `onlyNew` ended. If that place has left the log, all of it is new. */
function unreadParts(file: string, halves: Uint8Array[], skipped: number): Uint8Array[] {
  const { offset = 0, mark = [] } =
    attempt(() => JSON.parse(builtin("fs").readFileSync(fileBeside(file, "log.read"), "utf8"))) ??
      {};
  for (
    let index = halves.length - 1;
    index >= 0 && Array.isArray(mark) && mark.length > 0;
    index--
  ) {
    const [half = new Uint8Array(), ...later] = halves.slice(index);
    const end = offset - skipped;
    if (mark.every((byte, at) => half[end - mark.length + at] === byte)) {
      return [
        half.subarray(end),
        ...later,
      ];
    }
  }
  return halves;
}

/** Notes how far a half has been read, and its last bytes, by which the place is found after the half has moved. */
function noteRead(file: string, offset: number, bytes: Uint8Array): void {
  if (bytes.length === 0) return;
  try {
    replaceFile(
      fileBeside(file, "log.read"),
      JSON.stringify({ offset, mark: [...bytes.subarray(-MARK_BYTES)] }),
    );
  } catch (error) {
    throw stateFolderError(error);
  }
}

/**
 * The log of a detached server, running or ended. With `follow`, it goes on
 * until the server ends.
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
  const { older, newer } = logFiles(file);
  let isLastRound = !options?.follow || !mayGrow(file);
  // We read only the end, since nothing limits the newer half once the supervisor has gone.
  const skipped = Math.max(0, logSize(file) - 2 * HALF_BYTES);
  const fresh = readBytes(newer, skipped, 2 * HALF_BYTES);
  const whole = skipped > 0 ? [fresh] : [readBytes(older, 0, 2 * HALF_BYTES), fresh];
  const halves = options?.onlyNew ? unreadParts(file, whole, skipped) : whole;
  const [first, start] = options?.tail === undefined ? [0, 0] : startOfTail(halves, options.tail);
  for (const [index, half] of halves.slice(first).entries()) {
    for (let at = index === 0 ? start : 0; at < half.length; at += CHUNK_BYTES) {
      yield half.subarray(at, at + CHUNK_BYTES);
    }
  }
  const last = fresh.length > 0 ? fresh : whole[0] ?? fresh;
  if (options?.onlyNew) noteRead(file, skipped + last.length, last);
  let offset = skipped + fresh.length;
  let mark = fresh.slice(-MARK_BYTES);
  while (!isLastRound) {
    await sleep(FOLLOW_POLL_MS);
    isLastRound = !mayGrow(file);
    if (!holdsMark(newer, offset, mark)) {
      // The supervisor has emptied the newer half. It writes the older half a moment later, so wait
      // for that.
      await sleep(FOLLOW_POLL_MS);
      yield readBytes(older, holdsMark(older, offset, mark) ? offset : 0, 2 * HALF_BYTES);
      [offset, mark] = [0, new Uint8Array()];
    }
    const added = readBytes(newer, offset, 2 * HALF_BYTES);
    if (added.length === 0) continue;
    [offset, mark] = [offset + added.length, added.slice(-MARK_BYTES)];
    yield added;
    if (options?.onlyNew) noteRead(file, offset, added);
  }
}
