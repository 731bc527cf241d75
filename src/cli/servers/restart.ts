import { restartServer } from "../../background/mod.ts";
import { warn, write } from "../../system/runtime/stdio.ts";
import { jsonLine } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { checkCommandFor, serverJson, serverText } from "./report.ts";

/** `is-ai-agent restart`. */
export async function restartCommand(args: Args, isJson: boolean): Promise<number> {
  const { server, hasSameVariables } = await restartServer({ name: args.flags.get("name") });
  if (!hasSameVariables) {
    warn(
      "is-ai-agent: the server had ended, so the values of its variables were no longer known. It has this shell's, and its own PORT",
    );
  }
  const json = {
    ...serverJson(server),
    check_command: checkCommandFor(server),
    same_variables: hasSameVariables,
  };
  write("stdout", isJson ? jsonLine(json) : serverText(server, "restarted in the background"));
  return 0;
}
