// What `deno task agents` has seen work under each real host, and where the other claims are from.
// That task fails when a host does more or less than its list says. The docs' table is made from this.

import type { HandledEvent, HostId } from "../../src/hooks/mod.ts";

/** Context that reaches the model on an event, the end event itself, the two events of a subagent, or a result that is obeyed. */
export type Feature =
  | HandledEvent
  | "deny"
  | "resume"
  | "ask"
  | "rewrite"
  | "deny-prompt"
  | "subagents";

const CONTEXT: Feature[] = ["session-start", "prompt", "after-tool"];
const STEERING: Feature[] = ["ask", "rewrite", "deny-prompt"];
const ALL: Feature[] = [...CONTEXT, "before-tool", "deny", "resume", "session-end"];

export const SEEN: Partial<Record<HostId, Feature[]>> = {
  "claude-code": [...ALL, ...STEERING, "subagents"],
  codex: [...ALL, "deny-prompt"],
  "github-copilot": [...ALL, ...STEERING, "subagents"],
  "vscode-copilot": [...CONTEXT, "before-tool", "deny", "resume"],
  "gemini-cli": [...CONTEXT, ...STEERING, "deny", "resume", "session-end"],
  "qwen-code": [...CONTEXT, "subagents", "ask", "deny-prompt", "deny", "resume"],
  "grok-build": [
    "rewrite",
    "deny-prompt",
    "before-tool",
    "after-tool",
    "deny",
    "resume",
    "session-end",
  ],
  codebuddy: [...CONTEXT, "deny-prompt", "deny"],
  droid: ["session-start", "rewrite", "after-tool", "deny", "resume", "session-end"],
  "kimi-code": ["deny-prompt", "prompt", "deny", "resume"],
  openhands: ["prompt", "deny", "resume", "session-end"],
  goose: ["deny", "resume", "session-end"],
  opencode: [...CONTEXT, "rewrite", "deny-prompt", "deny", "resume"],
  "kilo-code": [...CONTEXT, "rewrite", "deny-prompt", "deny", "resume"],
  pi: [...CONTEXT, ...STEERING, "deny", "resume"],
  cline: ["rewrite", "before-tool", "after-tool", "deny"],
};

/** The hosts whose other claims rest on users' reports. The rest are from a vendor's source or docs. */
export const REPORTED: readonly HostId[] = ["codebuddy", "kiro", "antigravity", "devin"];
