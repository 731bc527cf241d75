// Chooses the caller, by weighing the variables against the process tree and the terminal.

import { CATALOGUE } from "../core/catalogue.ts";
import {
  entryFor,
  envSignal,
  holds,
  isFalse,
  isTrue,
  type Match,
  matches,
  NAME_VARIABLES,
  OVERRIDE,
} from "../core/engine.ts";
import type { AgentId } from "../core/generated_ids.ts";
import type { Answer, DetectOptions } from "../core/types.ts";
import { type ReadVariable, variableReader } from "../system/runtime/globals.ts";
import type { Tree } from "../system/processes/walk.ts";
import { type Caller, type Choice, describeCaller } from "./describe_caller.ts";
import { hidesAgent, sandboxName } from "./enclosures.ts";
import { type AgentProcess, agentProcesses, type Ancestor, mergeNeighbours } from "./identify.ts";
import { isTypedIn, showsPerson } from "./person.ts";
import { type Evidence, goneAgents, isStale, withoutStale } from "./stale.ts";
import { ALL_TRAITS, traitsOf } from "./traits.ts";

/** What is known besides the variables. Each is asked for only if it can change the answer. */
export interface Surroundings {
  hasTerminal(): boolean;
  /** `isMarked` says whether a variable shows an agent, which can make a slow look worth its time. */
  readTree(isMarked: boolean): Tree;
}

/** A signal that does not show the caller, and why. */
export interface Discount {
  id: AgentId;
  signal: Answer["signal"];
  /** The agent says that a person typed this, people set the marker too, or it outlived its agent. */
  reason: "person" | "weak" | "stale";
  /** For `person`: the variable in which the agent says so. */
  sign?: string;
}

/** The answer, and what was set aside on the way to it. */
export interface Verdict {
  caller: Caller | null;
  discounts: Discount[];
}

/** For each agent that says that a person typed this command, the variable in which it says so. */
type PersonSigns = ReadonlyMap<AgentId, string>;

/** Whether a variable backs a process that only its name shows. */
function isConfirmed(id: AgentId, found: Match[], read: ReadVariable): boolean {
  const variables = [
    ...entryFor(id)?.sessionVariables ?? [],
    ...traitsOf(id).sharedName?.variables ?? [],
  ];
  return found.some((match) => match.id === id && !isWeak(match)) ||
    variables.some((name) => read(name)?.trim());
}

/** `mayBeTyped` says whether the command is on a terminal, or below a shell that someone types in. */
function personSigns(found: Match[], read: ReadVariable, mayBeTyped: () => boolean): PersonSigns {
  const signs = new Map<AgentId, string>();
  for (const [id, { personSign, setsMarkersOf }] of ALL_TRAITS) {
    if (!personSign || !holds(personSign, read)) continue;
    const isModels = personSign.isInherited &&
      (entryFor(id)?.sessionVariables?.some((name) => read(name)?.trim()) ||
        (found.some((match) => match.id === id && !isWeak(match)) && !mayBeTyped()));
    if (isModels) continue;
    signs.set(id, personSign.variable);
    if (setsMarkersOf) signs.set(setsMarkersOf, personSign.variable);
  }
  return signs;
}

function gatherEvidence(
  all: Match[],
  read: ReadVariable,
  { hasTerminal, readTree }: Surroundings,
): Evidence & { signs: PersonSigns; agents: AgentProcess[] } {
  const found = all.filter(({ id }) => id !== "unknown");
  const tree = readTree(found.length > 0);
  // A sandbox numbers its processes afresh, so a pid from outside would name the wrong one.
  const readPid: ReadVariable = (name) =>
    read(name) && !hidesAgent(tree, [name]) ? read(name) : undefined;
  const agents = agentProcesses(tree.processes, readPid)
    .filter(({ id, isDoubtful }) => !isDoubtful || isConfirmed(id, found, read));
  const [nearest] = agents;
  const between = tree.processes.slice(0, nearest?.index ?? 0);
  const own = nearest && tree.processes[nearest.index];
  const signs = personSigns(found, read, () => between.some(isTypedIn) || hasTerminal());
  const typedAt = nearest && signs.has(nearest.id) ? own : undefined;
  // A person between us and the nearest agent is below all the others too. None is in its sandbox.
  const isPerson = !!typedAt || (!!own && !sandboxName(own) && showsPerson(between, read));
  const [above, abovePerson] = isPerson ? [[], agents.map(({ id }) => id)] : [agents, []];
  return { read, found, tree, above, abovePerson, typedAt, hasTerminal, signs, agents };
}

