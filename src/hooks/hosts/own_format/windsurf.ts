import type { Adapter, Facts } from "../adapter.ts";
import type { Payload } from "../../types.ts";
import { firstText, outputText, recordOf } from "../../read/values.ts";
import { inFolder, type Setup } from "../setup.ts";
import { builtin } from "../../../system/runtime/builtins.ts";

/**
 * Windsurf names no tool, but has a pair of events for each kind of tool. So the events' endings serve as
 * the tools' names.
 */
const ACTIONS = ["run_command", "read_code", "write_code", "mcp_tool_use"];

function read(payload: Payload): Partial<Facts> {
  const eventName = firstText(payload.agent_action_name);
  const info = recordOf(payload.tool_info);
  const action = eventName?.replace(/^(pre|post)_/, "") ?? null;
  const tool = firstText(info.mcp_tool_name);
  return {
    eventName,
    sessionId: firstText(payload.trajectory_id),
    cwd: firstText(info.cwd),
    prompt: firstText(info.user_prompt),
    output: outputText(info.mcp_result),
    ...action === "mcp_tool_use"
      ? {
        toolName: tool ?? action,
        toolInput: info.mcp_tool_arguments,
        mcp: { server: firstText(info.mcp_server_name), tool },
      }
      : { toolName: action, toolInput: info },
  };
}

export const windsurf: Adapter = {
  name: "Windsurf",
  signs: [{ trust: "payload", field: "agent_action_name" }],
  folders: [{ name: ".codeium/windsurf" }],
  events: {
    prompt: ["pre_user_prompt"],
    "before-tool": ACTIONS.map((action) => `pre_${action}`),
    "after-tool": ACTIONS.map((action) => `post_${action}`),
    stop: ["post_cascade_response"],
  },
  read,
  tools: { shell: ["run_command"], read: ["read_code"], edit: ["write_code"] },
  context: {},
  deny: "status",
  denyPrompt: "status",
};

export const windsurfSetup = (): Setup => ({
  onWindows: { key: "powershell" },
  hook: ({ command, windows }) => ({ command, ...windows }),
  ...inFolder(".windsurf", "hooks.json", "windsurf"),
  otherFiles: ["../.devin/hooks.json"],
  place(_, { project, setting }) {
    const file = project && builtin("path").join(project, ".devin/hooks.json");
    return file && setting(file) ? { file } : {};
  },
  remark: "Where `.devin/hooks.json` exists it reads only that, so the hooks go there.",
  warning:
    "Users report that Devin Desktop 3.9.19 no longer runs these hooks, and needs the host `devin`.",
  sample: ({ hook_event_name, cwd, tool_input }) => [
    { agent_action_name: hook_event_name, tool_info: { command_line: tool_input.command, cwd } },
  ],
});
