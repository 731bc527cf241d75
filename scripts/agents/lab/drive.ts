// Runs inside the namespaces: starts the model, then the agent, and notes what the model got.

import { appendFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { HOSTS } from "../../../src/hooks/hosts/table.ts";
import { hookManifest, type HostId, type ManifestOptions } from "../../../src/hooks/mod.ts";
import { run, shellLine, which, writeFile } from "../../support/project.ts";
import { type Call, serveModel } from "./model.ts";
import type { Lab, Recipe } from "../recipes/recipe.ts";
import { recipeNamed } from "../recipes/all.ts";

/** What the innermost agent is made to do. */
export interface Script {
  /** A string is a command for its shell tool. */
  steps: (string | Call)[];
  /** Shell lines to run in its place, with its settings. In them, `agent` starts it, and `open_agent` opens it in tmux. */
  instead?: string;
  /** Shell lines to run once it has exited. */
  after?: string;
  /** Shell lines to run before it, with its settings. */
  before?: string;
  /** Its hook, in place of the probe. */
  hook?: { script: string; events: ManifestOptions["events"] };
  /** Whether it is given the MCP server `lab`. */
  hasMcpServer?: boolean;
  /** More files, by their path in the home folder. An object is written as JSON. */
  files?: Record<string, string | object>;
}

/** What to run. The one argument names a file that holds it as JSON. */
export interface Plan extends Script {
  /** Outer first: each agent's command starts the next. */
  agents: { name: string; folder: string }[];
  probe: string;
  home: string;
  project: string;
  /** Where the probe and this script write. It is in the project, which a sandbox lets it write. */
  results: string;
}

const plan: Plan = JSON.parse(Deno.readTextFileSync(Deno.args[0] ?? ""));
const { probe, home, project, results } = plan;
const given: Record<string, string> = Deno.env.toObject();

function hooksFor({ id, host = id as HostId }: Recipe): object {
  const { script = "probe.mjs", events = ["sessionStart", "prompt"] } = plan.hook ?? {};
  const command = shellLine(["node", join(dirname(probe), script), "hook", results, id]);
  return host in HOSTS ? hookManifest({ host, command, events, timeoutMs: 30_000 }) : {};
}

/** Sets an agent up to take these steps, and returns the command that starts it. */
function prepare(
  steps: Script["steps"],
  { name, folder }: Plan["agents"][number],
  index: number,
): string[] {
  const isInnermost = index === plan.agents.length - 1;
  const recipe = recipeNamed(name);
  const url = serveModel(
    steps.map((step) =>
      typeof step === "string" ? { name: recipe.tool, input: recipe.input(step) } : step
    ),
    (body) => appendFileSync(join(results, `${recipe.id}.requests`), `${body}\n`),
  );
  const scripts = dirname(probe);
  const server = { command: which("node"), args: [join(scripts, "mcp_server.mjs"), results] };
  const mcpServers = plan.hasMcpServer ? { lab: server } : {};
  const lab: Lab = { url, home, project, folder, scripts, mcpServers, hooks: hooksFor(recipe) };
  const { env = {}, files = {}, setup = [], argv, interactive = [] } = recipe.launch(lab);
  for (const [path, content] of Object.entries({ ...files, ...plan.files })) {
    writeFile(home, path, content);
  }
  Object.assign(given, env);
  const script = [
    "set -e",
    ...Object.entries(env).map(([name, value]) => `export ${shellLine([`${name}=${value}`])}`),
    ...setup.map(shellLine),
    `agent() { ${shellLine(argv)} < /dev/null; }`,
    `open_agent() { tmux -L lab new-session -d -x 200 -y 50 ${
      shellLine([shellLine(interactive)])
    }; }`,
    plan.before ?? "",
    (isInnermost ? plan.instead : undefined) ??
      `exec ${shellLine(argv)} < /dev/null`,
  ];
  return [shellLine(["sh", writeFile(home, `start-${name}.sh`, script.join("\n"))])];
}

const [command] = plan.agents.reduceRight<Script["steps"]>(prepare, plan.steps);
writeFile(results, "given.json", given);
// An agent that fails has said why, and a stack of ours would only bury that.
for (const line of [`git init --quiet && exec ${command}`, plan.after ?? ":"]) {
  await run(["sh", "-c", line], { cwd: project }).catch(() => Deno.exit(1));
}
