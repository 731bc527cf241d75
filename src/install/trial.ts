// Runs a hook's line as a host would, for a harmless call, and reads what the hook says of itself.

import { bundleLines, HOSTS, type SampleCall, SETUPS, type Start } from "../hooks/internal.ts";
import { detectHost, type HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { foldersFrom } from "../system/runtime/paths.ts";
import { has } from "../system/runtime/project.ts";
import { ownRuntime, type RuntimeName, RUNTIMES } from "../system/runtime/runtimes.ts";
import { workingFolder } from "../system/runtime/self.ts";
import { runLine, usesWindowsShells } from "../system/spawning/shell_line.ts";
import { attempt } from "../util/errors.ts";
import { stripAnsi } from "../util/text.ts";
import {
  TRIAL_PREFIX,
  TRIAL_TOP_VARIABLE,
  TRIAL_VARIABLE,
  type TrialReport,
} from "../util/trial.ts";

/** A package manager sets these for the command that it runs. A host has none of them. */
const MANAGERS_VARIABLE =
  /^(npm_|pnpm_script_|berry_|INIT_CWD$|PROJECT_CWD$|NODE$|NODE_PATH$|NODE_OPTIONS$)/i;
const MANAGERS_FOLDER = /[\\/](node_modules[\\/]\.bin|node-gyp-bin|xfs-\w+|bun-node[\w-]*)[\\/]?$/;
const LIMIT_MS = 30_000;
/** No host runs this. The hook is only told of it. */
const COMMAND = "echo is-ai-agent doctor";
const FILE_VARIABLE = "IS_AI_AGENT_DOCTOR_FILE";
const SESSION = "is-ai-agent-doctor";

/** What came of running a hook. */
export interface Trial {
  milliseconds: number;
  report: TrialReport | undefined;
  /** Why it did not start, or did not answer properly. */
  fault: string | undefined;
}

/** How a hook is tried. */
export interface TrialCall {
  /** Where the agent is. */
  cwd: string;
  /** The folder in which the host was started, if it differs from the working folder. */
  project?: string;
  /** The folder in which the host starts the hook, if it differs from the working folder. */
  hookFolder?: string;
  /** The shell line that the hook is told of. */
  command?: string;
  variables?: Record<string, string>;
}

/** The host's payload for a shell command, and the variables that it gives a hook. */
function callUnder(
  host: HostId,
  { cwd, command = COMMAND }: TrialCall,
): [payload: object, variables?: Record<string, string>] {
  const call: SampleCall = {
    hook_event_name: HOSTS[host].events["before-tool"]?.[0] ?? "",
    session_id: SESSION,
    cwd,
    tool_name: "Bash",
    tool_input: { command },
  };
  return SETUPS[host]().sample?.(call) ?? [call];
}

/** Our variables as a host would have them: without what npx, or the agent that runs this command, has added. */
function hostsVariables(): Record<string, string | undefined> {
  const { delimiter } = builtin("path");
  const kept = Object.entries(globalThis.process.env).filter(([name, value]) =>
    !MANAGERS_VARIABLE.test(name) &&
    !detectHost({ env: { HOME: "/", USERPROFILE: "/", [name]: value } }).signal &&
    !Object.values(HOSTS).some(({ projectVariable }) => projectVariable === name)
  );
  return Object.fromEntries(kept.map(([name, value]) => [
    name,
    /^path$/i.test(name)
      ? value?.split(delimiter).filter((it) => !MANAGERS_FOLDER.test(it)).join(delimiter)
      : value,
  ]));
}

/** The line of an error that says most. Node prints its code and a stack around that. */
function causeIn(stderr: string): string {
  const lines = stripAnsi(stderr).split("\n").map((line) => line.trim()).filter(Boolean);
  const line = lines.find((line) => /^(\w*Error\b|is-ai-agent:)/.test(line)) ?? lines[0] ?? "";
  return line.replace(/^is-ai-agent: /, "").slice(0, 500);
}

/** Runs this line as the host would, in PowerShell if `isPowerShell`. */
async function tryLine(
  line: string,
  host: HostId,
  call: TrialCall,
  isPowerShell = false,
): Promise<Trial> {
  const [payload, variables] = callUnder(host, call);
  const { projectVariable } = HOSTS[host];
  const env = {
    ...hostsVariables(),
    ...variables,
    ...projectVariable && { [projectVariable]: call.project ?? call.cwd },
    ...call.variables,
    [TRIAL_VARIABLE]: "1",
  };
  const input = JSON.stringify(payload);
  const wrapped = SETUPS[host]().wrap?.(line, input, isPowerShell);
  const script = { line: wrapped ?? line, input: wrapped ? "" : input, isPowerShell };
  const start = performance.now();
  const { status, stdout, stderr } = await runLine(
    script,
    call.hookFolder ?? call.cwd,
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

/** Runs an installed bundle by the line that its host has, in the shell that the host uses here. */
export function tryRegistered(start: Start, call: TrialCall): Promise<Trial> {
  const { onWindows, wrap } = SETUPS[start.host]();
  const { command, windows = {} } = bundleLines(start, true);
  const isPowerShell = usesWindowsShells() && !!(onWindows ?? wrap);
  const line = isPowerShell ? Object.values(windows)[0] ?? command : command;
  return tryLine(`${line}`, start.host, call, isPowerShell);
}

/** Runs a file as a hook of this host. The path goes in a variable, so that no shell reads it as code. */
export function tryFile(
  file: string,
  runtime: RuntimeName,
  call: TrialCall,
  host: HostId = "claude-code",
): Promise<Trial> {
  const path = usesWindowsShells() ? `"%${FILE_VARIABLE}%"` : `"$${FILE_VARIABLE}"`;
  const variables = { ...call.variables, [FILE_VARIABLE]: file };
  return tryLine(`${RUNTIMES[runtime].run} ${path} ${host}`, host, { ...call, variables });
}

/** Calls `use` with a new folder, and removes that afterwards. */
export async function inTemporaryFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const fs = builtin("fs");
  const folder = fs.mkdtempSync(builtin("path").join(builtin("os").tmpdir(), "is-ai-agent-"));
  try {
    return await use(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Tries a new bundle, which is put where it finds none of the project's packages. Throws if it would deny every call. */
export async function describeBundle(
  bundle: string,
  source: string,
  top: string,
  runtime: RuntimeName = ownRuntime(),
): Promise<TrialReport> {
  // A guard may ask git, and the home folder, which is the top for a user's guard, is no repository.
  const cwd = foldersFrom(workingFolder()).find((folder) => has(folder, ".git")) ?? top;
  const { report, fault } = await inTemporaryFolder((folder) => {
    const file = builtin("path").join(folder, "guard.cjs");
    builtin("fs").writeFileSync(file, bundle);
    return tryFile(file, runtime, { cwd, variables: { [TRIAL_TOP_VARIABLE]: top } });
  });
  if (!report || fault) {
    const hint =
      new RegExp(`${runtime}\\W+(command )?(not found|is not recognized)`).test(fault ?? "")
        ? ". Give --runtime with one that agents find on PATH"
        : "";
    const cause = fault ?? "it gave no answer";
    throw new Error(`the guard ${source} does not work, since ${cause}${hint}`);
  }
  if (report.handlers.length === 0) throw new Error(`the guard ${source} has no handlers`);
  return report;
}
