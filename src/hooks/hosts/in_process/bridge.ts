// Some hosts run no hook commands, and load plugins into their own process. For those we write a file
// that runs the command and obeys it. So the payload and the answer are both in a form of our own.
//
// `hookManifest` copies the text of `answererFor` and of each host's `connect` function into that file.
// So those functions must use nothing but their parameters and the runtime's globals.

import type { HostId } from "../../types.ts";
import type { Adapter, Fields } from "../adapter.ts";
import { flatContext } from "../common.ts";
import type { HookSettings, Setup } from "../setup.ts";

const DEFAULT_LIMIT_MS = 30_000;

/** What a host's plugin runs, and when. */
export interface Bridge {
  host: HostId;
  /** The plugin's id, which no other plugin of the host may have. */
  id: string;
  /** A shell line, or a program and its arguments. */
  command: string | readonly string[];
  /** The time limit of each event that has a hook, in milliseconds. */
  limits: Record<string, number>;
  /** A tool call is denied if the command fails. */
  isGuard: boolean;
}

/** A hook's answer, as the adapter below shapes it. */
export interface Answer {
  deny?: string;
  ask?: string;
  /** New arguments for the call. */
  input?: Fields;
  additionalContext?: string;
  resume?: string;
  message?: string;
}

/** Runs the hook for an event, if there is one. It never rejects. */
export type AnswerTo = (event: string, fields: Fields & { cwd: string }) => Promise<Answer>;

/** The function with which a host's plugin asks the hook. */
export function answererFor(
  { host, command, limits, isGuard }: Bridge,
  spawn: typeof import("node:child_process").spawn,
): AnswerTo {
  function run(payload: Fields, cwd: string, limitMs: number): Promise<string> {
    return new Promise((resolve, reject) => {
      const [program = "", ...args] = [command].flat();
      const shell = typeof command === "string";
      const child = spawn(program, args, { shell, cwd, windowsHide: true });
      let stdout = "";
      let stderr = "";
      const timer = setTimeout(() => {
        child.kill();
        reject(new Error("it gave no answer in time"));
      }, limitMs);
      child.stdout.setEncoding("utf8").on("data", (text) => stdout += text);
      child.stderr.setEncoding("utf8").on("data", (text) => stderr += text);
      child.on("error", reject).on("close", (status) => {
        clearTimeout(timer);
        if (status === 0) resolve(stdout);
        else reject(new Error(`status ${status}: ${stderr.slice(0, 1000)}`));
      });
      child.stdin.on("error", () => {}).end(JSON.stringify(payload));
    });
  }
  return async (event, fields) => {
    const limitMs = limits[event];
    if (!limitMs) return {};
    try {
      const payload = { plugin_host: host, hook_event_name: event, ...fields };
      return { ...JSON.parse(await run(payload, fields.cwd, limitMs)) };
    } catch (error) {
      const message = `A hook failed, with ${(error as Error).message}`;
      return isGuard && event === "PreToolUse"
        ? { deny: `${message}\nAsk the user to repair or remove it.` }
        : { message };
    }
  };
}

/** What these hosts' adapters share. */
export function bridged(id: HostId): Omit<Adapter, "name" | "folders" | "tools"> {
  return {
    signs: [{ trust: "payload", field: "plugin_host", test: (name) => name === id }],
    events: {
      "session-start": ["SessionStart"],
      prompt: ["UserPromptSubmit"],
      "before-tool": ["PreToolUse"],
      "after-tool": ["PostToolUse"],
      stop: ["Stop"],
    },
    read: ({ failed, exit_status }) => ({
      failed: typeof failed === "boolean" ? failed : null,
      exitStatus: typeof exit_status === "number" ? exit_status : null,
    }),
    context: { "session-start": flatContext, prompt: flatContext, "after-tool": flatContext },
    deny: (deny) => ({ deny }),
    denyPrompt: (deny) => ({ deny }),
    rewrite: (input) => ({ input }),
    resume: (resume) => ({ resume }),
    message: (message) => ({ message }),
    // The plugin takes an empty answer for a hook that did not run.
    needsEmptyObject: "always",
  };
}

/** The part of a bridge that these hooks decide. */
export function bridgeFor(host: HostId, hooks: [string, unknown][]): Omit<Bridge, "id"> {
  const settings = hooks as [string, HookSettings][];
  return {
    host,
    command: settings[0]?.[1].command ?? "",
    limits: Object.fromEntries(
      settings.map(([event, { timeoutMs = DEFAULT_LIMIT_MS }]) => [event, timeoutMs]),
    ),
    isGuard: settings.some(([, { denial }]) => !!denial),
  };
}

/** What their setups share. `connect` gives the plugin's default export. */
export function bridgedSetup(
  host: HostId,
  connect: (answerTo: AnswerTo, bridge: Bridge) => unknown,
): Omit<Setup, "user"> {
  // The file imports nothing of ours, since OpenCode goes on in silence without a file that cannot load.
  const plugin = (hooks: [string, unknown][]): string =>
    `// Written by is-ai-agent. It runs a hook's command, and obeys the answer.
import { spawn } from "node:child_process";

const bridge = ${JSON.stringify(bridgeFor(host, hooks), null, 2)};
bridge.id = "is-ai-agent." + import.meta.url.split(/[?#]/)[0].split("/").slice(-3).join(".");
const answererFor = ${answererFor};
const connect = ${connect};

export default connect(answererFor(bridge, spawn), bridge);
`;
  return {
    hook: (settings) => settings,
    manifest: (hooks) => ({ "hook.js": plugin(hooks) }),
    closesByItself: true,
    isScript: true,
    sample: (call) => [{ ...call, tool_name: "bash", plugin_host: host }],
  };
}
