// Finds the optional peers that the hooks commands need, and fetches the missing ones.

import { builtin } from "../system/runtime/builtins.ts";
import { variableReader } from "../system/runtime/globals.ts";
import { addCommand } from "../system/runtime/modules.ts";
import { foldersFrom } from "../system/runtime/paths.ts";
import { userCacheFolder } from "../system/runtime/platform.ts";
import { has } from "../system/runtime/project.ts";
import { ownRuntime, RUNTIMES } from "../system/runtime/runtimes.ts";
import { workingFolder } from "../system/runtime/self.ts";
import { warn } from "../system/runtime/stdio.ts";
import { attempt } from "../util/errors.ts";
import { escapeControls, stripAnsi } from "../util/text.ts";

interface Peers {
  esbuild: typeof import("esbuild");
  "jsonc-parser": typeof import("jsonc-parser");
  "smol-toml": typeof import("smol-toml");
  unbash: typeof import("unbash");
}

type PeerName = keyof Peers;

/**
 * The peers, at the versions that we test with. Each name stands in a plain `import()`, since JSR and
 * bundlers follow no other form. The `catch` tells a bundler that the peer may be missing.
 */
export const PEERS: Record<PeerName, { version: string; load(): Promise<unknown> }> = {
  esbuild: { version: "0.28.2", load: () => import("esbuild").catch(() => {}) },
  "jsonc-parser": { version: "3.3.1", load: () => import("jsonc-parser").catch(() => {}) },
  "smol-toml": { version: "1.9.1", load: () => import("smol-toml").catch(() => {}) },
  unbash: { version: "6.0.6", load: () => import("unbash").catch(() => {}) },
};
const FETCH_LIMIT_MS = 120_000;

/** The peers that have been loaded, from beside this package or from elsewhere. */
const loaded: Partial<Peers> = {};
const required: Partial<Peers> = {};

/** Loads every peer that is installed beside this package. It must be awaited before `peer`. */
export async function loadPeers(): Promise<void> {
  await Promise.all(
    Object.entries(PEERS).map(async ([name, { load }]) =>
      Object.assign(loaded, { [name]: await load() })
    ),
  );
}

/** The project's folder that has this peer. Another version would give a bundle that a clone cannot make again. */
function projectFolderOf(name: PeerName): string | undefined {
  return foldersFrom(workingFolder()).find((folder) => {
    const manifest = `${folder}/node_modules/${name}/package.json`;
    const version = attempt(() => JSON.parse(builtin("fs").readFileSync(manifest, "utf8")).version);
    return version === PEERS[name].version;
  });
}

function specOf(name: PeerName): string {
  return `${name}@${PEERS[name].version}`;
}

/** Has the user's package manager install these in a new folder, which appears whole or not at all. */
function fetchInto(folder: string, names: readonly PeerName[]): void {
  const fs = builtin("fs");
  fs.mkdirSync(builtin("path").dirname(folder), { recursive: true });
  const draft = fs.mkdtempSync(`${folder}-`);
  try {
    const dependencies = Object.fromEntries(names.map((name) => [name, PEERS[name].version]));
    fs.writeFileSync(`${draft}/package.json`, JSON.stringify({ private: true, dependencies }));
    const { status, stderr, error } = builtin("child_process").spawnSync(
      RUNTIMES[ownRuntime()].install,
      { cwd: draft, shell: true, encoding: "utf8", timeout: FETCH_LIMIT_MS },
    );
    if (status !== 0 || !names.every((name) => has(draft, `node_modules/${name}`))) {
      throw error ?? new Error(stripAnsi(stderr).trim().split("\n")[0]);
    }
    fs.renameSync(draft, folder);
  } catch (error) {
    // Another command may have fetched the same packages at the same time.
    if (!has(folder, ".")) throw error;
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

/** The folder in the user's cache that has all the peers which the project lacks. */
function cachedFolder(): string {
  const names = (Object.keys(PEERS) as PeerName[])
    .filter((name) => !loaded[name] && !projectFolderOf(name));
  const specs = names.map(specOf);
  const cache = builtin("path").join(userCacheFolder(variableReader()), "is-ai-agent");
  // The package for esbuild's program depends on the system, and one home folder may serve several.
  const system = `${builtin("os").type()}-${builtin("os").arch()}`;
  const folder = builtin("path").join(cache, [...specs, system].join("+"));
  if (has(folder, ".")) return folder;
  try {
    fetchInto(folder, names);
  } catch (error) {
    const cause = (error as Error).message;
    throw new Error(
      `cannot fetch ${names.join(", ")} (${cause}). To install them here, run: ${
        addCommand(specs)
      }`,
    );
  }
  warn(escapeControls(`Fetched ${specs.join(", ")} into ${cache}`));
  return folder;
}

/** The folder whose node_modules has a peer that is not beside this package. Throws if it cannot be fetched. */
export function folderOfPeer(name: PeerName): string | undefined {
  return loaded[name] ? undefined : projectFolderOf(name) ?? cachedFolder();
}

/** A peer. Throws if it is missing and cannot be fetched. unbash is only ever bundled. */
export function peer<Name extends Exclude<PeerName, "unbash">>(name: Name): Peers[Name] {
  return loaded[name] ??
    (required[name] ??= builtin("module").createRequire(`${folderOfPeer(name)}/package.json`)(
      name,
    ));
}
