// Finds the processes that show a person at work: a shell that someone types in, or an editor.

import type { TreeProcess } from "../system/processes/walk.ts";
import { isEditor, sandboxName } from "./enclosures.ts";
import { isInterpreter, programOf } from "./launch.ts";
import { isInteractiveShell, SHELLS } from "./shells.ts";

/** Agents reach a shell through these. Any other program that holds one is taken for a person's. */
// deno-fmt-ignore
const WRAPPERS = [
  "script", "expect", "unbuffer", "socat", "sudo", "su", "doas", "env", "timeout", "setsid", "nohup",
];

/** These also run single commands for a person, as `:!` does. One that is missing is known by its shell. */
const TEXT_EDITORS = ["vi", "vim", "nvim", "emacs", "nano", "hx", "micro", "kak"];

/** Whether someone may type in this process. `curl | bash` has the same arguments, but reads a pipe. */
export function isTypedIn({ argv, readsTerminal }: TreeProcess): boolean {
  return isInteractiveShell(argv) && readsTerminal?.() !== false;
}

/** The nearest shell or editor that can outlast, by days, the agent that started it. */
export function personsPlace(processes: readonly TreeProcess[]): TreeProcess | undefined {
  return processes.find((process) => isTypedIn(process) || isEditor(process));
}

function holdsPersonsShell(process: TreeProcess): boolean {
  const name = programOf(process).name?.replace(/^-/, "") ?? "";
  return ![...WRAPPERS, ...SHELLS].includes(name) && !isInterpreter(name) && !sandboxName(process);
}

/** Whether these processes, which lie between us and a live agent, show that a person typed the command. */
export function showsPerson(between: readonly TreeProcess[], hasTerminal: () => boolean): boolean {
  return between.some((process, index) => {
    const child = between[index - 1];
    if (child && isTypedIn(child) && (isEditor(process) || holdsPersonsShell(process))) return true;
    return TEXT_EDITORS.includes(programOf(process).name ?? "") && hasTerminal();
  });
}
