// Installs agents in a cache outside the checkout.

import { join } from "node:path";
import { inCache, once } from "../support/cache.ts";
import { npmCommand, npmInstall } from "../support/install.ts";
import { runIsolated, SYSTEM_PATH } from "../support/isolation.ts";
import { capture, withTempDir } from "../support/project.ts";
import type { Recipe } from "./recipes.ts";

/** An agent that is ready to run. */
export interface Installed {
  version: string;
  folder: string;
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
