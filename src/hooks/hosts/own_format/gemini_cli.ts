import type { Adapter, Facts } from "../adapter.ts";
import type { McpTool, Payload } from "../../types.ts";
import { splitMcpName } from "../../read/usual_facts.ts";
import { isRecord } from "../../../util/checks.ts";
import { firstText, numberIn, outputText, recordOf } from "../../read/values.ts";
import { BASIC_CONTEXT, BASIC_EVENTS, claudeCode } from "../claude_like/claude_code.ts";
import { denyDecision, groupHookInMs, hookVariables, nested, sessionVariable } from "../common.ts";
import { usesTerminal } from "../../../system/processes/open_files.ts";
import type { ReadVariable } from "../../../system/runtime/globals.ts";
import type { Tree } from "../../../system/processes/walk.ts";
import { inFolder, sampleWith, type Setup, type Survey, TRUST_STEP } from "../setup.ts";
import { builtin } from "../../../system/runtime/builtins.ts";
import { foldersFrom } from "../../../system/runtime/paths.ts";

const OWN_EVENTS = {
  prompt: ["BeforeAgent"],
  "before-tool": ["BeforeTool"],
  "after-tool": ["AfterTool"],
  stop: ["AfterAgent"],
  "before-compact": ["PreCompress"],
};

/** What became of a call under Gemini CLI and its forks, which give an exit status as prose. */
export function geminiOutcome({ tool_response, error }: Payload): Partial<Facts> {
  const response = recordOf(tool_response);
  const output = outputText(tool_response ?? error, "llmContent");
  // Only what follows the command's own output is the host's, so a command cannot print a false status.
  const shown = firstText(response.returnDisplay) ?? "";
  const outputAt = output.indexOf(`Output: ${shown}`);
  const after = outputAt < 0 ? output : output.slice(outputAt + "Output: ".length + shown.length);
  return {
    output,
    failed: isRecord(tool_response) ? !!response.error || /^Signal: [^(]/m.test(after) : null,
    exitStatus: numberIn(after.slice(after.lastIndexOf("\nExit Code: ")), /^\nExit Code: (\d+)/),
  };
}

function mcpOf({ mcp_context }: Payload, name: string | null): McpTool | null {
  if (isRecord(mcp_context)) {
    return { server: firstText(mcp_context.server_name), tool: firstText(mcp_context.tool_name) };
  }
  return name?.startsWith("mcp_") ? splitMcpName(name.slice(4), "_") : null;
}

const ITS_SCRIPT = /[\\/]gemini-cli[\\/]|(^|[\\/])gemini(\.\w+)?$/;

/** The word after a flag that is not listed is taken for a query. The guard then denies where it could have asked. */
// deno-fmt-ignore
const FLAGS_WITH_VALUE = [
  "-m", "--model", "--approval-mode", "-r", "--resume", "-e", "--extensions", "--policy",
  "--include-directories", "--allowed-tools", "--allowed-mcp-server-names",
];

/**
 * Whether Gemini CLI is above us, and is showing its screen to someone. Version 0.72 waits for ever for
 * an answer when it runs headless, and its payload does not show that mode.
 */
function seesPerson({ processes }: Tree, read: ReadVariable): boolean {
  if (read("CI") === "true" || read("GITHUB_ACTIONS") === "true") return false;
  for (const { pid, argv } of processes) {
    const at = argv.includes("-c") ? -1 : argv.findIndex((word) => ITS_SCRIPT.test(word));
    if (at < 0 || pid === null) continue;
    const args = argv.slice(at + 1);
    const has = (...flags: string[]): boolean =>
      args.some((arg) => flags.includes(arg.split("=")[0] ?? ""));
    // An editor drives it through pipes, and shows the question itself.
    if (has("--acp", "--experimental-acp")) return true;
    const hasQuery = args.some((arg, index) =>
      /^(-[a-z]*p|--prompt(=|$))/.test(arg) ||
      (!arg.startsWith("-") && !FLAGS_WITH_VALUE.includes(args[index - 1] ?? ""))
    );
    return (!hasQuery || has("-i", "--prompt-interactive")) && usesTerminal(pid);
  }
  return false;
}

export const geminiCli: Adapter = {
  name: "Gemini CLI",
  signs: [
    {
      trust: "payload",
      field: "hook_event_name",
      test: (name) => Object.values(OWN_EVENTS).flat().includes(name),
    },
    sessionVariable("GEMINI_SESSION_ID"),
    ...hookVariables("GEMINI_PROJECT_DIR"),
  ],
  folders: [{ variable: "GEMINI_CLI_HOME", name: ".gemini" }, { name: ".gemini" }],
  events: { ...BASIC_EVENTS, ...OWN_EVENTS },
  read: (payload, { prompt, toolName, mcp }) => ({
    // Under -p, it puts the context of the start hooks before the prompt.
    prompt: prompt && prompt.replace(/^<hook_context>[^]*?<\/hook_context>\n\n/, ""),
    mcp: mcp ?? mcpOf(payload, toolName),
    ...geminiOutcome(payload),
  }),
  tools: {
    shell: ["run_shell_command"],
    read: ["read_file", "read_many_files"],
    edit: ["replace", "write_file"],
    keys: { read_many_files: ["include"] },
  },
  context: BASIC_CONTEXT,
  deny: denyDecision,
  // It shows the person the system message.
  ask: (reason) => ({ decision: "ask", reason, systemMessage: reason }),
  seesPerson,
  rewrite: (tool_input, occasion) => nested({ tool_input }, occasion),
  denyPrompt: denyDecision,
  resume: denyDecision,
  message: claudeCode.message,
  // With nothing on stdout, it takes stderr for the answer.
  needsEmptyObject: "after-logging",
};

/** Whether Gemini CLI or a fork trusts a project. The nearest folder that has a rule decides. */
export function geminiTrusts(
  project: string,
  { setting, userFolder }: Survey,
  asksByDefault: boolean,
): boolean {
  const asks = setting(`${userFolder}/settings.json`, "security", "folderTrust", "enabled");
  if (!(asks ?? asksByDefault)) return true;
  const rules = new Map(
    Object.entries(setting(`${userFolder}/trustedFolders.json`) ?? {}).map(([path, rule]) => [
      rule === "TRUST_PARENT" ? builtin("path").dirname(path) : path,
      rule !== "DO_NOT_TRUST",
    ]),
  );
  return foldersFrom(project).map((it) => rules.get(it)).find((rule) => rule !== undefined) ??
    false;
}

export const geminiCliSetup = (): Setup => ({
  // Without a name, it shows the hook's whole line in its first warning and with each question.
  hook: (settings) => groupHookInMs(settings, { ...settings.name && { name: settings.name } }),
  onWindows: "powershell",
  ...inFolder(".gemini", "settings.json", "gemini"),
  signs: [".gemini", "GEMINI.md"],
  readsFromSubfolder: false,
  trustStep: TRUST_STEP,
  trusts: (project, survey) => geminiTrusts(project, survey, true),
  switches: { "hooksConfig.enabled": false },
  obstacles: ({ setting, file, userFolder }, hooks) =>
    [file, `${userFolder}/settings.json`].filter((each) =>
      hooks.some(({ hook }) =>
        [setting(each, "hooksConfig", "disabled")].flat().includes(hook.name ?? hook.command)
      )
    ).map((each) => ({
      problem: "this hook is switched off",
      fix: `take it out of hooksConfig.disabled in ${each}`,
    })),
  sample: sampleWith("run_shell_command"),
});
