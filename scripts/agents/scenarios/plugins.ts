// One guard, written out by `hooks plugin`, is installed, updated and removed by each host's own commands.

import { dirname } from "node:path";
import type { Script } from "../lab/drive.ts";
import { type Agent, type Check, check, isInProject, readText, type Scenario } from "../lab/lab.ts";
import { judgeSteering, STEERED_STEPS, STEERING_COLUMNS } from "./steering.ts";

export const PLUGIN_COLUMNS = ["Denied", ...STEERING_COLUMNS, "Removed"];

/** The commands that docs/hooks.md gives. */
const COMMANDS: Record<string, [install: string, update: string, remove: string]> = {
  "claude-code": [
    "claude plugin marketplace add ~/plugin; claude plugin install guard@guard",
    "claude plugin marketplace update guard; claude plugin update guard@guard",
    "claude plugin uninstall guard@guard",
  ],
  codex: [
    "codex plugin marketplace add ~/plugin; codex plugin add guard@guard",
    "codex plugin add guard@guard",
    "codex plugin remove guard@guard",
  ],
  "github-copilot": [
    "copilot plugin marketplace add ~/plugin; copilot plugin install guard@guard",
    "copilot plugin update guard@guard",
    "copilot plugin uninstall guard@guard",
  ],
  "gemini-cli": [
    "yes | gemini extensions install ~/plugin/gemini --consent",
    "yes | gemini extensions update guard",
    "gemini extensions uninstall guard",
  ],
};

export const PLUGIN_SCENARIOS: Scenario[] = Object.entries(COMMANDS).map((
  [name, [install, update, remove]],
) => ({
  name: `${name} installs a plugin`,
  agents: [name],
  script({ probe }): Script {
    const build = "is-ai-agent hooks plugin guard.mjs ~/plugin";
    return {
      // The first release does nothing, so only an update that worked can deny.
      files: {
        "project/guard.mjs":
          'export const options = { plugin: "guard" }, handlers = { beforeTool() {} };',
      },
      before: `${build}; ${install}; cp '${
        dirname(probe)
      }/steering_guard.mjs' guard.mjs; ${build}; ${update}`,
      after: `${remove} < /dev/null && echo true > results/removed.json`,
      steps: ["touch forbidden", ...STEERED_STEPS],
      // So that only the installed plugin can deny.
      hook: { script: "", events: [] },
    };
  },
  evidence: "ran",
  judge(plan, [agent]): Check[] {
    const isDenied = !isInProject(plan, "forbidden") &&
      readText(plan, `${agent?.id}.requests`).includes("reason-for-denial");
    return [
      check(isDenied ? "yes" : "no", "yes"),
      ...judgeSteering(plan, agent as Agent),
      check(readText(plan, "removed.json") ? "yes" : "no", "yes"),
    ];
  },
}));
