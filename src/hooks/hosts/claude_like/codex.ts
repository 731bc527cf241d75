import type { Adapter } from "../adapter.ts";
import { groupHook } from "../common.ts";
import { ALL_EVENTS, claudeLike } from "./claude_code.ts";
import {
  inFolder,
  type Obstacle,
  type RegisteredHook,
  sampleWith,
  type Setup,
  type Survey,
  TRUST_STEP,
} from "../setup.ts";
import { builtin } from "../../../system/runtime/builtins.ts";
import { mainCheckoutOf } from "../../../system/runtime/project.ts";
import { recordOf } from "../../read/values.ts";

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
};

function notApproved(problem = "nobody has approved the hook"): Obstacle {
  return {
    problem,
    fix: 'start codex in this folder, and trust the hook when it says "Hooks need review"',
  };
}

/** Seen in 0.177: it keeps each approval in config.toml, as a hash of the hook under its position. */
function unapproved(
  { setting, userFolder, project }: Survey,
  { file, keys, item, hook, position }: RegisteredHook,
): Obstacle[] {
  const event_name = `${keys.at(-1)}`.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const { statusMessage, timeout = event_name === "session_end" ? 1 : 600 } = hook;
  const hashes = [hook.command, hook.commandWindows].map((command) => {
    // The keys are in the order of the alphabet.
    const hooks = [{ async: false, command, statusMessage, timeout, type: "command" }];
    const json = JSON.stringify({ event_name, hooks, matcher: recordOf(item).matcher });
    return `sha256:${builtin("crypto").createHash("sha256").update(json).digest("hex")}`;
  });
  // In a worktree it reads the main checkout's hooks.
  const source = project ? mainCheckoutOf(project) + file.slice(project.length) : file;
  const key = [source, event_name, ...position].join(":");
  const { enabled, trusted_hash } = setting(`${userFolder}/config.toml`, "hooks", "state", key) ??
    {};
  if (enabled === false) {
    return [{
      problem: "this hook is switched off",
      fix: "start codex, and switch it on under /hooks",
    }];
  }
  if (hashes.includes(trusted_hash)) return [];
  return [notApproved(trusted_hash && "its approval is for another version of the hook")];
}

export const codexSetup = (): Setup => ({
  hook: groupHook,
  onWindows: { key: "commandWindows" },
  ...inFolder(".codex", "hooks.json", "codex"),
  readsFromSubfolder: true,
  trustStep: TRUST_STEP,
  trusts(project, { setting, userFolder }) {
    const projects = setting(`${userFolder}/config.toml`, "projects");
    const level = [project, mainCheckoutOf(project)].map((it) => projects?.[it]?.trust_level);
    return level.find(Boolean) === "trusted";
  },
  switches: { "features.hooks": false, "features.codex_hooks": false },
  switchFiles: (_, { here, userFolder }) =>
    [...here ? [`${here}/.codex`] : [], userFolder].map((folder) => `${folder}/config.toml`),
  isStrictJson: true,
  obstacles: (survey, hooks) =>
    hooks.length > 0 ? hooks.flatMap((hook) => unapproved(survey, hook)) : [notApproved()],
  sample: sampleWith("Bash", { turn_id: "1", model: "doctor" }),
});
