import type { Adapter } from "../adapter.ts";
import { recordOf, wholeNumber } from "../../read/values.ts";
import { ALL_EVENTS, BASIC_CONTEXT, claudeLike } from "./claude_code.ts";
import { groupHook, hookVariables, sessionVariable } from "../common.ts";
import { inFolder, type Setup } from "../setup.ts";

export const codebuddy: Adapter = {
  ...claudeLike,
  name: "CodeBuddy",
  signs: [
    sessionVariable("CODEBUDDY_SESSION_ID"),
    ...hookVariables("CODEBUDDY_PLUGIN_ROOT"),
    // CodeBuddy's shell commands get this variable too, so another agent may inherit it.
    { trust: "inherited", variable: "CODEBUDDY_PROJECT_DIR" },
  ],
  events: ALL_EVENTS,
  projectVariable: "CODEBUDDY_PROJECT_DIR",
  folders: [
    { variable: "CODEBUDDY_PLUGIN_DATA", isData: true },
    { variable: "CODEBUDDY_CONFIG_DIR" },
    { name: ".codebuddy" },
  ],
  read: ({ tool_response }, { exitStatus }) => ({
    exitStatus: wholeNumber(recordOf(tool_response).exitCode) ?? exitStatus,
  }),
  context: BASIC_CONTEXT,
  // Seen in 2.117: it takes new arguments only beside an approval.
  // Seen in 2.117: run headless, it ends whatever a stop hook answers.
  resume: undefined,
};

export const codebuddySetup = (): Setup => ({
  hook: groupHook,
  ...inFolder(".codebuddy", "settings.json", "codebuddy"),
  switches: { disableAllHooks: true },
  sample: (call) => [call, { CODEBUDDY_SESSION_ID: call.session_id }],
});
