// Reading what was thrown.

/** The result of `action`, or undefined if it throws. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | null | undefined)?.code;
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  try {
    const message = (error as Error | null | undefined)?.message;
    return typeof message === "string" && message ? message : String(error);
  } catch {
    return "a value that cannot be shown";
  }
}
