/** An error or a warning that a tool printed. What is not known is null. */
export interface Problem {
  /** When it was written to the log, as an ISO time. */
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
