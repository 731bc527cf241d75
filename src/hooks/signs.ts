// How a host is recognised. Hosts mirror Claude Code's variables, and variables are
// inherited when one agent starts another, so the payload comes first and mirrored names last.

import type { HostId } from "./hosts.ts";
import { eventNameOf, type Payload } from "./payload.ts";

/** A payload field that is present, and passes `test` if there is one. */
interface FieldSign {
  readonly host: HostId;
  readonly field: string;
  readonly test?: (value: unknown, input: Payload) => boolean;
}

/** A variable that is not empty, and passes `test` if there is one. */
interface VariableSign {
  readonly host: HostId;
  readonly variable: string;
  readonly test?: (value: string, sessionId: string | null) => boolean;
}

function isThisSession(value: string, sessionId: string | null): boolean {
  return value === sessionId;
}

function isVsCodePluginPath(path: string): boolean {
  const segments = path.split(/[\\/]/);
  const editor = segments.findIndex((name) => name === ".vscode" || name === ".vscode-insiders");
  return segments.includes("agentPlugins") ||
    (editor >= 0 && segments.includes("agent-plugins", editor));
}

function startsWith(value: unknown, prefix: string): boolean {
  return typeof value === "string" && value.startsWith(prefix);
}

/** Tried first, from the top. */
// deno-fmt-ignore
export const FIELD_SIGNS: readonly FieldSign[] = [
  { host: "cursor", field: "cursor_version" },
  { host: "grok-build", field: "workspaceRoot", test: (_, input) => !!input.hookEventName },
  { host: "kimi-code", field: "client_type", test: (type) => startsWith(type, "kimi") },
  { host: "github-copilot", field: "sessionId",
    test: (_, input) => typeof input.timestamp === "number" },
  { host: "gemini-cli", field: "hook_event_name",
    test: (_, input) => eventNameOf(input) === "BeforeAgent" },
  { host: "codex", field: "turn_id", test: (_, input) => !!input.model },
  { host: "codex", field: "transcript_path",
    test: (path) => typeof path === "string" && startsWith(path.split(/[\\/]/).pop(), "rollout-") },
];

/** Tried next, from the top. */
export const VARIABLE_SIGNS: readonly VariableSign[] = [
  { host: "qwen-code", variable: "QWEN_CODE_SESSION_ID", test: isThisSession },
  { host: "gemini-cli", variable: "GEMINI_SESSION_ID", test: isThisSession },

  // Set for hooks only, so an outer agent's shell tool does not pass them on.
  { host: "github-copilot", variable: "COPILOT_PLUGIN_DATA" },
  { host: "github-copilot", variable: "COPILOT_PLUGIN_ROOT" },
  { host: "grok-build", variable: "GROK_HOOK_EVENT" },
  { host: "codebuddy", variable: "CODEBUDDY_PLUGIN_ROOT" },
  { host: "qoder", variable: "QODER_HOOK_SOURCE" },
  { host: "qoder", variable: "QODER_PLUGIN_ROOT" },
  { host: "qoder", variable: "QODER_PROJECT_DIR" },
  { host: "droid", variable: "DROID_PROJECT_DIR" },
  { host: "droid", variable: "FACTORY_PROJECT_DIR" },
  { host: "kimi-code", variable: "KIMI_PLUGIN_ROOT" },
  // Qwen Code sets Gemini's too.
  { host: "qwen-code", variable: "QWEN_PROJECT_DIR" },
  { host: "gemini-cli", variable: "GEMINI_PROJECT_DIR" },
  { host: "cursor", variable: "CURSOR_VERSION" },
  { host: "cursor", variable: "CURSOR_PLUGIN_ROOT" },

  { host: "claude-code", variable: "CLAUDE_CODE_SESSION_ID", test: isThisSession },
  { host: "vscode-copilot", variable: "CLAUDE_PLUGIN_ROOT", test: isVsCodePluginPath },

  { host: "codebuddy", variable: "CODEBUDDY_PROJECT_DIR" },
  { host: "codex", variable: "PLUGIN_DATA" },
  { host: "qoder", variable: "QODER_SESSION_ID" },
  { host: "github-copilot", variable: "COPILOT_CLI" },

  // The answer is Claude Code from here on; these only give it a signal.
  { host: "claude-code", variable: "CLAUDE_PLUGIN_ROOT" },
  { host: "claude-code", variable: "CLAUDECODE" },
];
