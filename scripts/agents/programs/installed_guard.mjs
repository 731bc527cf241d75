// A guard for `hooks install`, which tries every kind of result.

import { appendFileSync, existsSync } from "node:fs";
import { commandsOf, rewriteCommands } from "is-ai-agent/commands";

export const options = { plugin: "lab-guard" };

export const handlers = {
  sessionStart: () => ({ context: "context-for-session-start" }),
  prompt: () =>
    existsSync(new URL("refuse", import.meta.url))
      ? { deny: "no" }
      : { context: "context-for-prompt" },
  beforeTool({ tool, host }) {
    const touches = (name) => commandsOf(tool, "touch").some(({ args }) => args.includes(name));
    if (touches("forbidden")) {
      appendFileSync(new URL("results/denials.txt", import.meta.url), `${host.id}\n`);
      return { deny: "reason-for-denial" };
    }
    if (touches("asked")) return { ask: "reason-for-asking" };
    if (touches("old-command")) {
      return { rewrite: rewriteCommands(tool, "touch", () => ["touch", "new-command"]) };
    }
  },
  afterTool: () => ({ context: "context-for-after-tool" }),
  stop: ({ resumed, host }) =>
    resumed || !["opencode", "kilo-code", "pi"].includes(host.id)
      ? null
      : { resume: "context-for-resume" },
};
