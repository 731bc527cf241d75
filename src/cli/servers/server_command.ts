// What the server commands share: the choice of format, and errors in it.

import { detectCaller } from "../../ancestors/mod.ts";
import { ServerError } from "../../background/mod.ts";
import { warn, write } from "../../system/runtime/stdio.ts";
import { messageOf } from "../../util/errors.ts";
import { escapeControls, jsonLine } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { checkCommand } from "./check.ts";
import { logsCommand } from "./logs.ts";
import { checkFlags } from "./options.ts";
import { restartCommand } from "./restart.ts";
import { runCommand } from "./run.ts";
import { statusCommand } from "./status.ts";
import { stopCommand } from "./stop.ts";

const COMMANDS = {
  status: statusCommand,
  check: checkCommand,
  logs: logsCommand,
  restart: restartCommand,
  stop: stopCommand,
};

function reportError(error: unknown, isJson: boolean): number {
  if (error instanceof AggregateError) {
    return Math.max(...error.errors.map((each) => reportError(each, isJson)));
  }
  const { code, exitStatus, output } = error instanceof ServerError
    ? error
    : { code: "internal", exitStatus: 2, output: null };
  const message = messageOf(error);
  if (isJson) {
    warn(jsonLine({ error: { code, message, exit_status: exitStatus, output } }).trimEnd());
  } else {
    write("stdout", output ?? "");
    warn(`is-ai-agent: ${escapeControls(message)}`);
  }
  return exitStatus;
}

/** Runs one of the server commands and returns its exit status. */
export async function serverCommand(
  command: "run" | keyof typeof COMMANDS,
  args: Args,
): Promise<number> {
  const format = args.flags.get("output");
  // Asked only when there is something to print, since on Windows it takes over a second.
  const isJson = (): boolean => format === "json" || (format !== "text" && !!detectCaller());
  try {
    checkFlags(args);
    return await (command === "run" ? runCommand(args, isJson) : COMMANDS[command](args, isJson()));
  } catch (error) {
    return reportError(error, isJson());
  }
}
