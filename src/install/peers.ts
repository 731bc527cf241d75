// Loads the optional peers that the hooks commands need, and says in one message how to get them all.

import { addCommand, fetchingSpecifier, packageManager } from "../system/runtime/modules.ts";
import { has } from "../system/runtime/project.ts";
import { ownArguments, workingFolder } from "../system/runtime/self.ts";
import { shellWord } from "../util/text.ts";

interface Peers {
  esbuild: typeof import("esbuild");
  "jsonc-parser": typeof import("jsonc-parser");
  "smol-toml": typeof import("smol-toml");
  unbash: typeof import("unbash");
}

/** Each name stands in a plain `import()`, since JSR and bundlers follow no other. */
const PEERS: { [Name in keyof Peers]: { version: string; load(): Promise<Peers[Name]> } } = {
  esbuild: { version: "0.28", load: () => import("esbuild").catch(fetched("esbuild")) },
  "jsonc-parser": {
    version: "3",
    load: () => import("jsonc-parser").catch(fetched("jsonc-parser")),
  },
  "smol-toml": { version: "1", load: () => import("smol-toml").catch(fetched("smol-toml")) },
  unbash: { version: "6", load: () => import("unbash").catch(fetched("unbash")) },
};

const loaded: Partial<Peers> = {};

/** A peer with its version, as a package manager takes it. */
export function specOf(name: keyof Peers): string {
  return `${name}@${PEERS[name].version}`;
}

function fetched<Name extends keyof Peers>(name: Name): (cause: unknown) => Promise<Peers[Name]> {
  return (cause) => {
    const specifier = fetchingSpecifier(specOf(name));
    return specifier ? import(specifier) : Promise.reject(cause);
  };
}

/** Loads every peer that is there. It must be awaited before `peer`. */
export async function loadPeers(): Promise<void> {
  await Promise.allSettled(
    Object.entries(PEERS).map(async ([name, { load }]) =>
      Object.assign(loaded, { [name]: await load() })
    ),
  );
}

/** The error that names every peer that is missing, with the one command that gets them. */
export function missingPeers(): Error {
  const names = Object.keys(PEERS) as (keyof Peers)[];
  const missing = names.filter((name) => !loaded[name]);
  // A copy that npx has fetched sees no package of the project, so it needs them all beside it.
  const isFetched = import.meta.url.includes("/_npx/") || !has(workingFolder(), "package.json");
  const command = isFetched && packageManager() === "npm"
    ? ["npx -y -p is-ai-agent", ...names.map((name) => `-p ${specOf(name)}`), "is-ai-agent"]
      .concat(ownArguments().map(shellWord)).join(" ")
    : addCommand([
      ...isFetched ? ["is-ai-agent"] : [],
      ...(isFetched ? names : missing).map(specOf),
    ]);
  return new Error(`this command needs ${missing.join(", ")}. Run: ${command}`);
}

/** A peer. Throws if it is missing. */
export function peer<Name extends keyof Peers>(name: Name): Peers[Name] {
  const found = loaded[name];
  if (!found) throw missingPeers();
  return found;
}
