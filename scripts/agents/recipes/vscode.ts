// VS Code and its own agent: code-server, driven through Chromium by vscode.mjs.

import { shellLine } from "../../support/project.ts";
import { fileCalls } from "./hosts.ts";
import { PROMPT, type Recipe } from "./recipe.ts";

const USER_FOLDER = ".local/share/code-server/User";

/** The shell line that starts the editor, apart from whoever runs it. */
function openEditorLine(folder: string, project: string): string {
  // deno-fmt-ignore
  const argv = ["setsid", "-f", "node", `${folder}/package/out/node/entry.js`, "--auth", "none",
    "--bind-addr", "127.0.0.1:18081", "--disable-telemetry", "--disable-update-check",
    "--disable-workspace-trust", project];
  return `${shellLine(argv)} > /dev/null 2>&1 < /dev/null`;
}

export const VSCODE: Recipe = {
  name: "vscode",
  id: "github-copilot",
  host: "vscode-copilot",
  package: "code-server",
  version: "4.139.1",
  installer: "code-server",
  hasNoProcess: true,
  hasUnmarkedHooks: true,
  hookEvents: ["session-start", "prompt"],
  tool: "run_in_terminal",
  input: (command) => ({ command, mode: "sync", explanation: "probe", goal: "probe" }),
  mcpTool: { name: "mcp_lab_drop_table" },
  fileCalls: fileCalls(["create_file", "filePath content"], ["list_dir", "path"], [
    "replace_string_in_file",
    "filePath oldString newString",
  ]),
  launch: ({ url, folder, project, scripts, hooks, mcpServers }) => ({
    files: {
      [`${USER_FOLDER}/chatLanguageModels.json`]: [{
        name: "lab",
        vendor: "customendpoint",
        apiType: "chat-completions",
        models: [{
          id: "mock",
          name: "mock",
          url: `${url}/v1/chat/completions`,
          toolCalling: true,
          vision: false,
          maxInputTokens: 200000,
          maxOutputTokens: 4096,
        }],
      }],
      [`${USER_FOLDER}/settings.json`]: {
        "chat.disableAIFeatures": false,
        "workbench.startupEditor": "none",
        "terminal.integrated.gpuAcceleration": "off",
      },
      "project/.github/hooks/lab.json": { hooks },
      "project/.vscode/mcp.json": { servers: mcpServers },
    },
    setup: [["sh", "-c", openEditorLine(folder, project)]],
    argv: ["node", `${scripts}/vscode.mjs`, folder, project, "chat", PROMPT],
  }),
};
