import { type CheckResult, checkServer, type Problem } from "../../background/mod.ts";
import { write } from "../../system/runtime/stdio.ts";
import { escapeControls, jsonLine } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { duration } from "./options.ts";

function problemLines({ level, message, file, line, column, code, text }: Problem): string[] {
  const place = [file, line, column].filter((part) => part !== null).join(":");
  const heading = `${place && `${place} `}${level}${code ? ` ${code}` : ""}: ${message}`;
  // With no place to look at, the tool's own words are all that there is.
  const details = file || !text.includes("\n") && text.includes(message)
    ? []
    : text.split("\n").slice(-10);
  return [heading, ...details.map((each) => `  ${each}`)];
}

function checkText({ ok, settled, responses, problems, omitted }: CheckResult): string {
  const lines = [
    ok
      ? "OK"
      : settled
      ? "Not OK"
      : "Cannot tell: the server was still at work. A longer --timeout allows more",
    ...responses.map(({ url, status, error }) => `GET ${url} ${status ?? `failed: ${error}`}`),
    ...problems.flatMap(problemLines),
    ...omitted ? [`${omitted} more left out`] : [],
  ];
  return lines.map((line) => `${escapeControls(line)}\n`).join("");
}

/** `is-ai-agent check`. */
export async function checkCommand(args: Args, isJson: boolean): Promise<number> {
  const result = await checkServer({
    name: args.flags.get("name"),
    paths: args.rest,
    timeoutMs: duration(args, "timeout"),
  });
  write("stdout", isJson ? jsonLine(result) : checkText(result));
  return result.ok ? 0 : result.settled ? 1 : 2;
}
