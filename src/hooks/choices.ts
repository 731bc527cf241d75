// Checks what an author passes in, since a typo would otherwise fail without a word.

import { requireChoice } from "../util/checks.ts";
import { type HookEvent, type HostEntry, type HostId, HOSTS } from "./hosts.ts";

/** The table's entry for a host. Throws on an unknown id. */
export function hostEntry(id: HostId): HostEntry {
  requireChoice("host", id, Object.keys(HOSTS));
  return HOSTS[id];
}

/** Throws on an unknown event. */
export function requireEvent(event: HookEvent): void {
  requireChoice("event", event, ["session-start", "prompt", "subagent-start", "other"]);
}
