import type { Adapter, Facts, Fields } from "../adapter.ts";
import type { Payload } from "../../types.ts";
import { splitMcpName } from "../../read/usual_facts.ts";
import { firstText, numberIn, outputText, recordOf } from "../../read/values.ts";
import { inFolder, type Setup } from "../setup.ts";

function context(contextModification: string): Fields {
  return { contextModification };
}

function deny(errorMessage: string): Fields {
  return { cancel: true, errorMessage };
}

function read(payload: Payload): Partial<Facts> {
  const call = recordOf(payload.preToolUse ?? payload.postToolUse);
  const toolName = firstText(call.toolName);
  // `parameters` has each value as text. Its command-line version also gives them as they were.
  const input = recordOf(payload.tool_call ?? payload.tool_result).input ?? call.parameters;
  const { server_name, tool_name } = recordOf(input);
  // One call can do several things, and Cline reports success even when one of them fails.
  const failure = [recordOf(payload.tool_result).output].flat().map(recordOf)
    .find(({ success }) => success === false);
  return {
    eventName: firstText(payload.hookName),
    sessionId: firstText(payload.taskId),
    cwd: firstText(payload.workspaceRoots),
    prompt: firstText(recordOf(payload.userPromptSubmit).prompt),
    toolName,
    toolInput: input,
    mcp: toolName === "use_mcp_tool"
      ? { server: firstText(server_name), tool: firstText(tool_name) }
      : toolName?.includes("__")
      ? splitMcpName(toolName, "__")
      : null,
    output: outputText(call.result),
    failed: failure ? true : typeof call.success === "boolean" ? !call.success : null,
    exitStatus: numberIn(failure?.error, /^Command exited with code (\d+)/),
  };
}

export const cline: Adapter = {
  name: "Cline",
  signs: [{
    trust: "payload",
    field: "hookName",
    test: (_, payload) => "taskId" in payload || "preToolUse" in payload,
  }],
  folders: [{ name: ".cline" }],
  events: {
    "session-start": ["TaskStart", "TaskResume"],
    prompt: ["UserPromptSubmit"],
    "before-tool": ["PreToolUse"],
    "after-tool": ["PostToolUse"],
  },
  // Its command-line version runs the same files, but has other names in the payload.
  otherNames: {
    agent_start: "session-start",
    agent_resume: "session-start",
    prompt_submit: "prompt",
    tool_call: "before-tool",
    tool_result: "after-tool",
  },
  read,
  tools: {
    shell: ["execute_command", "run_commands"],
    read: ["read_file", "read_files"],
    edit: ["write_to_file", "replace_in_file", "editor"],
  },
  // Seen in 3.0.76: context at the start or with a prompt does not reach the model, and a denial
  // ends the whole task.
  context: { "before-tool": context, "after-tool": context },
  deny,
  rewrite: (overrideInput) => ({ overrideInput }),
};

export const clineSetup = (): Setup => ({
  // Cline has no manifest. It runs the executable file that is named after the event, and obeys only JSON.
  hook({ command, windows, denial }): [sh: string, powershell: string] {
    const json = denial && JSON.stringify(deny(denial));
    // Its command runs both files on every system, so each one leaves the other's systems alone.
    const sh = '#!/bin/sh\n[ "$OS" = Windows_NT ] && exit 0\n';
    const powershell = `if ($env:OS -ne 'Windows_NT') { exit }\n${windows?.ps1 ?? command}\n`;
    return json
      ? [`${sh}(\n${command}\n) || echo '${json}'\n`, `${powershell}if (-not $?) { '${json}' }\n`]
      : [`${sh}${command}\n`, powershell];
  },
  manifest: (hooks) =>
    Object.fromEntries(
      hooks.flatMap(([event, scripts]) =>
        (scripts as string[]).map((text, index) => [index === 0 ? event : `${event}.ps1`, text])
      ),
    ),
  onWindows: { key: "ps1" },
  closesByItself: true,
  fixedLimitMs: 30_000,
  ...inFolder(".clinerules", "hooks/NAME", "cline"),
  user: "~/Documents/Cline/Hooks/NAME",
  isScript: true,
  remark: "`NAME` is the event. Each has a script for `sh`, and a `.ps1` for Windows.",
  sample: ({ hook_event_name, session_id, cwd, tool_input }) => [{
    hookName: hook_event_name,
    taskId: session_id,
    workspaceRoots: [cwd],
    preToolUse: { toolName: "execute_command", parameters: tool_input },
  }],
});
