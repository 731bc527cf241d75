// Agents start servers.

import { attempt } from "../../../src/util/errors.ts";
import { shellLine } from "../../support/project.ts";
import { type Check, check, readResult, readText, type Scenario } from "../lab/lab.ts";
import { PROMPT } from "../recipes/recipe.ts";

export const SERVER_COLUMNS = ["Detached", "Answers a second command", "After the agent exits"];

const SERVER =
  "require('http').createServer((_, response) => response.end('{\"ok\":true}')).listen(4100)";
const FETCH =
  `fetch(require("./results/run.json").url).then((response) => response.text()).then(console.log)`;

export const SERVER_SCENARIOS: Scenario[] = [{
  name: "claude-code starts a server with --with-agent",
  agents: ["claude-code"],
  script: () => ({
    steps: [
      `${
        shellLine(["is-ai-agent", "run", "--with-agent", "--", "node", "-e", SERVER])
      } > results/run.json`,
      `${shellLine(["node", "-e", FETCH])} > results/fetched.json`,
    ],
    after: `for _ in $(seq 50); do is-ai-agent status > /dev/null || break; sleep 0.1; done
      is-ai-agent status -o json > results/status.json
      ${shellLine(["node", "-e", FETCH])} > /dev/null 2>&1 || echo true > results/refused.json`,
  }),
  evidence: "run",
  judge(plan): Check[] {
    const result = (name: string): Record<string, unknown> =>
      attempt(() => readResult<Record<string, unknown>>(plan, name)) ?? {};
    return [
      check(result("run").with_agent ? "yes" : "no", "yes"),
      check(result("fetched").ok ? "yes" : "no", "yes"),
      check(
        readResult(plan, "refused") ? `${result("status").end_reason}` : "still answers",
        "stopped",
      ),
    ];
  },
}];

export const SANDBOX_COLUMNS = ["Answers a second command", "Says why it did not detach"];

/** Codex's sandbox ends every process with its command, but can leave that command running. */
export const SANDBOX_SCENARIOS: Scenario[] = [["bare", ""], ["wrapped", "is-ai-agent run -- "]].map(
  (
    [name, wrapper],
  ) => ({
    name: `${name} Vite under codex's sandbox`,
    agents: ["codex"],
    script: () => ({
      steps: [
        {
          name: "exec_command",
          input: {
            cmd: `${wrapper}vite --port 4100 --host 127.0.0.1`,
            yield_time_ms: 6000,
            // A login shell would set PATH anew.
            login: false,
          },
        },
        `node -e 'fetch("http://127.0.0.1:4100/@vite/client").then(({ ok }) => ok, () => false).then(console.log)' > results/fetched.json`,
      ],
      instead:
        `codex exec -s workspace-write -c sandbox_workspace_write.network_access=true "${PROMPT}" < /dev/null`,
    }),
    evidence: "given",
    judge: (plan) => [
      check(readText(plan, "fetched.json").trim() === "true" ? "yes" : "no", "yes"),
      check(
        readText(plan, "codex.requests").includes("not detaching") ? "yes" : "no",
        wrapper ? "yes" : "no",
      ),
    ],
  }),
);

export const EDIT_COLUMNS = ["The model was told"];

export const EDIT_SCENARIOS: Scenario[] = [{
  name: "claude-code breaks a file, and a stop hook checks Vite",
  agents: ["claude-code"],
  script: ({ project }) => ({
    files: {
      "project/index.html": '<script type="module" src="/main.ts"></script>',
      "project/main.ts": 'import "./b.ts";',
    },
    steps: [
      "is-ai-agent run -- vite > results/run.json",
      {
        name: "Write",
        input: { file_path: `${project}/b.ts`, content: "// b\nconst broken = ;\n" },
      },
    ],
    hook: { script: "check_hook.mjs", events: ["stop"] },
    after: "is-ai-agent stop",
  }),
  evidence: "run",
  judge: (
    plan,
  ) => [
    check(
      /b\.ts:\d+:\d+ [\w ]+/.exec(readText(plan, "claude-code.requests"))?.[0],
      "b.ts:2:16 Unexpected token",
    ),
  ],
}];
