import { builtin } from "../system/builtins.ts";
import { ifExists } from "../system/files.ts";
import { fateOf } from "../system/processes.ts";
import { sleep } from "../util/time.ts";
import { ServerError } from "./errors.ts";
import { isLive } from "./liveness.ts";
import { logFiles } from "./log_file.ts";
import type { ServerOptions } from "./status.ts";
import { currentRun, readRun, readRuns, slotFor } from "./store.ts";

const CHUNK_BYTES = 64 * 1024;
const FOLLOW_POLL_MS = 100;

interface Half {
  descriptor: number;
  inode: number;
}

function* readToEnd({ descriptor }: Half): Generator<Uint8Array> {
  while (true) {
    const chunk = new Uint8Array(CHUNK_BYTES);
    const length = builtin("fs").readSync(descriptor, chunk);
    if (length === 0) return;
    yield chunk.subarray(0, length);
  }
}

/** The halves that came after `current`, oldest first. */
function openLaterHalves(recordFile: string, current: Half | undefined): Half[] {
  const fs = builtin("fs");
  const { older, newer } = logFiles(recordFile);
  const later: Half[] = [];
  // Newest first: if the log turns over in between, a half is seen twice and not missed.
  for (const file of [newer, older]) {
    const descriptor = ifExists(() => fs.openSync(file, "r"));
    if (descriptor === undefined) continue;
    const inode = fs.fstatSync(descriptor).ino;
    if (inode === current?.inode || inode === later[0]?.inode) {
      fs.closeSync(descriptor);
      break;
    }
    later.unshift({ descriptor, inode });
  }
  return later;
}

function mayGrow(recordFile: string): boolean {
  const { record, state } = readRun(recordFile);
  if (!record || record.end) return false;
  // A supervisor writes the last lines after its server has gone.
  return isLive(state) || (state === "ended" && fateOf(record.owner) === "alive");
}

function recordFileWithLog(options: ServerOptions | undefined): string {
  const { project, name, folder } = slotFor(options?.cwd, options?.name);
  const run = currentRun(readRuns(folder));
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
export async function* readLogs(
  options?: ServerOptions & { follow?: boolean | undefined },
): AsyncGenerator<Uint8Array, void> {
  const file = recordFileWithLog(options);
  const open: Half[] = [];
  try {
    while (true) {
      const isLastRound = !options?.follow || !mayGrow(file);
      open.push(...openLaterHalves(file, open[0]));
      for (const half of open) yield* readToEnd(half);
      for (const { descriptor } of open.splice(0, open.length - 1)) {
        builtin("fs").closeSync(descriptor);
      }
      if (isLastRound) return;
      await sleep(FOLLOW_POLL_MS);
    }
  } finally {
    for (const { descriptor } of open) builtin("fs").closeSync(descriptor);
  }
}
