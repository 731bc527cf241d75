// Installs agents in a cache outside the checkout.

import { join } from "node:path";
import { fromCondaForge, inCache, installFromPyPi, once } from "../../support/cache.ts";
import { npmCommand, npmInstall } from "../../support/install.ts";
import { runIsolated, SYSTEM_PATH } from "../../support/isolation.ts";
import { capture, runtimePaths, withTempDir, writeFile } from "../../support/project.ts";
import type { Recipe } from "../recipes/recipe.ts";
import { nameOf } from "../recipes/all.ts";

/** An agent that is ready to run. */
export interface Installed {
  version: string;
  folder: string;
}

/** Its package holds VS Code, whose own dependencies its install script would fetch. */
async function installCodeServer(folder: string, spec: string): Promise<void> {
  await npmInstall(folder, ["playwright-core@1.64.1"]);
  const packed = await capture([...npmCommand(), "pack", "--silent", spec], { cwd: folder });
  await capture(["tar", "xzf", packed.trim()], { cwd: folder });
  for (const part of ["package", "package/lib/vscode", "package/lib/vscode/extensions"]) {
    await capture([...npmCommand(), "install", "--omit=dev", "--ignore-scripts", "--no-audit"], {
      cwd: join(folder, part),
    });
  }
}

/** Installs an agent without its scripts, then runs the one that it needs in isolation. */
export async function installAgent(
  recipe: Recipe,
  isLatest: boolean,
  nodeFolder: string,
): Promise<Installed> {
  if (recipe.installer === "conda-forge") {
    return {
      version: recipe.version,
      folder: await fromCondaForge(`${recipe.package}=${recipe.version}`),
    };
  }
  if (recipe.installer === "pypi") {
    const folder = inCache(`${nameOf(recipe)}@${recipe.version}`);
    const specs = [`${recipe.package}==${recipe.version}`, ...recipe.alsoInstalls ?? []];
    await once(folder, () => installFromPyPi(folder, specs, recipe.python));
    return { version: recipe.version, folder };
  }
  const version = isLatest
    ? (await capture([...npmCommand(), "view", `${recipe.package}@latest`, "version"])).trim()
    : recipe.version;
  const folder = inCache(`${nameOf(recipe)}@${version}`);
  await once(folder, async () => {
    const spec = `${recipe.package}@${version}`;
    if (recipe.installer === "bun") {
      writeFile(folder, "package.json", { private: true, overrides: recipe.overrides });
      await capture([runtimePaths().bun, "add", "--ignore-scripts", spec], { cwd: folder });
    } else if (recipe.installer === "code-server") await installCodeServer(folder, spec);
    else await npmInstall(folder, [spec]);
    const { installScript } = recipe;
    if (!installScript) return;
    const cwd = join(folder, "node_modules", recipe.package);
    const PATH = `${nodeFolder}:${SYSTEM_PATH}`;
    await withTempDir((HOME) => runIsolated(["node", installScript], cwd, { PATH, HOME }, 300));
  });
  return { version, folder };
}
