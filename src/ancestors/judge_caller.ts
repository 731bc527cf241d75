// Chooses the caller, by weighing the variables against the process tree and the terminal.

import { CATALOGUE } from "../core/catalogue.ts";
import type { CatalogueEntry } from "../core/catalogue_entry.ts";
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
import { type ReadVariable, variableReader } from "../system/variables.ts";
import type { Tree } from "../system/walk.ts";
import { type Caller, type Choice, describeCaller } from "./describe_caller.ts";
import { hidesAgent } from "./enclosures.ts";
import { type Ancestor, identifyAncestors } from "./identify.ts";
import { type Evidence, goneAgents, isStale, withoutStale } from "./stale.ts";

/** What is known besides the variables. Each is asked for only if it can change the answer. */
export interface Surroundings {
  hasTerminal(): boolean;
  readTree(): Tree;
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
  // On a terminal only an agent that has a marker can win, so a person pays for no walk of the tree.
  const tree = found.length === 0 && hasTerminal() ? { processes: [], isWhole: false } : readTree();
  // A sandbox numbers its processes afresh, so a pid from outside would name the wrong one.
  const readPid: ReadVariable = (name) =>
    read(name) && !hidesAgent(tree, [name]) ? read(name) : undefined;
  const ancestors = identifyAncestors(tree.processes, readPid);
  return { read, found, tree, ancestors, hasTerminal };
}

function personSigns({ read, hasTerminal }: Evidence): PersonSigns {
  const signs = new Map<AgentId, string>();
  for (const { id, personSign, setsMarkersOf } of CATALOGUE) {
    if (!personSign || !holds(personSign, read)) continue;
    if (personSign.needsTerminal && !hasTerminal()) continue;
    signs.set(id, personSign.variable);
    if (setsMarkersOf) signs.set(setsMarkersOf, personSign.variable);
  }
  return signs;
}

function isWeak({ id, signal }: Match): boolean {
  if (signal.type !== "env") return false;
  const entry = entryFor(id);
  if (signal.name === "AGENT") return !entry?.setsAgentName;
  return isFalse(signal.value) ||
    !!entry?.markers?.some(({ variable, weak }) => weak && variable === signal.name);
}

function discountFor(
  match: Match,
  signs: PersonSigns,
  gone: readonly CatalogueEntry[],
): Discount | undefined {
  const sign = signs.get(match.id);
  if (sign) return { ...match, reason: "person", sign };
  if (isWeak(match)) return { ...match, reason: "weak" };
  return isStale(match, gone) ? { ...match, reason: "stale" } : undefined;
}

function processMatch({ id, program }: Ancestor): Choice {
  return { id, signal: { type: "process", name: program } };
}

/** The nearest agent in the tree. On a terminal it needs a marker too, since `goose` or `pi` may be another program. */
function nearestAgent(
  above: Ancestor[],
  counted: Match[],
  { found, hasTerminal }: Evidence,
): Choice | undefined {
  const nearest = above.find(({ id }) =>
    found.some((match) => match.id === id || match.id === entryFor(id)?.setsMarkersOf) ||
    !hasTerminal()
  );
  if (!nearest) return undefined;
  const match = counted.find(({ id }) => id === nearest.id) ?? processMatch(nearest);
  return { ...match, chain: above.slice(above.indexOf(nearest)) };
}

/** The first agent, in the order of `detectAll()`, that has a signal which counts. */
function markedAgent(counted: Match[], { found }: Evidence): Choice | undefined {
  return found.flatMap(({ id }) => counted.find((match) => match.id === id) ?? [])[0];
}

/** An agent that we do not know, which `AI_AGENT`, `AGENT` or `IS_AI_AGENT` claims. */
function unknownAgent(all: Match[], signs: PersonSigns, read: ReadVariable): Choice | undefined {
  if (signs.size === 0 && all[0]?.id === "unknown") return all[0];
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
  const { found, ancestors, tree } = evidence;

  const signs = personSigns(evidence);
  const gone = goneAgents(evidence);
  const counted = found.filter((match) => !discountFor(match, signs, gone));
  const above = ancestors.filter(({ id }) => !signs.has(id));
  const choice = nearestAgent(above, counted, evidence) ?? markedAgent(counted, evidence) ??
    unknownAgent(all, signs, read);

  const discounts = found.flatMap((match) => discountFor(match, signs, gone) ?? []);
  for (const ancestor of ancestors) {
    const sign = signs.get(ancestor.id);
    if (sign) discounts.push({ ...processMatch(ancestor), reason: "person", sign });
  }
  return {
    caller: choice ? describeCaller(choice, tree, withoutStale(read, gone)) : null,
    discounts,
  };
}