function isWeak({ id, signal }: Match): boolean {
  if (signal.type !== "env") return false;
  const { setsAgentName, weakMarkers = [] } = traitsOf(id);
  if (signal.name === "AGENT") return !setsAgentName;
  return isFalse(signal.value) || weakMarkers.includes(signal.name);
}

function discountFor(
  match: Match,
  signs: PersonSigns,
  gone: readonly AgentId[],
  evidence: Evidence,
): Discount | undefined {
  const sign = signs.get(match.id);
  if (sign) return { ...match, reason: "person", sign };
  if (isWeak(match)) return { ...match, reason: "weak" };
  return isStale(match, gone, evidence) ? { ...match, reason: "stale" } : undefined;
}

function processMatch({ id, program }: Ancestor): Choice {
  return { id, signal: { type: "process", name: program } };
}

/** The nearest agent in the tree. Without its marker, a shell on a terminal below it may be a person's. */
function nearestAgent(
  agents: AgentProcess[],
  counted: Match[],
  { found, tree, hasTerminal }: Evidence,
): Choice | undefined {
  const mayBeTyped = (id: AgentId, index: number): boolean =>
    traitsOf(id).keepsTerminalFromModel || tree.processes.slice(0, index).some(isTypedIn);
  const nearest = agents.find(({ id, index }) =>
    found.some((match) => match.id === id || match.id === traitsOf(id).setsMarkersOf) ||
    !(mayBeTyped(id, index) && hasTerminal())
  );
  if (!nearest) return undefined;
  const match = counted.find(({ id }) => id === nearest.id) ?? processMatch(nearest);
  return { ...match, chain: mergeNeighbours(agents.slice(agents.indexOf(nearest))) };
}

/**
 * The first agent that has a signal which counts: one that names itself, or else the first in the
 * catalogue. The ranks of `detect()` would put Amazon Q before Kiro, which copies its marker.
 */
function markedAgent(counted: Match[]): Choice | undefined {
  const placeOf = ({ id, signal }: Match): number => {
    if (signal.type === "env" && NAME_VARIABLES.includes(signal.name)) return -1;
    return traitsOf(id).hostsAgents ? CATALOGUE.length : CATALOGUE.findIndex((it) => it.id === id);
  };
  return [...counted].sort((one, other) => placeOf(one) - placeOf(other))[0];
}

/** An agent that we do not know, which `AI_AGENT`, `AGENT` or `IS_AI_AGENT` claims. */
function unknownAgent(all: Match[], isPerson: boolean, read: ReadVariable): Choice | undefined {
  if (!isPerson && all[0]?.id === "unknown") return all[0];
  return isTrue(read(OVERRIDE)) ? { id: "unknown", signal: envSignal(OVERRIDE, read) } : undefined;
}

/** Applies the rules, which docs/detection.md lists in the same order. */
export function judgeCaller(
  options: DetectOptions | undefined,
  surroundings: Surroundings,
): Verdict {
  const read = variableReader(options?.env);
  if (!options?.ignoreOverride && isFalse(read(OVERRIDE))) return { caller: null, discounts: [] };
  const all = matches(options, read);
  const evidence = gatherEvidence(all, read, surroundings);
  const { found, above, abovePerson, tree, signs } = evidence;

  const gone = goneAgents(evidence);
  const counted = found.filter((match) => !discountFor(match, signs, gone, evidence));
  const agents = above.filter(({ id }) => !signs.has(id));
  const choice = nearestAgent(agents, counted, evidence) ?? markedAgent(counted) ??
    unknownAgent(all, signs.size > 0 || abovePerson.length > 0, read);

  const discounts = found.flatMap((match) => discountFor(match, signs, gone, evidence) ?? []);
  for (const ancestor of mergeNeighbours(evidence.agents)) {
    const sign = signs.get(ancestor.id);
    if (sign) discounts.push({ ...processMatch(ancestor), reason: "person", sign });
  }
  return {
    caller: choice
      ? describeCaller(choice, tree, withoutStale(read, [...gone, ...abovePerson]))
      : null,
    discounts,
  };
}
