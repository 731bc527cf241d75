import { getServer, readLogs } from "../../background/mod.ts";
import { write } from "../../system/stdio.ts";
import { jsonLine } from "../../util/text.ts";
import type { Args } from "../args.ts";

/** `is-ai-agent logs`. As JSON it is one document or, with `--follow`, one for each piece. */
export async function logsCommand({ flags }: Args, isJson: boolean): Promise<number> {
  const options = { name: flags.get("name"), follow: flags.has("follow") };
  const logFile = getServer(options)?.logFile ?? null;
  const print = (output: string): boolean =>
    write("stdout", jsonLine({ log_file: logFile, output }));
  const decoder = new TextDecoder();
  let collected = "";
  for await (const chunk of readLogs(options)) {
    const text = isJson ? decoder.decode(chunk, { stream: true }) : "";
    if (isJson && !options.follow) collected += text;
    else if (!(isJson ? print(text) : write("stdout", chunk))) break;
  }
  if (isJson && !options.follow) print(collected);
  return 0;
}
