// A person types a command where an agent's variables are.

import { dirname, join } from "node:path";
import { shellLine } from "../../support/project.ts";
import type { Plan, Script } from "../lab/drive.ts";
import { type Agent, type Check, check, readResult, type Scenario } from "../lab/lab.ts";
import { nameOf, RECIPES } from "../recipes/all.ts";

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

/** Waits until the pane has stopped changing, since a key that comes while a program starts is lost. */
const WAIT_FOR_SCREEN = `screen=; for _ in $(seq 40); do
  sleep 3; last=$screen; screen=$(tmux -L lab capture-pane -p | tr -d ' \\n')
  [ \${#screen} -gt 20 ] && [ "$screen" = "$last" ] && break
done`;

/** Shell lines that type each of these in the tmux window, and then show it. */
function typing(keys: readonly string[], results: string): string {
  // A screen can be still while its program loads, so they get a second try.
  return `for try in 1 2; do ${WAIT_FOR_SCREEN}
    for keys in ${shellLine(keys)}; do tmux -L lab send-keys "$keys"; sleep 1; done
    ${waitFor(results)}; [ -s ${shellLine([`${results}/person.json`])} ] && break
  done
  tmux -L lab capture-pane -p || true`;
}

export const TYPED_COLUMNS = ["Variables", "Caller"];

/** A person types a command at an agent's own prompt. Most agents run it as they run the model's. */
export const TYPED_SCENARIOS: Scenario[] = RECIPES.filter(({ typedPrefix }) => typedPrefix)
  .map((recipe) => ({
    name: `typed in ${nameOf(recipe)}`,
    agents: [nameOf(recipe)],
    script: ({ probe, results }) => ({
      steps: [],
      instead: `open_agent; ${
        typing([recipe.typedPrefix ?? "", `node ${probe} person ${results}`, "Enter"], results)
      }`,
    }),
    evidence: "person",
    judge(plan): Check[] {
      const { answer, caller } = readResult(plan, "person") ?? {};
      return [
        check(answer?.id, recipe.id, null),
        check(caller?.id, recipe.marksTyped ? null : recipe.id),
      ];
    },
    recorded: () => ["person"],
    fixture: () => ({
      surface: recipe.marksTyped ? "person" : "human-shell",
      expect: {
        id: recipe.marksTyped || recipe.isUnmarked ? null : recipe.id,
        caller: recipe.marksTyped ? null : recipe.id,
      },
    }),
  }));

/** The keys that run one command in each editor. */
const EDITOR_KEYS = {
  "nvim's :!": (command: string) => ["nvim", `:!${command}`, "Enter"],
  "hx's :sh": (command: string) => ["hx", `:sh ${command}`, "Enter"],
  "emacs's compile": (
    command: string,
  ) => ["emacs", "M-x", "compile", "Enter", "C-a", "C-k", command, "Enter"],
  "emacs's eshell": (command: string) => ["emacs", "M-x", "eshell", "Enter", command, "Enter"],
};

/** A person runs a command in an editor, which a live agent opened from its prompt or a gone one left. */
function inTextEditor(way: keyof typeof EDITOR_KEYS, isAgentLive: boolean): Scenario {
  return {
    name: `${way}, ${isAgentLive ? "opened from pi's prompt" : "left open by claude-code"}`,
    agents: [isAgentLive ? "pi" : "claude-code"],
    script({ probe, results }): Script {
      const [editor, ...keys] = EDITOR_KEYS[way](`node ${probe} person ${results}`);
      const open = `tmux -L lab new-session -d -x 200 -y 50`;
      return isAgentLive
        ? {
          steps: [],
          instead: `EDITOR=${editor} ${open} 'pi --provider mock --model mock'
          ${WAIT_FOR_SCREEN}; tmux -L lab send-keys C-g; ${typing(keys, results)}`,
        }
        : { steps: [`${open} ${editor}`], after: typing(keys, results) };
    },
    evidence: "person",
    judge: (plan, agents) => judge(plan, agents, "person", way.startsWith("emacs") ? "yes" : "no"),
    recorded: () => ["person"],
  };
}

export const JUPYTER = ["jupyter-server==2.21.3", "nbconvert==7.18.0", "ipykernel==7.4.0"];

/** A person uses a Jupyter server that an agent has started, while the agent waits for the result. */
function inJupyter(way: "terminal" | "cell"): Scenario {
  const serve = "jupyter server --allow-root --ip 127.0.0.1 --IdentityProvider.token=lab";
  return {
    name: `a Jupyter ${way}, in a server that a live claude-code started`,
    agents: ["claude-code"],
    pythonPackages: JUPYTER,
    script({ probe, results }): Script {
      const person = ["node", join(dirname(probe), "jupyter.mjs"), way];
      return {
        steps: [`${serve} > /dev/null 2>&1 & ${waitFor(results)}`],
        before: `${shellLine([...person, shellLine(["node", probe, "person", results])])} &`,
      };
    },
    evidence: "person",
    judge: (plan, agents) => judge(plan, agents, "person", way === "cell" ? "no" : "yes"),
    recorded: () => ["person"],
  };
}

export const PERSON_SCENARIOS: Scenario[] = [
  inJupyter("terminal"),
  inJupyter("cell"),
  inTmux("claude-code"),
  inTmux("gemini-cli"),
  inTmux("claude-code", "a pipe"),
  inTmux("claude-code", "make"),
  inTmux("claude-code", "a git hook"),
  {
    name: "a pane with no shell, in a tmux server that claude-code started",
    agents: ["claude-code"],
    script: ({ probe, results }) => ({
      steps: ["tmux -L lab new-session -d"],
      after: `tmux -L lab new-window node ${probe} person ${results}; ${waitFor(results)}`,
    }),
    evidence: "person",
    judge,
    recorded: () => ["person"],
  },
  ...(Object.keys(EDITOR_KEYS) as (keyof typeof EDITOR_KEYS)[])
    .flatMap((way) => [inTextEditor(way, true), inTextEditor(way, false)]),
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
