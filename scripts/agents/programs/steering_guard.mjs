// A guard that asks about, rewrites and denies calls by a word in their command.

import { writeFileSync } from "node:fs";
import process from "node:process";

export const options = { plugin: "guard" };

export const handlers = {
  beforeTool({ tool }) {
    const command = tool.command ?? "";
    if (command.includes("forbidden")) return { deny: "reason-for-denial" };
    if (command.includes("asked")) return { ask: "reason-for-asking" };
    if (command.includes("old-command")) return { rewrite: command.replace("old-", "new-") };
  },
  // Only the scenario for prompts gives this hook a folder and registers this event.
  prompt() {
    if (!process.argv[3]) return;
    writeFileSync(`${process.argv[3]}/refused.json`, "true");
    return { deny: "reason-for-refusal" };
  },
};
