/** An error or a warning that a tool printed. What is not known is null. */
export interface Problem {
  /** When it was written to the log, as an ISO time. Null if it is from an answer or the browser. */
  time: string | null;
  /** A warning does not make a check fail. */
  level: "error" | "warning";
  /** One line that says what is wrong. */
  message: string;
  /** The absolute path of the file that is at fault. */
  file: string | null;
  /** The line in that file, counted from 1. */
  line: number | null;
  /** The column in that line, counted from 1. */
  column: number | null;
  /** The tool's code for it, such as `TS2322`. */
  code: string | null;
  /** All that the tool printed about it, without colours or stack frames from dependencies. */
  text: string;
}

/** A problem that was not printed in the log. */
export function problemFrom(known: Pick<Problem, "level" | "message"> & Partial<Problem>): Problem {
  const { level, message, file = null, line = null, column = null, code = null, text = message } =
    known;
  return { time: known.time ?? null, level, message, file, line, column, code, text };
}

/** Whether it makes a check fail. */
export function isError({ level }: Problem): boolean {
  return level === "error";
}
