import { write } from "../../system/runtime/stdio.ts";
import type { Args } from "../args.ts";
import { VERSION } from "../../util/version.ts";
import { ARGUMENTS, OUTPUT, SETUP, VALUES } from "./library.ts";
import { detailsText, namesText, quickExitText, rulesText } from "./rules.ts";

/** `is-ai-agent shell`: detection as a POSIX sh script, or as a function to source. */
export function shellScriptCommand({ flags }: Args): number {
  write("stdout", flags.has("function") ? functionText() : scriptText());
  return 0;
}

function header(flags: string): string {
  return `# is-ai-agent ${VERSION} for POSIX sh. It exits with 0 under an AI coding agent, 1 under none, 2 on an error.
# Generated: to update it, run \`is-ai-agent shell${flags}\` again. MIT licence.\n`;
}

function body(): string {
  return [SETUP, ARGUMENTS, VALUES, OUTPUT, namesText(), detailsText(), rulesText()].join("\n");
}

function scriptText(): string {
  return `#!/bin/sh\n${header("")}\n${quickExitText()}\n${body()}`;
}

function functionText(): string {
  return `# shellcheck shell=sh\n${header(" --function")}
# The body is a subshell, so no variable, function or option of yours changes.
is_ai_agent() (\n${body()})\n`;
}
