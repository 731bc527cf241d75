import type { Adapter } from "../adapter.ts";
import { splitMcpName } from "../../read/usual_facts.ts";
import { firstText } from "../../read/values.ts";
import { denyDecision, plainHook } from "../common.ts";
import type { Setup } from "../setup.ts";

export const crush: Adapter = {
  name: "Crush",
  signs: [
    { trust: "payload", variable: "CRUSH_EVENT", test: (name, { event }) => name === event },
    {
      trust: "payload-hint",
      field: "event",
      test: (name, { cwd }) => name === "PreToolUse" && !!cwd,
    },
  ],
  folders: [{ variable: "XDG_CONFIG_HOME", name: "crush" }, { name: ".config/crush" }],
  events: { "before-tool": ["PreToolUse"] },
  read: ({ event }, { toolName }) => ({
    eventName: firstText(event),
    mcp: toolName?.startsWith("mcp_") ? splitMcpName(toolName.slice(4), "_") : null,
  }),
  tools: { shell: ["bash"], read: ["view"], edit: ["edit", "write", "multiedit"] },
  context: { "before-tool": (context) => ({ context }) },
  deny: denyDecision,
  rewrite: (updated_input) => ({ updated_input }),
};

export const crushSetup = (): Setup => ({
  hook: plainHook,
  project: ".crush.json",
  user: "crush.json",
  userFolders: [{ variable: "CRUSH_GLOBAL_CONFIG" }, ...crush.folders],
  program: "crush",
  signs: [".crush", "crush.json"],
  sample: ({ hook_event_name: event, ...call }) => [
    { ...call, tool_name: "bash", event },
    { CRUSH_EVENT: event },
  ],
});
