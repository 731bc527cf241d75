// Installs agents, and a Node that they run on, in a cache outside the checkout.

import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { npmCommand, npmInstall } from "../support/install.ts";
import { runIsolated, SYSTEM_PATH } from "../support/isolation.ts";
import { capture, which, withTempDir } from "../support/project.ts";
import type { Recipe } from "./recipes.ts";

const NODE_MAJOR = 24;

/** An agent that is ready to run. */
export interface Installed {
  version: string;
  folder: string;
}

function inCache(name: string): string {
  return join(Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache"), "is-ai-agent", name);
}

/** Fills a folder unless an earlier run finished doing so. */
async function once(folder: string, fill: () => Promise<unknown>): Promise<void> {
  const stamp = join(folder, ".complete");
  if (existsSync(stamp)) return;
  rmSync(folder, { recursive: true, force: true });
  await fill();
  writeFileSync(stamp, "");
}

/** The folder of a Node that is new enough for the agents: the one on PATH, or conda-forge's. */
export async function agentNodeFolder(): Promise<string> {
  const node = Deno.realPathSync(which("node"));
  if (parseInt(await capture([node, "-p", "process.versions.node"])) >= NODE_MAJOR) {
    return dirname(node);
  }
  const folder = inCache(`node@${NODE_MAJOR}`);
  const create = [
    "create",
    "-y",
    "-p",
    folder,
    "--override-channels",
    "-c",
    "conda-forge",
    `nodejs=${NODE_MAJOR}`,
  ];
  try {
    await once(folder, () => capture([which("micromamba"), ...create]));
  } catch (error) {
    const reason = (error as Error).message;
    throw new Error(
      `the agents need Node ${NODE_MAJOR} on PATH, or micromamba to fetch it: ${reason}`,
    );
  }
  return join(folder, "bin");
}

/** Installs an agent without its scripts, then runs the one that it needs in isolation. */
export async function installAgent(
  recipe: Recipe,
  isLatest: boolean,
  nodeFolder: string,
): Promise<Installed> {
  const version = isLatest
    ? (await capture([...npmCommand(), "view", `${recipe.package}@latest`, "version"])).trim()
    : recipe.version;
  const folder = inCache(`${recipe.id}@${version}`);
  await once(folder, async () => {
    await npmInstall(folder, [`${recipe.package}@${version}`]);
    const { installScript } = recipe;
    if (!installScript) return;
    const [cwd, PATH] = [
      join(folder, "node_modules", recipe.package),
      `${nodeFolder}:${SYSTEM_PATH}`,
    ];
    await withTempDir((HOME) => runIsolated(["node", installScript], cwd, { PATH, HOME }, 300));
  });
  return { version, folder };
}
