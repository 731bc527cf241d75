import type { Adapter, Facts } from "../adapter.ts";
import type { Payload } from "../../types.ts";
import { firstText, outputText } from "../../read/values.ts";
import { BASIC_EVENTS, claudeLike } from "./claude_code.ts";
import { groupHookInMs, nestedBlock, nestedContext, nestedInput } from "../common.ts";
import { inFolder, sampleWith, type Setup } from "../setup.ts";

const TOOLS = {
  shell: ["launch-process", "write-process"],
  edit: ["str-replace-editor", "save-file", "remove-files"],
};

function read(payload: Payload): Partial<Facts> {
  const { tool_output, tool_error, agent_stop_cause } = payload;
  return {
    cwd: firstText(payload.cwd, payload.workspace_roots),
    prompt: firstText(payload.user_prompt),
    endsTurn: !agent_stop_cause || agent_stop_cause === "end_turn",
    // The name joins the tool's and the server's with an underscore, which either may hold.
    mcp: payload.is_mcp_tool ? { server: null, tool: null } : null,
    output: outputText(tool_error || tool_output),
    failed: tool_error ? true : tool_output === undefined ? null : false,
  };
}

export const augment: Adapter = {
  ...claudeLike,
  name: "Augment",
  signs: [
    {
      trust: "payload-hint",
      field: "hook_event_name",
      test: (_, payload) => "is_mcp_tool" in payload,
    },
    { trust: "hook-variable", variable: "AUGMENT_HOOK_EVENT" },
    { trust: "inherited", variable: "AUGMENT_PROJECT_DIR" },
    {
      trust: "common-field",
      field: "tool_name",
      test: (name) => Object.values(TOOLS).flat().includes(name),
    },
  ],
  folders: [{ name: ".augment" }],
  events: { ...BASIC_EVENTS, prompt: ["PromptSubmit"] },
  failureEvent: undefined,
  read,
  tools: { ...TOOLS, keys: { "write-process": ["input_text"] } },
  context: { "session-start": nestedContext, "after-tool": nestedContext },
  rewrite: nestedInput,
  denyPrompt: undefined,
  resume: nestedBlock,
  projectVariable: "AUGMENT_PROJECT_DIR",
  omitsResumed: true,
};

export const augmentSetup = (): Setup => ({
  hook: groupHookInMs,
  // On Windows it escapes double quotes in a way that cmd does not know, so a line is better without them.
  pathToTop: { project: "" },
  ...inFolder(".augment", "settings.json", "auggie"),
  sample: sampleWith("launch-process", { is_mcp_tool: false }),
});
