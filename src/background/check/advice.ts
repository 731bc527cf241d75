import { commandLine } from "../../system/runtime/command_line.ts";
import type { ServerRecord } from "../store/record.ts";

/** The one command that would show whether an edit works. */
export function restartAdvice(record: ServerRecord): string {
  return `run restart and then check: ${commandLine("restart", record)} && ${
    commandLine("check", record)
  }`;
}
