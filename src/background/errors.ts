/** Why something failed. Later releases add codes. */
export type ServerErrorCode =
  | "bad-option"
  | "cannot-start"
  | "cannot-tell"
  | "different-command"
  | "ended-early"
  | "no-logs"
  | "port-in-use"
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
  /** What the command wrote, for `ended-early` and `timeout`. */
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
