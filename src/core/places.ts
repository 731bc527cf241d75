import type { AgentId } from "./generated_ids.ts";
import type { Condition } from "./types.ts";

/** Somewhere that has an agent, but where a person may be the one typing. */
export interface Place extends Condition {
  readonly id: AgentId;
  readonly type: "hybrid" | "interactive";
}

/** Tried from the top, and only when no agent is detected. */
// deno-fmt-ignore
export const PLACES: readonly Place[] = [
  // An agent's terminal turns pagers off, but so can a person's shell profile.
  { id: "github-copilot", type: "hybrid", variable: "TERM_PROGRAM", equals: "vscode",
    and: [{ variable: "GIT_PAGER", equals: "cat" }] },
  { id: "zed", type: "hybrid", variable: "TERM_PROGRAM", equals: "zed",
    and: [{ variable: "PAGER", equals: "cat" }] },
  { id: "zed", type: "hybrid", variable: "TERM_PROGRAM", equals: "zed",
    and: [{ variable: "PAGER", equals: "" }, { variable: "GIT_PAGER", equals: "cat" }] },
  { id: "bolt", type: "hybrid", variable: "SHELL", equals: "/bin/jsh",
    and: [{ variable: "npm_config_yes" }] },
  { id: "replit", type: "hybrid", variable: "REPL_ID",
    and: [{ variable: "REPLIT_MODE", equals: "assistant" }] },
  // Their launchers set these two for everything below them.
  { id: "cline", type: "hybrid", variable: "CLINE_WRAPPER_PATH" },
  { id: "codex", type: "hybrid", variable: "CODEX_MANAGED_PACKAGE_ROOT" },
  { id: "warp", type: "hybrid", variable: "TERM_PROGRAM", equals: "WarpTerminal" },
  { id: "openclaw", type: "interactive", variable: "OPENCLAW_SHELL", equals: "tui-local" },
  { id: "deepseek-harness", type: "interactive", variable: "DSH_SESSION_ID", notBlank: true },
  { id: "cursor", type: "interactive", variable: "CURSOR_TRACE_ID" },
  { id: "windsurf", type: "interactive", variable: "CODEIUM_EDITOR_APP_ROOT" },
  { id: "kiro", type: "interactive", variable: "TERM_PROGRAM", equals: "kiro" },
  { id: "zed", type: "interactive", variable: "TERM_PROGRAM", equals: "zed" },
  { id: "bolt", type: "interactive", variable: "SHELL", equals: "/bin/jsh" },
  { id: "replit", type: "interactive", variable: "REPL_ID" },
];
