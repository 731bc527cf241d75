// The other detectors, which the benchmark and the comparison install beside ours.

import { buildAndInstall } from "./install.ts";

const PEER_VERSIONS = {
  "am-i-vibing": "0.5.0",
  "std-env": "4.3.0",
  "@vercel/detect-agent": "2.0.0",
};

/** Builds our package and installs it in `dir`, with the peers. */
export function installBesidePeers(dir: string): Promise<void> {
  const peers = Object.entries(PEER_VERSIONS).map(([name, version]) => `${name}@${version}`);
  return buildAndInstall(dir, peers);
}
