// The processes that change what a process tree means: sandboxes and containers.

import type { Tree, TreeProcess } from "../system/processes/walk.ts";
import { programOf } from "./launch.ts";
import { SHELLS } from "./shells.ts";

/** These end every process inside them when the command ends. */
const SANDBOXES = ["codex-linux-sandbox", "bwrap"];

/** Programs that are often the first process of a container. They matter only where its variables cannot be seen. */
const CONTAINER_STARTERS = [
  "tini",
  "tini-static",
  "docker-init",
  "dumb-init",
  "catatonit",
  "podman-init",
  "firejail",
];

/** The name of the sandbox that this process is, if it is one. */
export function sandboxName(process: TreeProcess): string | undefined {
  const { name } = programOf(process);
  return SANDBOXES.find((sandbox) => sandbox === name);
}

/** Whether the tree ends at a sandbox or a container that was given one of these variables from outside. */
export function hidesAgent({ processes }: Tree, variables: readonly string[]): boolean {
  const first = processes.at(-1);
  if (!first) return false;
  if (sandboxName(first)) return true;
  // Only the first process of all can be a container's. A tree that ends earlier just has a gap.
  if (first.hasVariable) return first.pid === 1 && variables.some(first.hasVariable);
  // `docker run` often makes a shell the first process. A login shell, with its dash, is not matched.
  return [...CONTAINER_STARTERS, ...SHELLS].includes(programOf(first).name ?? "");
}
