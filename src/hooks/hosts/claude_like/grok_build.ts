import type { Adapter, Facts } from "../adapter.ts";
import type { Payload } from "../../types.ts";
import { firstText, outputText, recordOf, wholeNumber } from "../../read/values.ts";
import { claudeLike } from "./claude_code.ts";
import {
  denyDecision,
  groupHook,
  nestedContext,
  nestedInput,
  ownFormatVariables,
} from "../common.ts";
import { inFolder, type Setup } from "../setup.ts";

function read(payload: Payload, { prompt, toolName, mcp, output }: Facts): Partial<Facts> {
  const result = payload.tool_response ?? payload.toolResult;
  const [server, ...tool] = toolName?.split("__") ?? [];
  return {
    cwd: firstText(payload.cwd, payload.workspaceRoot),
    prompt: prompt && prompt.replace(/^<user_query>\n?([^]*?)\n?<\/user_query>\s*$/, "$1"),
    // It fires Stop once more as it shuts down.
    endsTurn: !payload.reason || payload.reason === "end_turn",
    mcp: mcp ?? (server && tool.length > 0 ? { server, tool: tool.join("__") } : null),
    output: result ? outputText(result, "output_for_prompt", "output") : output,
    exitStatus: wholeNumber(recordOf(result).exit_code),
  };
}

export const grokBuild: Adapter = {
  ...claudeLike,
  name: "Grok Build",
  signs: [
    { trust: "payload", field: "workspaceRoot", test: (_, payload) => !!payload.hookEventName },
    ...ownFormatVariables("GROK_HOOK_EVENT"),
  ],
  folders: [
    { variable: "GROK_PLUGIN_DATA", isData: true },
    { variable: "GROK_HOME" },
    { name: ".grok" },
  ],
  read,
  tools: {
    shell: ["run_terminal_command"],
    read: ["read_file"],
    edit: ["search_replace", "write"],
  },
  context: { "before-tool": nestedContext, "after-tool": nestedContext },
  deny: denyDecision,
  message: undefined,
  rewrite: nestedInput,
};

export const grokBuildSetup = (): Setup => ({
  // It refuses a line that names an unset variable, so no line of ours may name one, even for PowerShell.
  hook: groupHook,
  onWindows: "powershell",
  ...inFolder(".grok", "hooks/NAME.json", "grok"),
  alsoReads: ["claude-code", "cursor"],
  trustStep: "start it in this folder, and run /hooks-trust",
  sample: (call) => [{
    ...call,
    tool_name: "run_terminal_command",
    hookEventName: call.hook_event_name,
    workspaceRoot: call.cwd,
  }],
});
