// Chooses the caller, by weighing the variables against the process tree and the terminal.

import {
  entryFor,
  envSignal,
  holds,
  isFalse,
  isTrue,
  type Match,
  matches,
  OVERRIDE,
} from "../core/engine.ts";
import type { AgentId } from "../core/generated_ids.ts";
import type { Answer, DetectOptions } from "../core/types.ts";
import { type ReadVariable, variableReader } from "../system/runtime/globals.ts";
import type { Tree } from "../system/processes/walk.ts";
import { type Caller, type Choice, describeCaller } from "./describe_caller.ts";
import { hidesAgent } from "./enclosures.ts";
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

function gatherEvidence(
  all: Match[],
  read: ReadVariable,
  { hasTerminal, readTree }: Surroundings,
): Evidence {
  const found = all.filter(({ id }) => id !== "unknown");
  const tree = readTree(found.length > 0);
  // A sandbox numbers its processes afresh, so a pid from outside would name the wrong one.
  const readPid: ReadVariable = (name) =>
    read(name) && !hidesAgent(tree, [name]) ? read(name) : undefined;
  const isConfirmed = ({ id, isDoubtful }: AgentProcess): boolean =>
    !isDoubtful || found.some((match) => match.id === id && !isWeak(match)) ||
    !!entryFor(id)?.sessionVariables?.some((name) => read(name)?.trim());
  const agents = agentProcesses(tree.processes, readPid).filter(isConfirmed);
  // A person between us and the nearest agent is below all the others too.
  const isPerson = showsPerson(tree.processes.slice(0, agents[0]?.index ?? 0), hasTerminal);
  const [above, abovePerson] = isPerson ? [[], agents.map(({ id }) => id)] : [agents, []];
  return { read, found, tree, above, abovePerson, hasTerminal };
}

function personSigns({ read, hasTerminal }: Evidence): PersonSigns {
  const signs = new Map<AgentId, string>();
  for (const [id, { personSign, setsMarkersOf }] of ALL_TRAITS) {
    if (!personSign || !holds(personSign, read)) continue;
    if (personSign.needsTerminal && !hasTerminal()) continue;
    signs.set(id, personSign.variable);
    if (setsMarkersOf) signs.set(setsMarkersOf, personSign.variable);
  }
  return signs;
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
  const nearest = agents.find(({ id, index }) =>
    found.some((match) => match.id === id || match.id === traitsOf(id).setsMarkersOf) ||
    !(tree.processes.slice(0, index).some(isTypedIn) && hasTerminal())
  );
  if (!nearest) return undefined;
  const match = counted.find(({ id }) => id === nearest.id) ?? processMatch(nearest);
  return { ...match, chain: mergeNeighbours(agents.slice(agents.indexOf(nearest))) };
}

/** The first agent, in the order of `detectAll()`, that has a signal which counts. */
function markedAgent(counted: Match[], { found }: Evidence): Choice | undefined {
  return found.flatMap(({ id }) => counted.find((match) => match.id === id) ?? [])[0];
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
  const { found, above, abovePerson, tree } = evidence;

  const signs = personSigns(evidence);
  const gone = goneAgents(evidence);
  const counted = found.filter((match) => !discountFor(match, signs, gone, evidence));
  const agents = above.filter(({ id }) => !signs.has(id));
  const choice = nearestAgent(agents, counted, evidence) ?? markedAgent(counted, evidence) ??
    unknownAgent(all, signs.size > 0 || abovePerson.length > 0, read);

  const discounts = found.flatMap((match) => discountFor(match, signs, gone, evidence) ?? []);
  for (const ancestor of mergeNeighbours(above)) {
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
