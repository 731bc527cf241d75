// Runs inside the namespaces: starts the model, then the agent, and notes what the model got.

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { run, shellLine, writeFile } from "../support/project.ts";
import { serveModel } from "./model.ts";
import { type Lab, type Recipe, RECIPES } from "./recipes.ts";

/** What to run. It arrives as JSON in the one argument. */
export interface Plan {
  /** Outer first: each agent's command starts the next, and the last one's is the probe. */
  ids: string[];
  probe: string;
  home: string;
  project: string;
  /** Where the probe and this script write. It is in the project, which a sandbox lets it write. */
  results: string;
}

const { ids, probe, home, project, results }: Plan = JSON.parse(Deno.args[0] ?? "");
const given: Record<string, string> = Deno.env.toObject();

function hooksFor(id: string, promptEvent = "UserPromptSubmit"): object {
  const entry = [{
    hooks: [{ type: "command", command: shellLine(["node", probe, "hook", results, id]) }],
  }];
  return { SessionStart: entry, [promptEvent]: entry };
}

/** Sets an agent up to run `command`, and returns the command that starts the agent. */
function prepare(command: string, recipe: Recipe): string {
  const url = serveModel(
    { name: recipe.tool, input: recipe.input(command) },
    (body) => appendFileSync(join(results, `${recipe.id}.requests`), body),
  );
  const lab: Lab = { url, home, project, hooks: (event) => hooksFor(recipe.id, event) };
  const { env = {}, files = {}, setup = [], argv } = recipe.launch(lab);
  for (const [path, content] of Object.entries(files)) writeFile(home, path, content);
  Object.assign(given, env);
  const script = [
    "set -e",
    ...Object.entries(env).map(([name, value]) => `export ${shellLine([`${name}=${value}`])}`),
    ...setup.map(shellLine),
    `exec ${shellLine(argv)} < /dev/null`,
  ];
  return shellLine(["sh", writeFile(home, `start-${recipe.id}.sh`, script.join("\n"))]);
}

const recipes = ids.flatMap((id) => RECIPES.filter((recipe) => recipe.id === id));
const command = recipes.reduceRight(prepare, shellLine(["node", probe, "shell", results]));
writeFile(results, "given.json", given);
// An agent that fails has said why, and a stack of ours would only bury that.
await run(["sh", "-c", `git init --quiet && exec ${command}`], { cwd: project }).catch(() =>
  Deno.exit(1)
);
