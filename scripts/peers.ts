// The other detectors, which the benchmark and the comparison install beside ours.

import { installPackage } from "./install.ts";
import { fromRoot, run } from "./project.ts";

const PEER_VERSIONS = {
  "am-i-vibing": "0.5.0",
  "std-env": "4.3.0",
  "@vercel/detect-agent": "2.0.0",
};

/** Builds our package and installs it in `dir`, with the peers and any `others`. */
export async function installBesidePeers(dir: string, others: string[] = []): Promise<void> {
  console.error("Building and installing…");
  await run([Deno.execPath(), "run", "-A", "scripts/build_tsc.ts"]);
  const peers = Object.entries(PEER_VERSIONS).map(([name, version]) => `${name}@${version}`);
  await installPackage(fromRoot(), dir, [...peers, ...others]);
}
