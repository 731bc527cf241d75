// An agent starts a server that is to end with it.

import { attempt } from "../../src/util/errors.ts";
import { shellLine } from "../support/project.ts";
import { type Check, check, readResult, type Scenario } from "./lab.ts";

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
