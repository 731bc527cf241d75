// Finds the variables that have outlived the agent that set them.

import { entryFor, type Match } from "../core/engine.ts";
import type { AgentId } from "../core/generated_ids.ts";
import type { ReadVariable } from "../system/runtime/globals.ts";
import type { Tree, TreeProcess } from "../system/processes/walk.ts";
import { isVsCode } from "./editors.ts";
import { hidesAgent } from "./enclosures.ts";
import type { AgentProcess } from "./identify.ts";
import { launchOf } from "./launch.ts";
import { personsProcess } from "./person.ts";
import { traitsOf } from "./traits.ts";

/** All that is known about this process. */
export interface Evidence {
  read: ReadVariable;
  /** The matches that name a known agent. */
  found: Match[];
  tree: Tree;
  /** The agents above us with no person in between, nearest first. */
  above: AgentProcess[];
  /** The agents that are alive, but above a person's editor. */
  abovePerson: AgentId[];
  /** The process of the agent that says that a person typed this command. */
  typedAt: TreeProcess | undefined;
  hasTerminal(): boolean;
}

function variableOf({ signal }: Match): string {
  return signal.type === "env" ? signal.name : "";
}

function isFromOwnProcess(id: AgentId, variable: string): boolean {
  const { hasOwnProcess = [] } = traitsOf(id);
  return hasOwnProcess === true || hasOwnProcess.includes(variable);
}

/** A person may type one marker, but not a pid, a session id or a second variable. */
function wasSetByAgent(id: AgentId, markers: readonly string[], read: ReadVariable): boolean {
  const { pidVariable, versionVariable, attendedVariable, alsoSets = [] } = traitsOf(id);
  const setAmong = (names: (string | undefined)[]): Set<unknown> =>
    new Set(names.filter((name) => name && isFromOwnProcess(id, name) && read(name)?.trim()));
  // A name in AI_AGENT is among the markers if it is this agent's.
  const version = versionVariable === "AI_AGENT" ? undefined : versionVariable;
  return setAmong([pidVariable, ...entryFor(id)?.sessionVariables ?? []]).size > 0 ||
    setAmong([...markers, ...alsoSets, version, attendedVariable]).size > 1;
}

/** Whether its variables can be read. VS Code writes its title over them. */
function showsVariables(process: TreeProcess): boolean {
  return !isVsCode(process) && !!process.hasVariable?.("PATH");
}

/** A launcher may load the agent into a script of its own, such as Happy's `claude_local_launcher.cjs`. */
function mayHoldAgent(process: TreeProcess, id: AgentId): boolean {
  const launch = launchOf(process);
  const words = launch?.script ? launch.path.split("/").at(-1)?.split(/[-_.]/) : [];
  return !!entryFor(id)?.programs?.some((program) => words?.includes(program));
}

function hasGone(id: AgentId, { found, read, tree, typedAt, hasTerminal }: Evidence): boolean {
  const markers = found.filter((match) => match.id === id).map(variableOf);
  if (!tree.isWhole || !wasSetByAgent(id, markers, read) || hidesAgent(tree, markers)) return false;
  const person = typedAt ?? personsProcess(tree.processes, read, hasTerminal);
  if (!person) return false;
  // If it was started without them, they were typed in it, or set by a live agent that we do not know.
  if (showsVariables(person)) return markers.some((name) => person.hasVariable?.(name));
  const below = tree.processes.slice(0, tree.processes.indexOf(person));
  return hasTerminal() || !below.some((process) => mayHoldAgent(process, id));
}

/** The agents that left variables here, and have gone. */
export function goneAgents(evidence: Evidence): AgentId[] {
  return [...new Set(evidence.found.map(({ id }) => id))].filter((id) =>
    !evidence.above.some((agent) => agent.id === id) && hasGone(id, evidence)
  );
}

/** Whether this match was left behind by an agent that has gone, or by one that opened a person's editor. */
export function isStale(match: Match, gone: readonly AgentId[], evidence: Evidence): boolean {
  if (evidence.above.some(({ id }) => id === match.id)) return false;
  const isSetBy = (id: AgentId): boolean =>
    id === match.id || traitsOf(id).setsMarkersOf === match.id;
  const isOwn = (id: AgentId): boolean => isFromOwnProcess(id, variableOf(match));
  return gone.some((id) => isSetBy(id) && isOwn(id)) ||
    evidence.abovePerson.some((id) => isSetBy(id) && (isOwn(id) || !traitsOf(id).hasOwnProcess));
}

/** A reader that leaves out what these agents' processes set, so that an editor's own agent does not report it. */
export function withoutStale(read: ReadVariable, agents: readonly AgentId[]): ReadVariable {
  const stale = agents.flatMap((id) => {
    const { hasOwnProcess = [] } = traitsOf(id);
    return hasOwnProcess === true ? [] : hasOwnProcess;
  });
  return (name) => stale.includes(name) ? undefined : read(name);
}
