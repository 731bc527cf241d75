// Agents that are hard to see: from an MCP server, and from inside a sandbox.

import { shellLine } from "../../support/project.ts";
import type { Plan, Script } from "../lab/drive.ts";
import { JUPYTER } from "./people.ts";
import { type Check, check, readResult, type Scenario } from "../lab/lab.ts";

export const MCP_COLUMNS = [
  "Name in the handshake",
  "Client",
  "Its version",
  "Variables",
  "Caller",
];

/** These pass an MCP server none of their markers. */
const UNMARKED_CLIENTS = ["codex", "vscode"];

export const MCP_SCENARIOS: Scenario[] = [
  "claude-code",
  "codex",
  "gemini-cli",
  "github-copilot",
  "opencode",
  "vscode",
].map((name) => ({
  name: `${name} starts an MCP server`,
  agents: [name],
  script: () => ({ steps: ["sleep 1"], hasMcpServer: true }),
  evidence: "mcp",
  judge(plan, [agent]): Check[] {
    const { clientInfo, client, answer, caller } = readResult(plan, "mcp") ?? {};
    const { id = null, version = null, hasNoProcess } = agent ?? {};
    return [
      { text: clientInfo?.name ?? "none", isRight: !!clientInfo },
      check(client?.id, id),
      check(client?.version, hasNoProcess ? null : version),
      check(answer?.id, UNMARKED_CLIENTS.includes(name) ? null : id),
      check(caller?.id, hasNoProcess ? null : id),
    ];
  },
  recorded: () => ["mcp"],
  fixture: ([agent]) => ({
    surface: "mcp",
    host: undefined,
    expect: {
      id: UNMARKED_CLIENTS.includes(name) ? null : agent?.id,
      ancestors: agent?.hasNoProcess ? [] : [agent?.id],
      caller: agent?.hasNoProcess ? null : agent?.id,
    },
  }),
}));

export const HIDDEN_COLUMNS = ["First process", "Ancestors", "Caller", "Surface"];

function judgeHidden(plan: Plan, ancestor: string | null, id: string): (Check | undefined)[] {
  const { explained, caller } = readResult(plan, "shell") ?? {};
  return [undefined, check(explained?.ancestors[0]?.id, ancestor), check(caller?.id, id)];
}

export const HIDDEN_SCENARIOS: Scenario[] = [
  {
    name: "claude-code with its sandbox on",
    agents: ["claude-code"],
    script: ({ probe, results }) => ({
      steps: [shellLine(["node", probe, "shell", results])],
      files: { ".claude/settings.json": { sandbox: { enabled: true, failIfUnavailable: true } } },
    }),
    evidence: "shell",
    judge(plan): Check[] {
      const { ancestors, explained, caller } = readResult(plan, "shell") ?? {};
      return [
        check(ancestors?.at(-1)?.[0]?.split("/").at(-1), "bwrap"),
        check(explained?.ancestors[0]?.id, null),
        check(caller?.id, "claude-code"),
        check(caller?.surface, "sdk"),
      ];
    },
    recorded: () => ["shell"],
    fixture: () => ({ expect: { id: "claude-code", ancestors: [], caller: "claude-code" } }),
  },
  {
    name: "a script that claude-code detached",
    agents: ["claude-code"],
    script: ({ probe, results }) => ({
      steps: [
        `setsid -f ${shellLine(["node", probe, "shell", results])} > /dev/null 2>&1; sleep 3`,
      ],
    }),
    evidence: "shell",
    judge: (plan) => judgeHidden(plan, null, "claude-code"),
    recorded: () => ["shell"],
    fixture: () => ({ expect: { id: "claude-code", ancestors: [], caller: "claude-code" } }),
  },
  ...Object.entries({
    "nvim --headless": (command: string) => ["nvim", "--headless", `+!${command}`, "+q"],
    "emacs --batch": (
      command: string,
    ) => ["emacs", "--batch", "--eval", `(shell-command "${command}")`],
    "a shell under uv run": (
      command: string,
    ) => ["sh", "-c", `echo '${command}; exit' | script -qec 'uv run --no-project bash' /dev/null`],
  }).map(([way, around]): Scenario => ({
    name: `claude-code runs its command through ${way}`,
    agents: ["claude-code"],
    script: ({ probe, results }) => ({
      steps: [shellLine(around(`node ${probe} shell ${results}`))],
    }),
    evidence: "shell",
    judge: (plan) => judgeHidden(plan, "claude-code", "claude-code"),
    recorded: () => ["shell"],
  })),
  {
    name: "claude-code runs its command through jupyter nbconvert",
    agents: ["claude-code"],
    pythonPackages: JUPYTER,
    script({ probe, results }): Script {
      const source = `import subprocess; subprocess.run("node ${probe} shell ${results}".split())`;
      const cell = { cell_type: "code", metadata: {}, outputs: [], execution_count: null, source };
      return {
        steps: ["jupyter nbconvert --execute --to notebook a.ipynb"],
        files: {
          "project/a.ipynb": { nbformat: 4, nbformat_minor: 4, metadata: {}, cells: [cell] },
        },
      };
    },
    evidence: "shell",
    judge: (plan) => judgeHidden(plan, "claude-code", "claude-code"),
    recorded: () => ["shell"],
  },
  {
    name: "kimi-code gives its command a terminal",
    agents: ["kimi-code"],
    script: ({ probe, results }) => ({
      steps: [
        shellLine(["script", "-qec", shellLine(["node", probe, "shell", results]), "/dev/null"]),
      ],
    }),
    evidence: "shell",
    judge: (plan) => judgeHidden(plan, "kimi-code", "kimi-code"),
    recorded: () => ["shell"],
  },
];
