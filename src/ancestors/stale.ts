// Finds the variables that have outlived the agent that set them.

import type { CatalogueEntry } from "../core/catalogue_entry.ts";
import { entryFor, type Match } from "../core/engine.ts";
import type { ReadVariable } from "../system/variables.ts";
import type { Tree } from "../system/walk.ts";
import { hidesAgent, isEditor } from "./enclosures.ts";
import type { Ancestor } from "./identify.ts";
import { isInteractiveShell } from "./shells.ts";

/** All that is known about this process. */
export interface Evidence {
  read: ReadVariable;
  /** The matches that name a known agent. */
  found: Match[];
  tree: Tree;
  ancestors: Ancestor[];
  hasTerminal(): boolean;
}

function variableOf({ signal }: Match): string {
  return signal.type === "env" ? signal.name : "";
}

function isFromOwnProcess({ hasOwnProcess = [] }: CatalogueEntry, variable: string): boolean {
  return hasOwnProcess === true || hasOwnProcess.includes(variable);
}

/** With neither a pid nor a session id, a marker may have been typed by hand. */
function wasSetByAgent(entry: CatalogueEntry, read: ReadVariable): boolean {
  return [entry.pidVariable, ...entry.sessionVariables ?? []]
    .some((name) => name && isFromOwnProcess(entry, name) && read(name)?.trim());
}

/** An editor, or a shell that someone types in, can last for days after the agent that started it. */
function isInPersonsPlace({ tree, hasTerminal }: Evidence): boolean {
  return tree.processes.some(isEditor) ||
    (hasTerminal() && tree.processes.some(({ argv }) => isInteractiveShell(argv)));
}

/** The agents that left variables here, and have gone. */
export function goneAgents(evidence: Evidence): CatalogueEntry[] {
  const { found, read, tree, ancestors } = evidence;
  const missing = found.flatMap(({ id }) => entryFor(id) ?? []).filter((entry) =>
    !ancestors.some(({ id }) => id === entry.id) && wasSetByAgent(entry, read)
  );
  const isProven = missing.length > 0 && tree.isWhole && isInPersonsPlace(evidence);
  return isProven
    ? missing.filter(({ id }) =>
      !hidesAgent(tree, found.filter((match) => match.id === id).map(variableOf))
    )
    : [];
}

/** Whether one of the agents that have gone left this match behind. */
export function isStale(match: Match, gone: readonly CatalogueEntry[]): boolean {
  return gone.some((entry) =>
    (entry.id === match.id || entry.setsMarkersOf === match.id) &&
    isFromOwnProcess(entry, variableOf(match))
  );
}

/** A reader that leaves out what a process that has gone set, so that its editor's own agent does not report it. */
export function withoutStale(read: ReadVariable, gone: readonly CatalogueEntry[]): ReadVariable {
  const stale = gone.flatMap(({ hasOwnProcess = [] }) =>
    hasOwnProcess === true ? [] : hasOwnProcess
  );
  return (name) => stale.includes(name) ? undefined : read(name);
}
