// Finds the processes that show a person at work: a shell that someone types in, or an editor.

import type { TreeProcess } from "../system/processes/walk.ts";
import type { ReadVariable } from "../system/runtime/globals.ts";
import { isEditor, isInBatchMode } from "./editors.ts";
import { sandboxName } from "./enclosures.ts";
import { isInterpreter, programOf } from "./launch.ts";
import { isInteractiveShell, SHELLS } from "./shells.ts";

/** Agents reach a shell through these, which may give it a terminal or not name it. */
const WRAPPERS = ["script", "expect", "unbuffer", "socat", "sudo", "su", "doas"];

/** As in `uv run`, `direnv exec` and `pixi shell`. */
const LAUNCHING_WORDS = ["run", "exec", "x", "shell"];

/** Whether someone may type in this process. `curl | bash` has the same arguments, but reads a pipe. */
export function isTypedIn({ argv, readsTerminal }: TreeProcess): boolean {
  return isInteractiveShell(argv) && readsTerminal?.() !== false;
}

/**
 * The nearest process that can outlast, by days, the agent that started it: a shell that someone
 * types in, an editor, or else whatever holds our terminal, such as a tmux server.
 */
export function personsProcess(
  processes: readonly TreeProcess[],
  read: ReadVariable,
  hasTerminal: () => boolean,
): TreeProcess | undefined {
  const nearest = processes.find((process) => isTypedIn(process) || isEditor(process, read));
  if (nearest) return nearest;
  // The first process of all may read the console, which shows no person.
  const lastReader = processes.slice(0, -1).map((it) => it.readsTerminal?.()).lastIndexOf(true);
  return lastReader >= 0 || hasTerminal() ? processes[lastReader + 1] : undefined;
}

/** Whether a process only starts the shell below it. Any other is taken for a person's terminal. */
function isLauncher(process: TreeProcess, shell: TreeProcess): boolean {
  const name = programOf(process).name?.replace(/^-/, "") ?? "";
  if ([...WRAPPERS, ...SHELLS].includes(name) || isInterpreter(name) || sandboxName(process)) {
    return true;
  }
  const args = process.argv.flatMap((word) => word.split(" ")).slice(1);
  if (LAUNCHING_WORDS.includes(args[0] ?? "")) return true;
  // `xterm -e bash` names its shell too, but makes a terminal where a launcher passes its own on.
  return !args.includes("-e") && process.readsTerminal?.() !== false &&
    args.some((word) => programOf({ argv: [word] }).name === programOf(shell).name);
}

/** Whether these processes, which lie between us and a live agent, show that a person typed the command. */
export function showsPerson(between: readonly TreeProcess[], read: ReadVariable): boolean {
  return between.some((process, index) => {
    if (isEditor(process, read)) return !isInBatchMode(process);
    const child = between[index - 1];
    return !!child && isTypedIn(child) && !isLauncher(process, child);
  });
}
