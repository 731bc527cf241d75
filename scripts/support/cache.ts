// Programs that are installed once, in a cache outside the checkout.

import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { messageOf } from "../../src/util/errors.ts";
import { capture, which } from "./project.ts";

/** The path of an entry in the cache. */
export function inCache(name: string): string {
  return join(Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache"), "is-ai-agent", name);
}

/** Fills a folder unless an earlier run finished doing so. */
export async function once(folder: string, fill: () => Promise<unknown>): Promise<void> {
  const stamp = join(folder, ".complete");
  if (existsSync(stamp)) return;
  rmSync(folder, { recursive: true, force: true });
  await fill();
  writeFileSync(stamp, "");
}

/** The folder of a package from conda-forge, such as `nodejs=24`. Needs micromamba the first time. */
export async function fromCondaForge(spec: string, platform?: string): Promise<string> {
  const folder = inCache([spec.replace("=", "@"), platform].filter(Boolean).join("-"));
  const source = [
    "--override-channels",
    "-c",
    "conda-forge",
    ...platform ? ["--platform", platform] : [],
  ];
  await once(
    folder,
    () => capture([which("micromamba"), "create", "-y", "-p", folder, ...source, spec]),
  );
  return folder;
}

/** Makes `folder` a Python environment with these packages from PyPI. */
export async function installFromPyPi(
  folder: string,
  specs: readonly string[],
  version = "3.12",
): Promise<void> {
  const python = join(await fromCondaForge(`python=${version}`), "bin/python");
  // pip takes many minutes to resolve some agents' dependencies, and uv takes seconds.
  const uv = join(await fromCondaForge("uv"), "bin/uv");
  await capture([uv, "venv", "--quiet", "--python", python, folder]);
  await capture([uv, "pip", "install", "--quiet", "--python", folder, ...specs]);
}

/** The folder of a Node 24 or later: the one on PATH, or conda-forge's. */
export async function recentNodeFolder(): Promise<string> {
  const node = Deno.realPathSync(which("node"));
  if (parseInt(await capture([node, "-p", "process.versions.node"])) >= 24) return dirname(node);
  try {
    return join(await fromCondaForge("nodejs=24"), "bin");
  } catch (error) {
    throw new Error(`this needs Node 24 on PATH, or micromamba to fetch it: ${messageOf(error)}`);
  }
}
