import { getServer, readLogs } from "../../background/mod.ts";
import { warn, write } from "../../system/runtime/stdio.ts";
import { attempt } from "../../util/errors.ts";
import { jsonLine, stripAnsi } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { wholeNumber } from "./options.ts";
import { OUTPUT_LOST } from "./report.ts";

/** A terminal code that the next piece may finish. */
// deno-lint-ignore no-control-regex
const UNFINISHED_CODE = /\x1b(\[[ -?]{0,64}|\][^\x07\x1b\n]{0,2048}\x1b?)?$/;

/** `is-ai-agent logs`. As JSON it is one document or, with `--follow`, one for each piece. */
export async function logsCommand(args: Args, isJson: boolean): Promise<number> {
  const options = {
    name: args.flags.get("name"),
    follow: args.flags.has("follow"),
    onlyNew: args.flags.has("new"),
    tail: wholeNumber(args, "tail"),
  };
  const { logFile = null, outputLost } = attempt(() => getServer(options)) ?? {};
  if (outputLost) warn(`is-ai-agent: ${OUTPUT_LOST}`);
  const print = (text: string): boolean =>
    write(
      "stdout",
      jsonLine({
        log_file: logFile,
        output: stripAnsi(text),
        ...outputLost && { output_lost: true },
      }),
    );
  const decoder = new TextDecoder();
  let unprinted = "";
  for await (const chunk of readLogs(options)) {
    if (!isJson) {
      if (!write("stdout", chunk)) break;
      continue;
    }
    unprinted += decoder.decode(chunk, { stream: true });
    if (!options.follow) continue;
    const whole = unprinted.replace(UNFINISHED_CODE, "");
    unprinted = unprinted.slice(whole.length);
    if (whole && !print(whole)) break;
  }
  if (isJson && (!options.follow || unprinted)) print(unprinted);
  return 0;
}
