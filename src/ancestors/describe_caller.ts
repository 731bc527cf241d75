// What an agent's variables say about it, once it is known to be the caller.

import {
  agentNamed,
  describeAgent,
  fitsPattern,
  isFalse,
  isTrue,
  NAME_VARIABLES,
} from "../core/engine.ts";
import type { AgentId } from "../core/generated_ids.ts";
import type { Agent, Answer, Signal, Surface } from "../core/types.ts";
import type { ReadVariable } from "../system/runtime/globals.ts";
import type { Tree } from "../system/processes/walk.ts";
import { type Ancestor, namedPid } from "./identify.ts";
import { SURFACES, type Traits, traitsOf } from "./traits.ts";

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
  /** Where the agent is used from, or null if it does not say. */
  surface: Surface | null;
}

/** The agent that was chosen as the caller. */
export interface Choice extends Pick<Answer, "id" | "signal"> {
  /** Its own process and the agents above it. Empty if only a variable showed it. */
  chain?: Ancestor[];
}

/** Whether the text looks like a version, such as `2.1.358` or `0.1.0-rc.8`. */
function isVersion(text: string): boolean {
  return /^v?\d{1,6}(\.\d{1,10}){1,3}(-(alpha|beta|rc|preview|nightly|next|dev|canary)?[\d.-]{0,20})?$/
    .test(text);
}

function versionOf(id: AgentId, read: ReadVariable): string | null {
  const { versionVariable } = traitsOf(id);
  const value = versionVariable && read(versionVariable)?.trim();
  if (!value) return null;
  if (!NAME_VARIABLES.includes(versionVariable)) return isVersion(value) ? value : null;
  // An inner agent may have put its own name there.
  const version = agentNamed(value) === id &&
    value.split(/[_@/]/).map((part) => part.replaceAll("-", ".")).find(isVersion);
  return version || null;
}

function attendanceOf({ attendedVariable }: Traits, read: ReadVariable): boolean | null {
  const value = attendedVariable && read(attendedVariable);
  return isTrue(value) || (isFalse(value) ? false : null);
}

function surfaceOf(traits: Traits, { signal }: Choice, read: ReadVariable): Surface | null {
  const value = traits.surfaceVariable && read(traits.surfaceVariable)?.trim();
  // An unset variable says something only if the agent's own variables reached us at all.
  if (!value) {
    return (signal.type === "env" && signal.name !== "AI_AGENT" && traits.surfaceWhenUnset) || null;
  }
  const name = value.toLowerCase().replaceAll(" ", "-").replaceAll("_", "-");
  return SURFACES.find(([, patterns]) => patterns.some((pattern) => fitsPattern(name, pattern)))
    ?.[0] ?? null;
}

/** Git Bash leaves a gap in the chain of parents. The agent's own variable still gives its pid. */
function pidAboveGap(traits: Traits, tree: Tree, read: ReadVariable): number | null {
  const pid = namedPid(traits, read);
  return pid && tree.mayBeAboveGap?.(pid) ? pid : null;
}

/** The full answer for the agent that was chosen. */
export function describeCaller(choice: Choice, tree: Tree, read: ReadVariable): Caller {
  const traits = traitsOf(choice.id);
  const [own, ...outer] = choice.chain ?? [];
  return {
    ...describeAgent(choice, read),
    pid: own ? own.pid : pidAboveGap(traits, tree, read),
    version: versionOf(choice.id, read),
    attended: attendanceOf(traits, read),
    outer: outer.map(({ id }) => id),
    surface: surfaceOf(traits, choice, read),
  };
}
