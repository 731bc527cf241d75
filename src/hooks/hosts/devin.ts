import type { Adapter } from "../adapter.ts";
import { BASIC_EVENTS, claudeLike } from "./claude_code.ts";
import { hookVariables, nestedContext } from "./common.ts";

export const devin: Adapter = {
  ...claudeLike,
  name: "Devin",
  signs: hookVariables("DEVIN_PROJECT_DIR"),
  // It loads Claude Code's plugins, and may tell them of a folder under Claude Code's name for it.
  folders: [{ variable: "CLAUDE_PLUGIN_DATA", isData: true }, { name: ".config/devin" }],
  events: BASIC_EVENTS,
  failureEvent: undefined,
  tools: { shell: ["exec"], read: ["read"], edit: ["write", "edit"] },
  context: { "session-start": nestedContext, prompt: nestedContext },
  denyPrompt: undefined,
  resume: undefined,
  message: undefined,
};
