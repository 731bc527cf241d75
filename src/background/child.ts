// Starts a user's command, and names the cause when it cannot.

import { errorCode } from "../system/builtins.ts";
import { platform } from "../system/platform.ts";
import { type Child, spawn, type SpawnOptions } from "../system/spawn.ts";
import { windowsCommand } from "../system/windows_command.ts";
import { displayValue, messageOf } from "../util/text.ts";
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
    if (platform() !== "windows") return await spawn(command, options);
    const { argv, isVerbatim } = windowsCommand(command, options.env);
    return await spawn(argv, { ...options, isVerbatim });
  } catch (error) {
    throw startError(command[0] ?? "", error);
  }
}
