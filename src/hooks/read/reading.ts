// Finds the host of a payload, and the event that it holds.

import type { ReadVariable } from "../../system/runtime/globals.ts";
import type { Tree } from "../../system/processes/walk.ts";
import { windowsForm } from "../../system/runtime/paths.ts";
import { displayValue } from "../../util/text.ts";
import type { Adapter } from "../hosts/adapter.ts";
import { recognise } from "../hosts/detect_host.ts";
import { HOSTS } from "../hosts/table.ts";
import type { HandlersOptions, HookState, Host, HostId, Payload } from "../types.ts";
import { holdingsOf, wordsOf } from "../../calls/arguments.ts";
import { type CommonEvent, EVENTS, readEvent } from "./event.ts";
import { salvageOf } from "./read_payload.ts";

/** All that a hook takes from outside its payload. */
export interface World {
  read: ReadVariable;
  /** Where a relative path starts when the payload names no folder. */
  folder(): string;
  /** The host and the plugin's state. Throws on a bad option. */
  open(payload: Payload): { host: Host; state: HookState };
  /** Where we note that a hook has kept this session's turn going. */
  resumption(host: Host, sessionId: string | null): HookState;
  /** Calls `listener` after this long. Returns a function that cancels it. */
  setTimer(listener: () => void, milliseconds: number): () => void;
  /** Whether a person is there to answer. `look` tells that from the processes above the hook. */
  isAttended(look: (tree: Tree) => boolean): boolean;
  installed?: Installed | undefined;
}

/** What a guard knows because `hooks install` registered it. */
export interface Installed {
  /** The host that the hook was registered with, and then the hosts that also read that host's settings. */
  hosts: readonly HostId[];
  /** The project that it was installed in, unless it is the user's. */
  top: string | undefined;
  /** What the person must be told with each answer. */
  notice: string | undefined;
  /** Whether the host will also run it, for this event, from an entry of its own. */
  isSecondRun(reading: PayloadReading): boolean;
}

/** A payload, with the adapter of its host and the event that it holds. */
export interface PayloadReading {
  adapter: Adapter;
  event: CommonEvent;
  /** The host, if the payload itself shows it. */
  provenHost: HostId | undefined;
  /** Whether a question would be answered, or else refused. It is slow, so it is asked only when needed. */
  mayAsk(): boolean;
  /** Why the payload could not be read. The event is then from the fields at its start. */
  unread?: { cause: unknown };
}

function readAs(options: HandlersOptions, payload: Payload, world: World): PayloadReading {
  const { host, event: given } = options ?? {};
  const found = recognise(payload, world.read, world.installed?.hosts);
  const isForced = !!host && Object.hasOwn(HOSTS, host);
  const adapter = HOSTS[isForced ? host : found.id];
  const event = readEvent(adapter, payload, Object.values(EVENTS).find((type) => type === given));
  const cwd = event.cwd ?? (adapter.cwdVariable && world.read(adapter.cwdVariable));
  const { seesPerson, asksOn } = adapter;
  let isAttended: boolean | undefined;
  return {
    adapter,
    event: {
      ...event,
      cwd: cwd ? windowsForm(cwd) ?? cwd : null,
      isHostInDoubt: !isForced && !found.isCertain,
    },
    provenHost: found.isProven && !isForced ? found.id : undefined,
    // A payload in another host's form means that we may have mistaken the host, and the real host may be
    // unable to ask.
    mayAsk: () =>
      !!adapter.ask && !event.isForeign && (!asksOn || asksOn === event.eventName) &&
      (isAttended ??= !seesPerson || world.isAttended((tree) => seesPerson(tree, world.read))),
  };
}

/** Reads the payload that `get` gives. It never rejects, not even on bad options, so that any failure can be answered. */
export async function readCall(
  options: HandlersOptions,
  get: () => Payload | Promise<Payload>,
  world: World,
): Promise<PayloadReading> {
  try {
    return readAs(options, await get(), world);
  } catch (cause) {
    return { ...readAs(options, salvageOf(cause), world), unread: { cause } };
  }
}

function looksLikeCall(payload: Payload): boolean {
  try {
    return Object.keys(payload).some((key) => wordsOf(key).includes("tool")) ||
      holdingsOf(payload).commands.length > 0;
  } catch {
    // It is nested too deeply to tell.
    return true;
  }
}

/** What to say of a payload that is empty, or may be a tool call of a host that we do not know. */
export function doubtAbout({ event }: PayloadReading): string | undefined {
  const { type, isForeign, eventName, payload, isHostInDoubt } = event;
  const keys = Object.keys(payload);
  if (type && !isForeign) return undefined;
  if (keys.length === 0) return "the hook got no payload";
  if ((eventName && !isHostInDoubt) || !looksLikeCall(payload)) return undefined;
  const effect = type
    ? "its host may ignore the answer"
    : eventName
    ? `no handler is for its event "${displayValue(eventName)}"`
    : "names no event or tool that we know";
  return `the hook's payload looks like a tool call of an unknown host, and ${effect}. ` +
    `Its keys are ${displayValue(keys.join(", "))}`;
}
