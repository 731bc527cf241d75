import type { Adapter } from "../adapter.ts";
import { firstText, recordOf } from "../../read/values.ts";
import { BASIC_EVENTS, claudeLike } from "./claude_code.ts";
import {
  blockDecision,
  groupHook,
  hookVariables,
  nestedContext,
  nestedDenial,
  nestedInput,
} from "../common.ts";
import { inFolder, sampleWith, type Setup } from "../setup.ts";

export const devin: Adapter = {
  ...claudeLike,
  name: "Devin",
  signs: hookVariables("DEVIN_PROJECT_DIR"),
  // It loads Claude Code's plugins, and may tell them of a folder under Claude Code's name for it.
  folders: [{ variable: "CLAUDE_PLUGIN_DATA", isData: true }, { name: ".config/devin" }],
  events: BASIC_EVENTS,
  failureEvent: undefined,
  read({ tool_response }, { output }) {
    const { success, error, ...rest } = recordOf(tool_response);
    return {
      output: firstText(error)
        ? [firstText(rest.output), error].filter(Boolean).join("\n")
        : output,
      failed: typeof success === "boolean" ? !success : null,
    };
  },
  cwdVariable: "DEVIN_PROJECT_DIR",
  tools: {
    shell: ["exec", "write_to_process"],
    read: ["read"],
    edit: ["write", "edit"],
    keys: { write_to_process: ["text_input", "bytes_input"] },
  },
  context: { "session-start": nestedContext, prompt: nestedContext },
  rewrite: nestedInput,
  denyPrompt: undefined,
  message: undefined,
  projectVariable: "DEVIN_PROJECT_DIR",
  // It documents only the first form. Claude Code may have inherited its variable, and takes the second.
  deny: (reason, occasion) => ({ ...blockDecision(reason), ...nestedDenial(reason, occasion) }),
};

export const devinSetup = (): Setup => ({
  hook: groupHook,
  ...inFolder(".devin", "config.json", "devin"),
  // Only Windows has APPDATA.
  userFolders: [{ variable: "APPDATA", name: "devin" }, {
    variable: "XDG_CONFIG_HOME",
    name: "devin",
  }, { name: ".config/devin" }],
  alsoReads: ["claude-code"],
  sample: sampleWith("exec"),
});
