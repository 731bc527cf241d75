// The processes that change what a process tree means: editors, sandboxes and containers.

import type { Tree, TreeProcess } from "../system/walk.ts";
import { programOf } from "./launch.ts";
import { isInteractiveShell } from "./shells.ts";

/** VS Code and its forks start their terminals, tasks and extensions below a process with one of these flags. */
const EDITOR_FLAGS = ["--type=ptyHost", "--type=extensionHost", "--type=utility"];

/** These end every process inside them when the command ends. */
const SANDBOXES = ["codex-linux-sandbox", "bwrap"];

/** The first process of a container or another jail. Behind one that is not listed, an agent may be missed. */
// deno-fmt-ignore
const OTHER_ENCLOSURES = [
  "tini", "tini-static", "docker-init", "dumb-init", "catatonit", "podman-init", "firejail", "nsjail",
  "unshare",
];

/** Whether this is the part of an editor that runs commands. The flag may be inside a rewritten title. */
export function isEditor({ argv }: TreeProcess): boolean {
  const words = [...argv[0]?.split(" ") ?? [], ...argv.slice(1)];
  return words.some((word) => EDITOR_FLAGS.includes(word));
}

/** The name of the sandbox that this process is, if it is one. */
export function sandboxName(process: TreeProcess): string | undefined {
  return SANDBOXES.find((name) => name === programOf(process).name);
}

/** Whether the tree ends at the first process of a sandbox or a container, which hides all that is above it. */
export function isEnclosed({ processes }: Tree): boolean {
  const first = processes.at(-1);
  if (!first) return false;
  // `docker run -it` makes a shell the first process. A login shell, with its dash, comes from elsewhere.
  return [...SANDBOXES, ...OTHER_ENCLOSURES].includes(programOf(first).name ?? "") ||
    (!first.argv[0]?.startsWith("-") && isInteractiveShell(first.argv));
}
