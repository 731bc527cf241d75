// Runs a hook's line as a host would, for a harmless call, and reads what the hook says of itself.

import { detectHost, hookManifest, type HostId } from "../hooks/mod.ts";
import { runLine } from "../system/spawning/shell_line.ts";
import { attempt } from "../util/errors.ts";
import { stripAnsi } from "../util/text.ts";
import { TRIAL_PREFIX, TRIAL_VARIABLE, type TrialReport } from "../util/trial.ts";
import { PLACES } from "./places.ts";

const LIMIT_MS = 30_000;
/** No host runs this. The hook is only told of it. */
const COMMAND = "echo is-ai-agent doctor";
const SESSION = "is-ai-agent-doctor";

/** What came of running a hook. */
export interface Trial {
  milliseconds: number;
  report: TrialReport | undefined;
  /** Why it did not start, or did not answer properly. */
  fault: string | undefined;
}

type Fields = Record<string, unknown>;

/** The host's payload for a shell command, and the variables that it gives a hook. */
function callUnder(
  host: HostId,
  cwd: string,
): [payload: Fields, variables?: Record<string, string>] {
  const input = { command: COMMAND };
  const [event = "PreToolUse"] = Object.keys(
    hookManifest({ host, command: "x", events: ["beforeTool"] }),
  );
  const call = (tool_name: string, more?: Fields): Fields => ({
    ...{ hook_event_name: event, session_id: SESSION, cwd, tool_name, tool_input: input },
    ...more,
  });
  const inProcess = call("bash", { hook_event_name: "PreToolUse", plugin_host: host });
  const own = { hook_event_name: undefined, cwd: undefined, working_dir: cwd };
  const calls: Partial<Record<HostId, ReturnType<typeof callUnder>>> = {
    antigravity: [{
      conversationId: SESSION,
      workspacePaths: [cwd],
      toolCall: { name: "run_command", args: { CommandLine: COMMAND } },
    }],
    augment: [call("launch-process", { is_mcp_tool: false })],
    "claude-code": [call("Bash"), { CLAUDE_CODE_SESSION_ID: SESSION }],
    cline: [{
      ...{ hookName: event, taskId: SESSION, workspaceRoots: [cwd] },
      preToolUse: { toolName: "execute_command", parameters: input },
    }],
    codebuddy: [call("Bash"), { CODEBUDDY_SESSION_ID: SESSION }],
    codex: [call("Bash", { turn_id: "1", model: "doctor" })],
    crush: [call("bash", { hook_event_name: undefined, event }), { CRUSH_EVENT: event }],
    cursor: [call("Shell", { cursor_version: "doctor" })],
    devin: [call("exec")],
    droid: [call("Execute")],
    "gemini-cli": [call("run_shell_command")],
    "github-copilot": [call("Bash"), { COPILOT_CLI: "1" }],
    goose: [call("shell", { ...own, event, matcher_context: "shell" })],
    "grok-build": [call("run_terminal_command", { hookEventName: event, workspaceRoot: cwd })],
    "kilo-code": [inProcess],
    opencode: [inProcess],
    openhands: [call("terminal", { ...own, event_type: event })],
    pi: [inProcess],
    "qwen-code": [call("run_shell_command"), { QWEN_CODE_SESSION_ID: SESSION }],
    windsurf: [{ agent_action_name: event, tool_info: { command_line: COMMAND, cwd } }],
  };
  return calls[host] ?? [call("Bash")];
}

/** The line of an error that says most. Node prints its code and a stack around that. */
function causeIn(stderr: string): string {
  const lines = stripAnsi(stderr).split("\n").map((line) => line.trim()).filter(Boolean);
  const line = lines.find((line) => /^(\w*Error\b|is-ai-agent:)/.test(line)) ?? lines[0] ?? "";
  return line.replace(/^is-ai-agent: /, "").slice(0, 500);
}

/** Runs this line in this folder. `more` are further variables for it. */
export async function tryLine(
  line: string,
  host: HostId,
  cwd: string,
  more?: Record<string, string>,
): Promise<Trial> {
  const [payload, variables] = callUnder(host, cwd);
  const { variable } = PLACES[host];
  // The agent that is running this command must not be taken for the hook's host.
  const inherited = Object.entries(globalThis.process.env).filter(([name, value]) =>
    !detectHost({ env: { HOME: "/", USERPROFILE: "/", [name]: value } }).signal
  );
  const env = {
    ...Object.fromEntries(inherited),
    ...{ ...variables, ...variable && { [variable]: cwd }, ...more, [TRIAL_VARIABLE]: "1" },
  };
  const start = performance.now();
  const { status, stdout, stderr } = await runLine(
    line,
    JSON.stringify(payload),
    cwd,
    env,
    LIMIT_MS,
  );
  const milliseconds = Math.round(performance.now() - start);
  const json = stderr.split("\n").find((line) => line.startsWith(TRIAL_PREFIX));
  const report: TrialReport | undefined = attempt(() =>
    JSON.parse(json?.slice(TRIAL_PREFIX.length) ?? "")
  );
  const isAnswer = !stdout.trim() || typeof attempt(() => JSON.parse(stdout)) === "object";
  const fault = status === null
    ? `it had not ended after ${LIMIT_MS / 1000} s. It must leave no timer or socket open`
    : !report
    ? (status !== 0 || stderr.trim()
      ? `it did not start: ${causeIn(stderr) || `status ${status}`}`
      : undefined)
    : report.failure
    ? `it failed: ${report.failure}`
    : !isAnswer
    ? "something else wrote to its stdout, so the host cannot read its answer"
    : status !== 0 && !report.isDenied
    ? `it exited with ${status}`
    : undefined;
  return { milliseconds, report, fault };
}
