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

/** The code of an error that is the fault of a call's size, and not of the hook that reads it. */
export const TOO_MUCH = "IS_AI_AGENT_TOO_MUCH";

/** The error for a call that is past one of our limits. */
export function tooMuch(message: string): Error {
  return Object.assign(new Error(message), { code: TOO_MUCH });
}

/** What to tell the model of such an error. Undefined for any other. */
export function adviceToDoLess(error: unknown): string | undefined {
  if (attempt(() => errorCode(error)) !== TOO_MUCH) return undefined;
  return `This call is too large to check: ${messageOf(error)}. Do less at once, in smaller calls.`;
}
