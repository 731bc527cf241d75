import type { Adapter } from "../adapter.ts";
import { firstText, recordOf } from "../values.ts";
import { denyDecision, groupHook } from "./common.ts";

// Reported for 1.0.3 to 1.2.7: it takes `{}` for a denial, and an empty answer for no opinion.
export const antigravity: Adapter = {
  name: "Antigravity",
  signs: [{
    trust: "payload",
    field: "conversationId",
    test: (_, payload) => "toolCall" in payload || "workspacePaths" in payload,
  }],
  folders: [{ name: ".gemini/antigravity" }],
  events: { "before-tool": ["PreToolUse"] },
  read({ toolCall, conversationId, workspacePaths }) {
    const { name, args } = recordOf(toolCall);
    return {
      // Its payload does not name the event.
      eventName: toolCall ? "PreToolUse" : null,
      sessionId: firstText(conversationId),
      cwd: firstText(workspacePaths, recordOf(args).Cwd),
      toolName: firstText(name),
      toolInput: args,
    };
  },
  tools: { shell: ["run_command"], read: ["view_file"], edit: ["write_to_file"] },
  context: {},
  deny: denyDecision,
  hook: (settings) => ({ matcher: "*", ...groupHook(settings) }),
};
