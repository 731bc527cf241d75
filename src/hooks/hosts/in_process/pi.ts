import type { Adapter } from "../adapter.ts";
import { bridged, bridgedSetup } from "./bridge.ts";
import { inFolder, type Setup, TRUST_STEP } from "../setup.ts";
import { foldersFrom } from "../../../system/runtime/paths.ts";

// New arguments count only if the old object is changed. With nobody there, confirm() gives false.
const CODE = `
export default (pi) => {
  let [pending, hasStarted, isResumed] = [[], false, false];
  const hidden = (content) => ({ customType: "hook", content, display: false });
  async function answer(event, { cwd, sessionManager, ui }, fields) {
    const given = await answerTo(event, { cwd, session_id: sessionManager.getSessionId(), ...fields });
    if (given.message) ui.notify(given.message, "warning");
    return given;
  }
  pi.on("tool_call", async ({ toolName, input }, context) => {
    const given = await answer("PreToolUse", context, { tool_name: toolName, tool_input: input });
    if (given.deny) return { block: true, reason: given.deny };
    if (given.ask && !await context.ui.confirm("Run this call?", given.ask)) {
      return { block: true, reason: "The user has not approved this call: " + given.ask };
    }
    Object.assign(input, given.input);
  });
  pi.on("tool_result", async ({ toolName, input, content, isError }, context) => {
    const output = content.map(({ text }) => text).join("\\n");
    const { additionalContext: text } = await answer("PostToolUse", context, {
      tool_name: toolName,
      tool_input: input,
      tool_response: output,
      failed: isError,
      exit_status: isError ? Number(/exited with code (\\d+)\\s*$/.exec(output)?.[1]) : 0,
    });
    if (text) return { content: [...content, { type: "text", text }] };
  });
  pi.on("input", async ({ text: prompt, source }, context) => {
    if (source === "extension") return;
    const { deny, additionalContext } = await answer("UserPromptSubmit", context, { prompt });
    isResumed = false;
    if (!deny) return void pending.push(additionalContext);
    context.ui.notify(deny, "error");
    return { action: "handled" };
  });
  pi.on("session_start", () => void (hasStarted = false));
  pi.on("before_agent_start", async (_, context) => {
    if (!hasStarted) pending.unshift((await answer("SessionStart", context)).additionalContext);
    const text = pending.filter(Boolean).join("\\n\\n");
    [pending, hasStarted] = [[], true];
    if (text) return { message: hidden(text) };
  });
  pi.on("agent_before_settle", async ({ entries, outcome }, context) => {
    if (outcome !== "completed") return;
    const { resume } = await answer("Stop", context, { stop_hook_active: isResumed });
    if (!resume) return;
    isResumed = true;
    return { entries: [...entries, { type: "custom_message", ...hidden(resume) }], continue: true };
  });
};
`;

export const pi: Adapter = {
  ...bridged("pi"),
  name: "Pi",
  folders: [{ variable: "PI_CODING_AGENT_DIR" }, { name: ".pi/agent" }],
  tools: { shell: ["bash", "powershell"], read: ["read"], edit: ["write", "edit"] },
  ask: (ask) => ({ ask }),
};

export const piSetup = (): Setup => ({
  ...bridgedSetup("pi", CODE),
  ...inFolder(".pi", "extensions/NAME.js", "pi"),
  readsFromSubfolder: false,
  trustStep: TRUST_STEP,
  trusts: (project, { setting, userFolder }) =>
    foldersFrom(project).map((folder) => setting(`${userFolder}/trust.json`, folder))
      .find((decision) => typeof decision === "boolean") ??
      setting(`${userFolder}/settings.json`, "defaultProjectTrust") === "always",
});
