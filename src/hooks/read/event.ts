// The first step of the pipeline: from a host's payload to one common event.

import type { Adapter, Facts, Occasion } from "../hosts/adapter.ts";
import { HOSTS } from "../hosts/table.ts";
import type { HandledEvent, HookHandlers, Payload } from "../types.ts";
import { usualFacts } from "./usual_facts.ts";

/** Each handler's name, and the event that it handles. */
export const EVENTS: Readonly<Record<keyof HookHandlers, HandledEvent>> = {
  sessionStart: "session-start",
  prompt: "prompt",
  subagentStart: "subagent-start",
  beforeTool: "before-tool",
  afterTool: "after-tool",
  stop: "stop",
  subagentStop: "subagent-stop",
  beforeCompact: "before-compact",
  sessionEnd: "session-end",
};

/** What happened, in the same form for every host. */
export interface CommonEvent extends Facts, Occasion {
  /** Null for an event that no handler is for. */
  type: HandledEvent | null;
  /** The payload is not in this host's form, and another host's adapter read it. */
  isForeign: boolean;
}

/** The names under which a manifest registers an event with this host. */
export function registeredNames(adapter: Adapter, type: HandledEvent): readonly string[] {
  const names = adapter.events[type] ?? [];
  return type === "after-tool" && adapter.failureEvent ? [...names, adapter.failureEvent] : names;
}

/** Hosts spell one name as PreToolUse, preToolUse and pre_tool_use. */
function isSameName(one: string | undefined, other: string | null): boolean {
  const plain = (name: string): string => name.trim().toLowerCase().replaceAll("_", "");
  return !!one && !!other && plain(one) === plain(other);
}

function typeNamed(adapter: Adapter, name: string | null): HandledEvent | null {
  for (const type of Object.values(EVENTS)) {
    if (registeredNames(adapter, type).some((own) => isSameName(own, name))) return type;
  }
  const others = Object.entries(adapter.otherNames ?? {});
  return others.find(([own]) => isSameName(own, name))?.[1] ?? null;
}

function readAs(adapter: Adapter, payload: Payload): Facts & Pick<CommonEvent, "type"> {
  const usual = usualFacts(payload);
  const facts = { ...usual, ...adapter.read?.(payload, usual) };
  facts.sessionId ??= usual.sessionId;
  // A host that has a separate event for failed calls shows by the event's name whether the call failed.
  if (isSameName(adapter.failureEvent, facts.eventName)) facts.failed = true;
  else if (
    adapter.failureEvent && isSameName(adapter.events["after-tool"]?.[0], facts.eventName)
  ) facts.failed ??= false;
  const type = typeNamed(adapter, facts.eventName);
  // Only a payload from inside a subagent has that field.
  return { ...facts, type: type === "stop" && payload.agent_id ? "subagent-stop" : type };
}

/**
 * The event in a payload. `forced` replaces the type that the payload gives. If this host has no such
 * event, each other one is asked: a host that was mistaken for another must not hide a call.
 */
export function readEvent(adapter: Adapter, payload: Payload, forced?: HandledEvent): CommonEvent {
  const own = readAs(adapter, payload);
  const facts = own.type
    ? own
    : Object.values(HOSTS).map((other) => readAs(other, payload)).find(({ type }) => type) ?? own;
  const type = forced === "stop" && facts.type === "subagent-stop"
    ? facts.type
    : forced ?? facts.type;
  const names = type ? registeredNames(adapter, type) : [];
  const hookEventName = names.find((name) => isSameName(name, facts.eventName)) ?? names[0] ?? "";
  return { ...facts, type, isForeign: facts !== own, hookEventName, payload };
}
