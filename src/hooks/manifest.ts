import { requireChoice } from "../util/checks.ts";
import { EVENTS, type HandledEvent, type HostId } from "./host_entry.ts";
import { hostEntry } from "./hosts.ts";
import { MANIFEST_SHAPES } from "./shapes.ts";
import type { HookHandlers } from "./types.ts";

/** What {@linkcode hookManifest} describes. */
export interface ManifestOptions {
  /** The host that will read it. */
  host: HostId | { id: HostId };
  /** The shell line that runs your script. */
  command: string;
  /** The names of its handlers, or of their events. One that this host lacks is left out. */
  events: readonly (keyof HookHandlers | HandledEvent)[];
  /** How long the host waits for it. It is rounded up to what the host can take. */
  timeoutMs?: number | undefined;
}

/**
 * The value for the `hooks` key of a host's manifest or settings, with that
 * host's names for the events and its unit of time.
 *
 * @example
 * ```ts
 * import { hookManifest } from "@sdairs/is-ai-agent/hooks";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(hookManifest({ host: "gemini-cli", command: "node hook.mjs", events: ["beforeTool"] }), {
 *   BeforeTool: [{ hooks: [{ type: "command", command: "node hook.mjs" }] }],
 * });
 * ```
 */
export function hookManifest({ host, command, events, timeoutMs }: ManifestOptions): object {
  const entry = hostEntry(host);
  if (typeof command !== "string" || !command.trim()) {
    throw new TypeError("a hook's command must be a shell line");
  }
  if (!Array.isArray(events)) throw new TypeError("events must be a list of handlers' names");
  if (timeoutMs !== undefined && !(Number.isFinite(timeoutMs) && timeoutMs > 0)) {
    throw new TypeError("timeoutMs must be a number above 0");
  }
  const names = events.flatMap((given: string) => {
    const event = Object.values(EVENTS).find((event) => event === given);
    if (!event) requireChoice("event", given, Object.keys(EVENTS));
    return entry.events[event ?? EVENTS[given as keyof HookHandlers]]?.[0] ?? [];
  });
  // Qwen Code takes a number under 1000 for seconds.
  const timeout = timeoutMs &&
    (entry.timeoutUnit === "ms"
      ? Math.max(1000, Math.ceil(timeoutMs))
      : Math.ceil(timeoutMs / 1000));
  return MANIFEST_SHAPES[entry.manifest]([...new Set(names)], {
    command,
    ...timeout && { timeout },
  });
}
