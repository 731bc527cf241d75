import type { Adapter } from "../adapter.ts";
import { ALL_EVENTS, BASIC_CONTEXT, claudeLike } from "./claude_code.ts";
import {
  groupHookInMs,
  hookVariables,
  nestedContext,
  nestedQuestion,
  sessionVariable,
} from "../common.ts";
import { geminiOutcome, geminiTrusts } from "../own_format/gemini_cli.ts";
import { inFolder, type Setup } from "../setup.ts";

// A fork of Gemini CLI whose hooks follow Claude Code.
export const qwenCode: Adapter = {
  ...claudeLike,
  name: "Qwen Code",
  signs: [sessionVariable("QWEN_CODE_SESSION_ID"), ...hookVariables("QWEN_PROJECT_DIR")],
  events: ALL_EVENTS,
  folders: [{ variable: "QWEN_HOME", isSuccessor: true }, { name: ".qwen" }],
  read: (payload) => ({
    // It also fires the prompt event after tool results, which then fill `prompt`.
    prompt: typeof payload.submitted_prompt === "string" ? payload.submitted_prompt : null,
    ...geminiOutcome(payload),
  }),
  tools: {
    shell: ["run_shell_command"],
    read: ["read_file"],
    edit: ["edit", "write_file", "notebook_edit"],
  },
  context: { ...BASIC_CONTEXT, "subagent-start": nestedContext },
  ask: nestedQuestion,
  needsEmptyObject: "after-logging",
};

export const qwenCodeSetup = (): Setup => ({
  hook: groupHookInMs,
  ...inFolder(".qwen", "settings.json", "qwen"),
  readsFromSubfolder: false,
  trusts: (project, survey) => geminiTrusts(project, survey, false),
  switches: { disableAllHooks: true },
  sample: (call) => [
    { ...call, tool_name: "run_shell_command" },
    { QWEN_CODE_SESSION_ID: call.session_id },
  ],
});
