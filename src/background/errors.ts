import { errorCode, messageOf } from "../util/errors.ts";
import { displayValue } from "../util/text.ts";

/** Why something failed. Later releases add codes. */
export type ServerErrorCode =
  | "bad-option"
  | "cannot-start"
  | "cannot-tell"
  | "different-command"
  | "ended-early"
  | "folder-changed"
  | "missing-variables"
  | "no-logs"
  | "no-server"
  | "port-in-use"
  | "several-servers"
  | "state-folder"
  | "timeout"
  | "unsupported";

/**
 * What the functions of this module throw.
 *
 * @example
 * ```ts
 * import { runServer, ServerError } from "@sdairs/is-ai-agent/background";
 * import { assertEquals, assertRejects } from "@std/assert";
 *
 * const error = await assertRejects(() => runServer({ command: [] }), ServerError);
 * assertEquals(error.code, "bad-option");
 * ```
 */
export class ServerError extends Error {
  /** The name that a stack shows. */
  override readonly name = "ServerError";
  /** Why it failed. */
  readonly code: ServerErrorCode;
  /** The status to exit with: the command's own, 126 or 127 if it could not start, else 2. */
  readonly exitStatus: number;
  /** The last 8 kB that were written before a start failed, without terminal codes. */
  readonly output: string | null;

  /** Not for callers: the arguments may change. */
  constructor(
    code: ServerErrorCode,
    message: string,
    exitStatus = 2,
    output: string | null = null,
  ) {
    super(message);
    this.code = code;
    this.exitStatus = exitStatus;
    this.output = output;
  }
}

/** The error for a program that could not be started. */
export function startError(program: string, error: unknown): ServerError {
  const isMissing = errorCode(error) === "ENOENT" || (error as Error).name === "NotFound";
  const cause = isMissing
    ? "no such program"
    : errorCode(error) === "EACCES"
    ? "permission denied"
    : messageOf(error);
  const message = `cannot start "${displayValue(program)}": ${cause}`;
  return new ServerError("cannot-start", message, isMissing ? 127 : 126);
}

/** The error for a state folder that cannot be used. */
export function stateFolderError(cause: unknown): ServerError {
  const advice = "Set IS_AI_AGENT_STATE_DIR to a folder that you can write";
  return new ServerError(
    "state-folder",
    `cannot use the state folder: ${messageOf(cause)}. ${advice}`,
  );
}
