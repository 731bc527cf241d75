import type { Adapter, Facts } from "../adapter.ts";
import type { Payload } from "../../types.ts";
import { firstText, recordOf, wholeNumber } from "../../read/values.ts";
import { BASIC_EVENTS } from "../claude_like/claude_code.ts";
import { denyDecision, flatContext, groupHook } from "../common.ts";
import { inFolder, type Setup } from "../setup.ts";

const EVENT_NAMES: readonly string[] = Object.values(BASIC_EVENTS).flat();

function read(payload: Payload, { toolInput, output }: Facts): Partial<Facts> {
  const { is_error, exit_code, content } = recordOf(payload.tool_response);
  const isMcp = recordOf(toolInput).kind === "MCPToolAction";
  return {
    eventName: firstText(payload.event_type),
    cwd: firstText(payload.working_dir),
    prompt: firstText(payload.message),
    mcp: isMcp ? { server: null, tool: firstText(payload.tool_name) } : null,
    output: Array.isArray(content)
      ? content.flatMap((part) => firstText(part?.text) ?? []).join("\n")
      : output,
    failed: typeof is_error === "boolean" ? is_error : null,
    // OpenHands gives -1 for a command that is still running.
    exitStatus: exit_code === -1 ? null : wholeNumber(exit_code),
  };
}

export const openhands: Adapter = {
  name: "OpenHands",
  signs: [{
    trust: "payload-hint",
    field: "event_type",
    test: (name) => EVENT_NAMES.includes(name),
  }],
  folders: [{ name: ".openhands" }],
  events: BASIC_EVENTS,
  read,
  tools: { shell: ["terminal"], edit: ["file_editor"] },
  context: { prompt: flatContext },
  deny: denyDecision,
  denyPrompt: denyDecision,
  resume: (reason) => ({ ...denyDecision(reason), ...flatContext(reason) }),
  omitsResumed: true,
};

function hasHooks(settings: unknown): boolean {
  return JSON.stringify(settings ?? {}).includes('"command"');
}

export const openhandsSetup = (): Setup => ({
  hook: groupHook,
  ...inFolder(".openhands", "hooks.json", "openhands"),
  // Seen in 1.16: `hooks` hides the events beside it, and an event in both spellings is an error.
  place({ file, keys: [, event = ""] }, { setting, withoutOurs, project, userFolder }) {
    const settings = withoutOurs(file);
    const usersFile = `${userFolder}/hooks.json`;
    if (project && !setting(file) && hasHooks(setting(usersFile))) {
      throw new Error(
        `it would hide your own hooks in ${usersFile}. Copy that file here first, or use --user`,
      );
    }
    const isWrapped = Object.keys(settings).length === 0 || "hooks" in settings;
    const inSnakeCase = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    const name = recordOf(isWrapped ? settings.hooks : settings)[inSnakeCase] ? inSnakeCase : event;
    return { keys: isWrapped ? ["hooks", name] : [name] };
  },
  remark: "A project's file hides the user's, so we make none while that has hooks.",
  readsFromSubfolder: false,
  obstacles({ project, here, setting, withoutOurs, userFolder }) {
    const projects = `${here}/.openhands/hooks.json`;
    const users = `${userFolder}/hooks.json`;
    const isHiding = project
      ? !hasHooks(withoutOurs(projects)) && hasHooks(withoutOurs(users))
      : here && setting(projects);
    const fix = `copy the hooks of ${users} into ${projects}`;
    return isHiding ? [{ problem: "the project's file hides your own hooks", fix }] : [];
  },
  isStrictJson: true,
  sample: ({ hook_event_name: event_type, cwd, ...call }) => [
    { ...call, tool_name: "terminal", event_type, working_dir: cwd },
  ],
});
