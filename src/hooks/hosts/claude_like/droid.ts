import type { Adapter } from "../adapter.ts";
import { splitMcpName } from "../../read/usual_facts.ts";
import { numberIn } from "../../read/values.ts";
import { BASIC_CONTEXT, BASIC_EVENTS, claudeLike, LATER_EVENTS } from "./claude_code.ts";
import { groupHook, hookVariables, nestedInput } from "../common.ts";
import { inFolder, sampleWith, type Setup, TRUST_STEP } from "../setup.ts";
import { foldersFrom } from "../../../system/runtime/paths.ts";

export const droid: Adapter = {
  ...claudeLike,
  name: "Factory Droid",
  signs: hookVariables("DROID_PROJECT_DIR", "FACTORY_PROJECT_DIR"),
  folders: [
    { variable: "FACTORY_HOME_OVERRIDE", name: ".factory", isSuccessor: true },
    { name: ".factory" },
  ],
  events: { ...BASIC_EVENTS, ...LATER_EVENTS },
  // Seen in 0.215: it fires no event at all after a command that failed.
  failureEvent: undefined,
  read: (_, { toolName, mcp, output }) => ({
    mcp: toolName?.includes("___") ? splitMcpName(toolName, "___") : mcp,
    exitStatus: numberIn(output.slice(-100), /\[Process exited with code (\d+)\]\s*$/),
  }),
  tools: {
    shell: ["Execute"],
    read: ["Read"],
    edit: ["Create", "Edit", "MultiEdit", "ApplyPatch"],
  },
  context: BASIC_CONTEXT,
  rewrite: nestedInput,
  // In 0.215 its code for prompts reads only these keys, and not a decision.
  denyPrompt: (stopReason) => ({ continue: false, stopReason }),
  projectVariable: "FACTORY_PROJECT_DIR",
};

export const droidSetup = (): Setup => ({
  hook: groupHook,
  ...inFolder(".factory", "settings.json", "droid"),
  otherFiles: ["hooks.json"],
  place({ file: usual, keys }, { setting }) {
    const file = usual.replace(/settings\.json$/, "hooks.json");
    const event = keys.slice(1);
    return setting(file, ...event) ? { file, keys: event } : {};
  },
  remark: "An event that `hooks.json` has goes there, since that replaces it in `settings.json`.",
  // Seen in 0.215: with a terminal, it skips all hooks in a folder that is not trusted.
  trustStep: TRUST_STEP,
  trusts: (project, { setting, userFolder }) =>
    foldersFrom(project).some((folder) =>
      setting(`${userFolder}/settings.json`, "trustedFolders", folder)
    ),
  switches: { hooksDisabled: true },
  sample: sampleWith("Execute"),
});
