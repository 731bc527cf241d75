import { type CheckResult, checkServer, type Problem } from "../../background/mod.ts";
import { write } from "../../system/runtime/stdio.ts";
import { escapeControls, jsonLine } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { duration } from "./options.ts";

function problemLines({ time, level, message, file, line, column, code, text }: Problem): string[] {
  const place = [file, line, column].filter((part) => part !== null).join(":");
  const heading = `${place && `${place} `}${level}${code ? ` ${code}` : ""}: ${message}`;
  // With no place to look at, the tool's own words are all that there is.
  const details = file || !text.includes("\n") && text.includes(message)
    ? []
    // The log ends with its cause, and a page starts with it.
    : text.split("\n").slice(...time ? [-10] : [0, 10]);
  return [heading, ...details.map((each) => `  ${each}`)];
}

function lookedLine({ ok, responses, looked: { scripts, files, skipped } }: CheckResult): string {
  const counted = (count: number, noun: string): string[] =>
    count > 0 ? [`${count} ${noun}${count === 1 ? "" : "s"}`] : [];
  const parts = [
    "the log",
    ...responses.length > 0 ? ["the answers above"] : [],
    ...counted(scripts, "script"),
    ...counted(files, "source file"),
  ];
  const inBrowser = skipped ? `Scripts were not run: ${skipped}` : "Scripts were run in a browser";
  return `Looked at ${parts.join(", ")}. ${inBrowser}${ok ? ". Types were not checked" : ""}`;
}

function checkText(result: CheckResult): string {
  const { ok, reason, restarted, responses, problems, omitted } = result;
  const lines = [
    ok ? "OK" : reason ? `Cannot tell: ${reason}` : "Not OK",
    ...restarted ? ["Restarted the server, to be sure that it runs the edit"] : [],
    ...responses.map(({ url, status, error }) => `GET ${url} ${status ?? `failed: ${error}`}`),
    ...problems.flatMap(problemLines),
    ...omitted ? [`${omitted} more left out`] : [],
    lookedLine(result),
  ];
  return lines.map((line) => `${escapeControls(line)}\n`).join("");
}

/** `is-ai-agent check`. */
export async function checkCommand(args: Args, isJson: boolean): Promise<number> {
  const result = await checkServer({
    name: args.flags.get("name"),
    paths: args.rest,
    browser: !args.flags.has("no-browser"),
    restart: !args.flags.has("no-restart"),
    timeoutMs: duration(args, "timeout"),
  });
  write("stdout", isJson ? jsonLine(result) : checkText(result));
  return result.ok ? 0 : result.settled ? 1 : 2;
}
