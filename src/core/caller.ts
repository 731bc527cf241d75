// The checked answer: variables, weighed against the process tree and the terminal.

import { type ReadVariable, variableReader } from "../system/variables.ts";
import type { Tree } from "../system/walk.ts";
import { CATALOGUE, entryFor } from "./catalogue.ts";
import type { CatalogueEntry } from "./catalogue_entry.ts";
import { describeAgent } from "./describe.ts";
import { envSignal, type Match, matches } from "./engine.ts";
import type { AgentId } from "./generated_ids.ts";
import { type Ancestor, identifyAncestors } from "./identify.ts";
import { isInteractiveShell } from "./shells.ts";
import type { Agent, Answer, DetectOptions, Signal } from "./types.ts";
import {
  agentNamed,
  holds,
  isFalse,
  isTrue,
  isVersion,
  NAME_VARIABLES,
  OVERRIDE,
} from "./values.ts";

/** The agent that is really running this command. */
export interface Caller extends Omit<Agent, "signal"> {
  /** What showed it. */
  signal: Signal | { type: "process"; name: string };
  /** The agent's process, when it was seen. */
  pid: number | null;
  /** Its version, when a variable gives one. */
  version: string | null;
  /** Whether the agent says that a person is watching. */
  attended: boolean | null;
  /** The agents above this one, nearest first. */
  outer: AgentId[];
}

/** What is known besides the variables. Each is asked for only if it can change the answer. */
export interface Surroundings {
  hasTerminal(): boolean;
  readTree(): Tree;
}

/** A signal that does not show the caller, and why. */
export interface Discount {
  id: AgentId;
  signal: Answer["signal"];
  /** A person's sign, a marker that people set too, or one that outlived its agent. */
  reason: "person" | "weak" | "stale";
  /** For a person's sign: the variable that holds it. */
  sign?: string;
}

/** The answer, and what was set aside on the way to it. */
export interface Verdict {
  caller: Caller | null;
  discounts: Discount[];
}

type AnyMatch = Pick<Answer, "id" | "signal">;

/** An agent, and the one whose markers it sets too. */
function withMirrored({ id, setsMarkersOf }: CatalogueEntry): AgentId[] {
  return setsMarkersOf ? [id, setsMarkersOf] : [id];
}

/** The agents that a person's sign rules out, each with the sign's variable. */
function ruledOut(read: ReadVariable, hasTerminal: () => boolean): Map<AgentId, string> {
  const signs = new Map<AgentId, string>();
  CATALOGUE.forEach((entry) => {
    const sign = entry.personSign;
    if (!sign || !holds(sign, read) || (sign.needsTerminal && !hasTerminal())) return;
    for (const id of withMirrored(entry)) signs.set(id, sign.variable);
  });
  return signs;
}

function isWeak({ id, signal }: Match): boolean {
  if (signal.type !== "env") return false;
  const entry = entryFor(id);
  if (signal.name === "AGENT") return !entry?.setsAgentName;
  return isFalse(signal.value) ||
    !!entry?.markers?.some(({ variable, weak }) => weak && variable === signal.name);
}

/** Whether an agent that is not in this whole tree has gone. */
function hasGone(entry: CatalogueEntry, tree: Tree, read: ReadVariable): boolean {
  const pid = entry.pidVariable && read(entry.pidVariable)?.trim();
  // With neither variable, the marker may have been typed by hand.
  const wasSetByAgent = pid || entry.sessionVariables?.some((name) => read(name)?.trim());
  // Its pid shows a live agent that was started in a way that we do not know.
  return !!entry.hasOwnProcess && !!wasSetByAgent &&
    !tree.processes.some((process) => String(process.pid) === pid);
}

