// Starts a user's command, and names the cause when it cannot.

import { type Child, spawn, type SpawnOptions } from "../system/spawn.ts";
import { errorCode, messageOf } from "../util/errors.ts";
import { displayValue } from "../util/text.ts";
import { ServerError } from "./errors.ts";

function startError(program: string, error: unknown): ServerError {
  const isMissing = errorCode(error) === "ENOENT" || (error as Error).name === "NotFound";
  const cause = isMissing
    ? "no such program"
    : errorCode(error) === "EACCES"
    ? "permission denied"
    : messageOf(error);
  const message = `cannot start "${displayValue(program)}": ${cause}`;
  return new ServerError("cannot-start", message, isMissing ? 127 : 126);
}

/** Starts a command with no shell. Rejects with a `cannot-start` error. */
export async function startChild(
  command: readonly string[],
  options: SpawnOptions,
): Promise<Child> {
  try {
    return await spawn(command, options);
  } catch (error) {
    throw startError(command[0] ?? "", error);
  }
}
