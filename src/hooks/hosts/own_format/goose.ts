import type { Adapter } from "../adapter.ts";
import { splitMcpName } from "../../read/usual_facts.ts";
import { firstText } from "../../read/values.ts";
import { BASIC_EVENTS } from "../claude_like/claude_code.ts";
import { blockDecision, groupHook } from "../common.ts";
import type { Setup } from "../setup.ts";

const EVENT_NAMES: readonly string[] = Object.values(BASIC_EVENTS).flat();

export const goose: Adapter = {
  name: "Goose",
  signs: [
    { trust: "payload-hint", field: "event", test: (_, payload) => "matcher_context" in payload },
    {
      trust: "payload-hint",
      field: "event",
      // Crush has the same field, but calls the folder `cwd`.
      test: (name, { cwd }) => !cwd && [...EVENT_NAMES, "PostToolUseFailure"].includes(name),
    },
  ],
  folders: [{ name: ".config/goose" }],
  events: BASIC_EVENTS,
  failureEvent: "PostToolUseFailure",
  read: ({ event, working_dir, message }, { toolName }) => ({
    eventName: firstText(event),
    cwd: firstText(working_dir),
    prompt: firstText(message),
    // Its own tools have no prefix, though older versions gave them that of their extension.
    mcp: toolName?.includes("__") && !toolName.startsWith("developer__")
      ? splitMcpName(toolName, "__")
      : null,
  }),
  tools: {
    shell: ["shell"],
    read: ["read_image"],
    edit: ["write", "edit"],
    keys: { read_image: ["source"] },
  },
  context: {},
  deny: blockDecision,
  resume: blockDecision,
  omitsResumed: true,
};

export const gooseSetup = (): Setup => ({
  hook: (settings) => groupHook(settings, settings.denial ? { on_failure: "block" } : {}),
  // It starts `sh -c` on every system.
  closesByItself: true,
  project: ".agents/plugins/NAME/hooks/hooks.json",
  user: "~/.agents/plugins/NAME/hooks/hooks.json",
  signs: [".goosehints"],
  sample: ({ hook_event_name: event, cwd, ...call }) => [
    { ...call, tool_name: "shell", event, working_dir: cwd, matcher_context: "shell" },
  ],
});