function staleAgents(
  found: Match[],
  tree: Tree,
  ancestors: Ancestor[],
  read: ReadVariable,
  hasTerminal: () => boolean,
): AgentId[] {
  const gone = found.map(({ id }) => entryFor(id))
    .filter((entry): entry is CatalogueEntry =>
      !!entry && !ancestors.some(({ id }) => id === entry.id) && hasGone(entry, tree, read)
    );
  const isTyped = gone.length > 0 && tree.isWhole && hasTerminal() &&
    tree.processes.some(({ argv }) => isInteractiveShell(argv));
  return isTyped ? gone.flatMap(withMirrored) : [];
}

function versionOf({ id, versionVariable }: CatalogueEntry, read: ReadVariable): string | null {
  const value = versionVariable && read(versionVariable)?.trim();
  if (!value) return null;
  if (!NAME_VARIABLES.includes(versionVariable)) return isVersion(value) ? value : null;
  // An inner agent may have put its own name there.
  const version = agentNamed(value) === id &&
    value.split(/[_@/]/).map((part) => part.replaceAll("-", ".")).find(isVersion);
  return version || null;
}

function describeCaller(
  match: AnyMatch,
  read: ReadVariable,
  chain: Ancestor[] = [],
): Caller {
  const entry = entryFor(match.id);
  const attended = entry?.attendedVariable && read(entry.attendedVariable);
  return {
    ...describeAgent(match, read),
    pid: chain[0]?.pid ?? null,
    version: entry ? versionOf(entry, read) : null,
    attended: !attended ? null : isTrue(attended) || (isFalse(attended) ? false : null),
    outer: chain.slice(1).map(({ id }) => id),
  };
}

/** Applies the rules, which docs/detection.md lists in the same order. */
export function judgeCaller(
  options: DetectOptions | undefined,
  { hasTerminal, readTree }: Surroundings,
): Verdict {
  const read = variableReader(options?.env);
  if (!options?.ignoreOverride && isFalse(read(OVERRIDE))) return { caller: null, discounts: [] };
  const all = matches(options, read);
  const found = all.filter(({ id }) => id !== "unknown");
  // With a terminal only an agent that variables show can win, so a person pays for no walk.
  const tree = found.length === 0 && hasTerminal() ? { processes: [], isWhole: false } : readTree();
  const signs = ruledOut(read, hasTerminal);
  const ancestors = identifyAncestors(tree.processes);
  const stale = staleAgents(found, tree, ancestors, read, hasTerminal);
  const discounts: Discount[] = [];
  function counts(match: AnyMatch, isWeak: boolean): boolean {
    const sign = signs.get(match.id);
    if (sign) discounts.push({ ...match, reason: "person", sign });
    else if (isWeak || stale.includes(match.id)) {
      discounts.push({ ...match, reason: isWeak ? "weak" : "stale" });
    } else return true;
    return false;
  }
  const counted = found.filter((match) => counts(match, isWeak(match)));
  const signalOf = ({ program }: Ancestor): Answer["signal"] => ({
    type: "process",
    name: program,
  });
  const above = ancestors.filter((ancestor) =>
    !signs.has(ancestor.id) || counts({ id: ancestor.id, signal: signalOf(ancestor) }, false)
  );

  // No unmarked agent is known to give its commands a terminal, and `goose` or `pi` may be another program.
  const nearest = above.find(({ id }) => found.some((match) => match.id === id) || !hasTerminal());
  if (nearest) {
    const match = counted.find(({ id }) => id === nearest.id) ??
      { id: nearest.id, signal: signalOf(nearest) };
    return { caller: describeCaller(match, read, above.slice(above.indexOf(nearest))), discounts };
  }
  // In detectAll()'s order, where an agent stands at its first signal, counted or not.
  const marked = found.flatMap(({ id }) => counted.find((match) => match.id === id) ?? [])[0];
  const lastResort = signs.size === 0 && found.length === 0 ? all[0] : undefined;
  const forced: Match | undefined = isTrue(read(OVERRIDE))
    ? { id: "unknown", signal: envSignal(OVERRIDE, read) }
    : undefined;
  const match = marked ?? lastResort ?? forced;
  return { caller: match ? describeCaller(match, read) : null, discounts };
}
