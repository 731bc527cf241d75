// A person types a command where an agent's variables are.

import { dirname, join } from "node:path";
import { shellLine } from "../support/project.ts";
import type { Plan, Script } from "./drive.ts";
import { type Agent, type Check, check, readResult, type Scenario } from "./lab.ts";

export const PERSON_COLUMNS = ["Variables", "Caller", "May prompt", "Format"];

function judge(plan: Plan, [agent]: Agent[], result = "person", mayPrompt = "yes"): Check[] {
  const { answer, caller, canPrompt, format } = readResult(plan, result) ?? {};
  // Unless the variables show the agent, there was nothing to get wrong.
  return [
    check(answer?.id, agent?.id ?? null),
    check(caller?.id, null),
    check(canPrompt ? "yes" : "no", mayPrompt),
    check(format, "text"),
  ];
}

function waitFor(results: string): string {
  return `for _ in $(seq 300); do [ -s ${
    shellLine([`${results}/person.json`])
  } ] && break; sleep 0.1; done`;
}

/** A person uses VS Code's terminal or its build task. An agent may have opened the editor, and exited. */
function inEditor(opener: string | undefined, result: "person" | "task"): Scenario {
  return {
    name: `vscode's ${result === "task" ? "task" : "terminal"}${
      opener ? `, in an editor that ${opener} opened` : ""
    }`,
    agents: opener ? [opener, "vscode"] : ["vscode"],
    script({ probe, project, results }, agents): Script {
      const command = shellLine(["node", probe, result, results]);
      const task = {
        label: "probe",
        type: "shell",
        command,
        group: { kind: "build", isDefault: true },
      };
      const action = result === "task" ? ["task", `${results}/task.json`] : ["terminal", command];
      return {
        steps: [],
        files: { "project/.vscode/tasks.json": { version: "2.0.0", tasks: [task] } },
        instead: ":",
        after: shellLine([
          "node",
          join(dirname(probe), "vscode.mjs"),
          agents.at(-1)?.folder ?? "",
          project,
          ...action,
        ]),
      };
    },
    evidence: result,
    judge: (plan, agents) => judge(plan, agents.slice(0, -1), result),
    recorded: () => [result],
    fixture: ([first]) => ({
      surface: "person",
      outer: undefined,
      expect: { id: opener ? first?.id : null, caller: null },
    }),
  };
}

/** Ways to run a command with its stdin off the terminal. */
const OFF_TERMINAL = {
  "a pipe": (command: string) => `true | ${command}`,
  make: (command: string) => `printf 'all:\\n\\t%s\\n' '${command}' | make -f -`,
  "a git hook": (command: string) =>
    `echo '${command}' > .git/hooks/pre-commit && chmod +x .git/hooks/pre-commit && ` +
    "git -c user.name=a -c user.email=a@example.com commit --allow-empty -m a",
};

/** A person types in a new window of a tmux server that an agent started before it exited. */
function inTmux(agent: string, way?: keyof typeof OFF_TERMINAL): Scenario {
  return {
    name: `${way ? `${way} in ` : ""}a new window of a tmux server that ${agent} started`,
    agents: [agent],
    script({ probe, results }): Script {
      const command = shellLine(["node", probe, "person", results]);
      return {
        steps: ["tmux -L lab new-session -d"],
        after: `tmux -L lab new-window
        tmux -L lab send-keys ${shellLine([way ? OFF_TERMINAL[way](command) : command])} Enter
        ${waitFor(results)}`,
      };
    },
    evidence: "person",
    judge: (plan, agents) => judge(plan, agents, "person", way ? "no" : "yes"),
    recorded: () => ["person"],
  };
}

export const PERSON_SCENARIOS: Scenario[] = [
  inTmux("claude-code"),
  inTmux("gemini-cli"),
  inTmux("claude-code", "a pipe"),
  inTmux("claude-code", "make"),
  inTmux("claude-code", "a git hook"),
  {
    name: "a shell in vim, opened from pi's prompt",
    agents: ["pi"],
    script: ({ probe, results }) => ({
      steps: [],
      instead: `EDITOR=vim tmux -L lab new-session -d 'pi --provider mock --model mock'
      for keys in C-g ':terminal' Enter ${
        shellLine([shellLine(["node", probe, "person", results])])
      } Enter; do sleep 3; tmux -L lab send-keys "$keys"; done
      ${waitFor(results)}`,
    }),
    evidence: "person",
    judge,
    recorded: () => ["person"],
  },
  {
    name: "opencode's terminal tab",
    agents: ["opencode"],
    script: ({ probe, results }) => ({
      steps: [],
      instead: `opencode serve --hostname 127.0.0.1 --port 4096 < /dev/null &
      node ${
        shellLine([
          join(dirname(probe), "opencode_tab.mjs"),
          "4096",
          shellLine(["node", probe, "person", results]),
        ])
      } &
      ${waitFor(results)}`,
    }),
    evidence: "person",
    judge,
    recorded: () => ["person"],
  },
  ...[undefined, "claude-code", "github-copilot"].flatMap((
    opener,
  ) => [inEditor(opener, "person"), inEditor(opener, "task")]),
];
