import type { Adapter } from "../adapter.ts";
import { ALL_EVENTS, claudeLike } from "./claude_code.ts";

// It fails a hook whose answer asks, or has a key that it does not know, and then runs the call. It
// takes new arguments only beside an approval.
export const codex: Adapter = {
  ...claudeLike,
  name: "OpenAI Codex",
  signs: [
    { trust: "payload-hint", field: "turn_id", test: (_, payload) => !!payload.model },
    {
      trust: "payload-hint",
      field: "transcript_path",
      test: (path) => /(^|[\\/])rollout-[^\\/]*$/.test(path),
    },
    { trust: "inherited", variable: "PLUGIN_DATA" },
  ],
  events: ALL_EVENTS,
  folders: [
    { variable: "PLUGIN_DATA", isData: true },
    { variable: "CODEX_HOME" },
    { name: ".codex" },
  ],
  // Seen in 0.177: a command that failed gets the usual event, with no exit status.
  failureEvent: undefined,
  tools: {
    shell: ["Bash", "write_stdin"],
    read: ["view_image"],
    edit: ["apply_patch"],
    keys: { write_stdin: ["chars"] },
  },
  onWindows: { key: "commandWindows" },
};
