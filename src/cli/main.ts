// Picks the command. All but plain detection load on demand, to keep start-up short.

import { warn, write } from "../system/runtime/stdio.ts";
import { messageOf } from "../util/errors.ts";
import { escapeControls } from "../util/text.ts";
import { findAnswer, formatAnswer, requireCertainty } from "./answer.ts";
import { type Args, parseArgs } from "./args.ts";
import { VERSION } from "../util/version.ts";

async function detectCommand(args: Args): Promise<number> {
  const answer = await findAnswer(args);
  requireCertainty(answer, args);
  const format = args.flags.get("output");
  if (format !== undefined) write("stdout", formatAnswer(answer, format, args.flags.has("caller")));
  return answer ? 0 : 1;
}

async function dispatch(args: Args): Promise<number> {
  const { command, flags, problem } = args;
  if (!problem && (flags.has("help") || flags.has("version"))) {
    write("stdout", flags.has("help") ? (await import("./help.ts")).HELP[command] : `${VERSION}\n`);
    return 0;
  }
  switch (command) {
    case "run":
    case "status":
    case "check":
    case "logs":
    case "restart":
    case "stop":
      return await (await import("./servers/server_command.ts")).serverCommand(command, args);
  }
  if (problem) throw new Error(problem);
  switch (command) {
    case "detect":
      return await detectCommand(args);
    case "explain":
      return await (await import("./explain.ts")).explainCommand(args);
    case "list":
      return (await import("./list.ts")).listCommand(args);
    case "shell":
      return (await import("./shell/shell_script.ts")).shellScriptCommand(args);
    case "hooks":
      return await (await import("./hooks/hooks_command.ts")).hooksCommand(args);
    case "env":
      return await (await import("./env.ts")).envCommand(args);
  }
}

/** Runs the command and returns its exit status. Errors are 2, since 1 means "no agent". */
export async function main(argv: readonly string[]): Promise<number> {
  try {
    return await dispatch(parseArgs(argv));
  } catch (error) {
    warn(`is-ai-agent: ${escapeControls(messageOf(error))}`);
    return 2;
  }
}
