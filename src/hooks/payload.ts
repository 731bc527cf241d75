// A payload's event and prompt, by the table of hosts.

import { eventNameOf, firstText } from "./fields.ts";
import { EVENTS, type HandledEvent, type HostId, type Payload } from "./host_entry.ts";
import { HOSTS } from "./hosts.ts";

/** Joins the spellings PreToolUse, preToolUse and pre_tool_use. */
function plain(name: string): string {
  return name.toLowerCase().replaceAll("_", "");
}

/** The event, by any host's name for it, or else by its fields. Undefined for one that has no handler. */
export function eventOf(input: Payload): HandledEvent | undefined {
  const name = eventNameOf(input);
  for (const { events, eventByFields } of Object.values(HOSTS)) {
    const event = name
      ? Object.values(EVENTS).find((event) =>
        events[event]?.some((own) => plain(own) === plain(name))
      )
      : eventByFields?.(input);
    if (event) return event;
  }
  return undefined;
}

function textOf(prompt: unknown): string | null {
  if (!Array.isArray(prompt)) return typeof prompt === "string" ? prompt : null;
  return prompt.flatMap((part: { text?: unknown } | null) => firstText(part, part?.text) ?? [])
    .join("\n");
}

/** What the person typed. */
export function promptOf(input: Payload, host: HostId): string | null {
  const [prompt, { typedText }] = [textOf(input.prompt), HOSTS[host]];
  return typedText ? textOf(typedText(prompt, input)) : prompt;
}
