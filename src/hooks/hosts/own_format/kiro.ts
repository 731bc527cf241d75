import type { Adapter } from "../adapter.ts";
import { firstText } from "../../read/values.ts";
import type { Payload } from "../../types.ts";
import { amazonQ, amazonQSetup, isAmazonEvent } from "./amazon_q.ts";
import { sessionVariable } from "../common.ts";
import { inFolder, type Setup } from "../setup.ts";

/** Version 3 sends Claude Code's payload without a transcript, but still blocks only on status 2. */
function isVersion3({ hook_event_name, transcript_path, timestamp }: Payload): boolean {
  return !transcript_path && !timestamp && /^[A-Z]/.test(firstText(hook_event_name) ?? "");
}

function isItsEvent(payload: Payload): boolean {
  return isVersion3(payload) || isAmazonEvent(firstText(payload.hook_event_name) ?? "", payload);
}

// Amazon Q's successor. Only its variable and the session id in its payload tell the two apart.
export const kiro: Adapter = {
  ...amazonQ,
  name: "Kiro",
  signs: [
    sessionVariable("KIRO_SESSION_ID"),
    {
      trust: "inherited",
      variable: "KIRO_SESSION_ID",
      test: (_, payload) => isItsEvent(payload),
    },
    {
      trust: "inherited",
      field: "hook_event_name",
      test: (name, payload) => !!payload.session_id && isAmazonEvent(name, payload),
    },
    {
      trust: "common-field",
      field: "session_id",
      test: (id, payload) => /^sess_[\da-f]{8}-/.test(id) && isVersion3(payload),
    },
    {
      trust: "common-field",
      field: "tool_name",
      test: (name, payload) => /^(execute_(bash|pwsh)|fs_\w+)$/.test(name) && isVersion3(payload),
    },
  ],
  otherNames: { SessionStart: "session-start" },
  folders: [{ name: ".kiro" }],
};

export const kiroSetup = (): Setup => ({
  // The manifest is for an agent's own file, which is all that version 2 of its command reads.
  hook: amazonQSetup().hook,
  ...inFolder(".kiro", "hooks/NAME.json", "kiro-cli"),
  pastedInto: "agents/NAME.json",
  version: "v1",
  place({ keys: [, event = ""], item }, { plugin }) {
    const { command, timeout_ms } = item as { command: string; timeout_ms?: number };
    const trigger = event === "agentSpawn"
      ? "SessionStart"
      : event.replace(/^./, (it) => it.toUpperCase());
    const timeout = timeout_ms && Math.ceil(timeout_ms / 1000);
    return {
      keys: ["hooks"],
      item: {
        name: `${plugin}-${trigger}`,
        trigger,
        timeout,
        action: { type: "command", command },
      },
    };
  },
  remark:
    "Version 2 of its command reads only an agent's own file, for which `hookManifest` gives the hooks.",
  sample: (call) => [{ ...call, tool_name: "execute_bash" }, { KIRO_SESSION_ID: call.session_id }],
});
