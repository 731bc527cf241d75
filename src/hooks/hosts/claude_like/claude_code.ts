import type { Adapter } from "../adapter.ts";
import {
  blockDecision,
  groupHook,
  nestedContext,
  nestedDenial,
  nestedInput,
  nestedQuestion,
  sessionVariable,
} from "../common.ts";
import { inFolder, type Setup } from "../setup.ts";

/** It fires the prompt event for these too, though nobody typed anything. */
const UNTYPED_SOURCES = ["schedule_wakeup", "loop_wakeup", "system", "poll_event"];

/** The events of nearly every host that follows Claude Code. */
export const BASIC_EVENTS = {
  "session-start": ["SessionStart"],
  prompt: ["UserPromptSubmit"],
  "before-tool": ["PreToolUse"],
  "after-tool": ["PostToolUse"],
  stop: ["Stop"],
  "session-end": ["SessionEnd"],
} as const;

/** Two more events, which only some of the hosts that follow Claude Code have. */
export const LATER_EVENTS = {
  "subagent-stop": ["SubagentStop"],
  "before-compact": ["PreCompact"],
} as const;

/** What the hosts that follow Claude Code start from. It cannot ask or rewrite, since a host that ignores either runs the call. */
export const claudeLike: Adapter = {
  name: "Claude Code",
  signs: [
    { ...sessionVariable("CLAUDE_CODE_SESSION_ID"), trust: "copied-session" },
    // It is the answer when nothing else is, so these two only give that answer a signal.
    { trust: "copied", variable: "CLAUDE_PLUGIN_ROOT" },
    { trust: "copied", variable: "CLAUDECODE" },
  ],
  folders: [
    { variable: "CLAUDE_PLUGIN_DATA", isData: true },
    { variable: "CLAUDE_CONFIG_DIR" },
    { name: ".claude" },
  ],
  events: { ...BASIC_EVENTS, "subagent-start": ["SubagentStart"] },
  failureEvent: "PostToolUseFailure",
  read({ source }, { prompt }) {
    const isNotice = UNTYPED_SOURCES.includes(source as string) ||
      prompt?.startsWith("<task-notification>");
    return { prompt: isNotice ? null : prompt };
  },
  tools: {
    shell: ["Bash", "PowerShell"],
    read: ["Read"],
    edit: ["Edit", "Write", "MultiEdit", "NotebookEdit"],
  },
  context: {
    "session-start": nestedContext,
    prompt: nestedContext,
    "subagent-start": nestedContext,
    "before-tool": nestedContext,
    "after-tool": nestedContext,
  },
  deny: nestedDenial,
  denyPrompt: blockDecision,
  resume: blockDecision,
  message: (systemMessage) => ({ systemMessage }),
};

/** The events of a host that has all of Claude Code's. */
export const ALL_EVENTS: Adapter["events"] = { ...claudeLike.events, ...LATER_EVENTS };

export const claudeCode: Adapter = {
  ...claudeLike,
  events: ALL_EVENTS,
  ask: nestedQuestion,
  rewrite: nestedInput,
  projectVariable: "CLAUDE_PROJECT_DIR",
};

/** Context at the start, with a prompt and after a tool, which most of its followers take. */
export const BASIC_CONTEXT: Adapter["context"] = {
  "session-start": nestedContext,
  prompt: nestedContext,
  "after-tool": nestedContext,
};

export const claudeCodeSetup = (): Setup => ({
  // Cursor reads this file too, and puts a line into a script that only a single command fits.
  hook: (settings) => groupHook(settings, settings.denial ? { onFailure: "block" } : {}),
  closesByItself: true,
  isReadByOthers: true,
  // Claude Code uses Git Bash instead where Git Bash is installed.
  onWindows: "powershell",
  ...inFolder(".claude", "settings.json", "claude"),
  signs: [".claude", "CLAUDE.md"],
  readsFromSubfolder: false,
  switches: { disableAllHooks: true, allowManagedHooksOnly: true },
  switchFiles: (usual) => [
    ...[
      "/etc/claude-code",
      "/Library/Application Support/ClaudeCode",
      "C:/Program Files/ClaudeCode",
    ]
      .map((folder) => `${folder}/managed-settings.json`),
    ...usual,
  ],
  isStrictJson: true,
  sample: (call) => [call, { CLAUDE_CODE_SESSION_ID: call.session_id }],
});
