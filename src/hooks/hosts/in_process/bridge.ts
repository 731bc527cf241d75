// Some hosts run no hook commands, and load plugins into their own process. For those we write a small
// file that runs the command. So the payload and the answer are both in a form of our own.

import type { HostId } from "../../types.ts";
import type { Adapter } from "../adapter.ts";
import { flatContext } from "../common.ts";
import type { Setup } from "../setup.ts";

const DEFAULT_LIMIT_MS = 30_000;

/** The start of each file. It imports nothing of ours, since OpenCode goes on in silence without a file that cannot load. */
function preamble(id: HostId, hooks: [string, unknown][]): string {
  return `// Written by is-ai-agent. It runs a hook's command, and obeys the answer.
import { spawn } from "node:child_process";

const HOOKS = ${JSON.stringify(Object.fromEntries(hooks), null, 2)};

function runCommand({ command, timeoutMs }, payload) {
  return new Promise((resolve, reject) => {
    const child = spawn(command, { shell: true, cwd: payload.cwd, windowsHide: true });
    let [stdout, stderr] = ["", ""];
    const timer = setTimeout(() => {
      child.kill();
      reject(new Error("it gave no answer in time"));
    }, timeoutMs);
    child.stdout.setEncoding("utf8").on("data", (text) => stdout += text);
    child.stderr.setEncoding("utf8").on("data", (text) => stderr += text);
    child.on("error", reject).on("close", (status) => {
      clearTimeout(timer);
      if (status === 0) resolve(stdout);
      else reject(new Error(\`status \${status}: \${stderr.slice(0, 1000)}\`));
    });
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

async function answerTo(hook_event_name, fields) {
  const hook = HOOKS[hook_event_name];
  if (!hook) return {};
  try {
    const payload = { plugin_host: "${id}", hook_event_name, ...fields };
    return { ...JSON.parse(await runCommand(hook, payload)) };
  } catch (error) {
    const message = \`A hook failed, with \${error.message}\`;
    return hook.isGuard ? { deny: \`\${message}\\nAsk the user to repair or remove it.\` } : { message };
  }
}
`;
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
    // The file takes an empty answer for a hook that did not run.
    needsEmptyObject: "always",
  };
}

/** What their setups share. `code` is the rest of the file, which connects `answerTo` to the host. */
export function bridgedSetup(id: HostId, code: string): Omit<Setup, "user"> {
  return {
    hook: ({ command, timeoutMs = DEFAULT_LIMIT_MS, denial }) => ({
      command,
      timeoutMs,
      isGuard: !!denial,
    }),
    manifest: (hooks) => ({ "hook.js": preamble(id, hooks) + code }),
    closesByItself: true,
    isScript: true,
    sample: (call) => [{ ...call, tool_name: "bash", plugin_host: id }],
  };
}
