import { requireChoice } from "../util/checks.ts";
import { EVENTS, registeredNames } from "./event.ts";
import { adapterFor } from "./hosts.ts";
import type { HandledEvent, HookHandlers, HostId } from "./types.ts";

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
  /** Asks Cursor and Goose to block a tool call when the hook cannot run. Other hosts have no such setting. */
  failClosed?: boolean | undefined;
}

function eventNamed(name: string): HandledEvent {
  const event = Object.values(EVENTS).find((event) => event === name);
  if (!event) requireChoice("event", name, Object.keys(EVENTS));
  return event ?? EVENTS[name as keyof HookHandlers];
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
export function hookManifest({ host, events, failClosed, ...settings }: ManifestOptions): object {
  const adapter = adapterFor(host);
  const { command, timeoutMs } = settings;
  if (typeof command !== "string" || !command.trim()) {
    throw new TypeError("a hook's command must be a shell line");
  }
  if (!Array.isArray(events)) throw new TypeError("events must be a list of handlers' names");
  if (timeoutMs !== undefined && !(Number.isFinite(timeoutMs) && timeoutMs > 0)) {
    throw new TypeError("timeoutMs must be a number above 0");
  }
  if (typeof (failClosed ?? false) !== "boolean") {
    throw new TypeError("failClosed must be true or false");
  }
  const hooks = [...new Set(events.map(eventNamed))].flatMap((event) =>
    registeredNames(adapter, event).map((name): [string, unknown] => [
      name,
      adapter.hook({ ...settings, failClosed: failClosed && event === "before-tool" }),
    ])
  );
  return adapter.manifest?.(hooks) ??
    Object.fromEntries(hooks.map(([name, hook]) => [name, [hook]]));
}
