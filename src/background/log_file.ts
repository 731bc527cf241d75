// A log in two halves. When the newer is full it replaces the older, which caps the whole.

import { builtin } from "../system/builtins.ts";
import { ifExists } from "../system/files.ts";
import { attempt } from "../util/errors.ts";

const HALF_BYTES = 5_000_000;

/** The log that belongs to a record. */
export function logFiles(recordFile: string): { older: string; newer: string } {
  const newer = recordFile.replace(/\.json$/, ".log");
  return { older: `${newer}.1`, newer };
}

/** Starts a record's log, and returns a function that adds to it and never throws. */
export function openLog(recordFile: string): (chunk: Uint8Array) => void {
  const fs = builtin("fs");
  const { older, newer } = logFiles(recordFile);
  // Someone may have deleted an earlier record of this number and left its log.
  ifExists(() => fs.unlinkSync(older));
  let descriptor = fs.openSync(newer, "w", 0o600);
  let size = 0;
  function rotate(): void {
    ifExists(() => fs.renameSync(newer, older));
    const full = descriptor;
    descriptor = fs.openSync(newer, "w", 0o600);
    size = 0;
    fs.closeSync(full);
  }
  // A full disk costs log lines, not the server.
  return (chunk) =>
    attempt(() => {
      if (size + chunk.length > HALF_BYTES) rotate();
      for (let done = 0; done < chunk.length;) done += fs.writeSync(descriptor, chunk, done);
      size += chunk.length;
    });
}

/** All of a log that is no longer written. */
export function logText(recordFile: string): string {
  const decoder = new TextDecoder();
  return Object.values(logFiles(recordFile))
    .map((file) =>
      decoder.decode(attempt(() => builtin("fs").readFileSync(file)), { stream: true })
    )
    .join("");
}
