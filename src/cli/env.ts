import { agentEnv } from "../core/carry.ts";
import { AGENT_ENV_VARS } from "../core/generated_ids.ts";
import { isTerminal, warn, write } from "../system/runtime/stdio.ts";
import { escapeControls, jsonLine } from "../util/text.ts";
import { findAnswer, requireCertainty } from "./answer.ts";
import type { Args } from "./args.ts";

function envFile(env: Record<string, string>): string {
  let text = "";
  for (const [name, value] of Object.entries(env)) {
    // The format has no quoting, so the rest of such a value would be read as another variable.
    if (/[\n\r]/.test(value)) warn(`is-ai-agent: ${name} is left out: its value has a line break`);
    else text += `${name}=${isTerminal("stdout") ? escapeControls(value) : value}\n`;
  }
  return text;
}

/** `is-ai-agent env`: the variables that carry the agent, or every variable's name. */
export async function envCommand(args: Args): Promise<number> {
  const isJson = args.flags.get("output") === "json";
  if (args.flags.has("names")) {
    write("stdout", isJson ? jsonLine(AGENT_ENV_VARS) : `${AGENT_ENV_VARS.join("\n")}\n`);
    return 0;
  }
  const answer = await findAnswer(args);
  requireCertainty(answer, args);
  write("stdout", (isJson ? jsonLine : envFile)(agentEnv(answer)));
  return 0;
}
