// Knows an editor among the processes. What runs from one is a person's command.

import type { TreeProcess } from "../system/processes/walk.ts";
import type { ReadVariable } from "../system/runtime/globals.ts";
import { isInterpreter, launchOf, programOf } from "./launch.ts";
import { SHELLS } from "./shells.ts";

/** VS Code and its forks start their terminals, tasks and extensions below a process with one of these flags. */
const VS_CODE_FLAGS = ["--type=ptyHost", "--type=extensionHost", "--type=utility"];

/** An agent opens the editor that these name, so one that is not in our list is known too. */
export const EDITOR_VARIABLES: readonly string[] = ["VISUAL", "EDITOR"];

// deno-fmt-ignore
const EDITORS = [
  "vi", "vim", "gvim", "nvim", "neovide", "emacs", "nano", "hx", "helix", "micro", "kak", "kate",
  "zed", "sublime",
];

/** Jupyter's servers, as commands and as Python modules. A kernel is not listed, since `nbconvert` and agents start kernels too. */
// deno-fmt-ignore
const NOTEBOOK_SERVERS = [
  "jupyter-server", "jupyter-lab", "jupyter-notebook", "jupyter-nbclassic", "jupyter-labhub",
  "jupyterhub-singleuser", "jupyter_server", "jupyterlab", "notebook", "nbclassic",
];

/** With one of these, an editor runs a script and nobody types in it. */
const BATCH_FLAGS = ["--headless", "-es", "-Es", "-l", "--batch", "-batch", "--script", "-script"];

/** Whether this is the part of VS Code that runs commands. The flag may be inside a rewritten title. */
export function isVsCode({ argv }: TreeProcess): boolean {
  const words = [...argv[0]?.split(" ") ?? [], ...argv.slice(1)];
  return words.some((word) => VS_CODE_FLAGS.includes(word));
}

/** `vim.basic`, `emacs-nox`, `Emacs-arm64-11` and `sublime_text` are known by their first word. */
function familyOf(name = ""): string {
  return [".", "-", "_"].reduce((rest, mark) => rest.split(mark, 1)[0] ?? "", name.toLowerCase());
}

/** Whether this process is an editor. */
export function isEditor(process: TreeProcess, read: ReadVariable): boolean {
  const { name } = programOf(process);
  if (isVsCode(process) || EDITORS.includes(familyOf(name))) return true;
  if (NOTEBOOK_SERVERS.includes(launchOf(process)?.name ?? "")) return true;
  if (!name || isInterpreter(name) || SHELLS.includes(name)) return false;
  return EDITOR_VARIABLES.some((each) => programOf({ argv: [read(each) ?? ""] }).name === name);
}

/** Whether an editor was started to run a script. */
export function isInBatchMode(process: TreeProcess): boolean {
  // Emacs loads a file with -l, and stays open.
  const isEmacs = familyOf(programOf(process).name) === "emacs";
  return process.argv.some((word) => BATCH_FLAGS.includes(word) && !(isEmacs && word === "-l"));
}
