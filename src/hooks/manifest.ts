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
  /** The host runs the hook only for tools whose name matches. A guard then sees no other tool. */
  matcher?: string | undefined;
  /** The line to run on Windows in place of `command`, for a host that takes one. */
  commandWindows?: string | undefined;
  /** What the host shows while the hook runs, for a host that takes one. */
  statusMessage?: string | undefined;
}

/** One hook in a manifest. Some hosts have more keys. */
export interface ManifestHook {
  /** The shell line that the host runs. */
  command: string;
  /** Its time limit, in the host's own unit. */
  timeout?: number;
  /** The host's own settings, such as `type` and `statusMessage`. */
  [key: string]: unknown;
}

/** The hooks in a host's manifest. Most hosts have groups of hooks by event. Cline has a script for each event. */
export type Manifest<Id extends HostId = HostId> = Id extends "kimi-code"
  ? (ManifestHook & { event: string })[]
  : Id extends "cline" ? Record<string, string>
  : Id extends "amazon-q-cli" | "crush" | "cursor" | "kiro" | "windsurf"
    ? Record<string, ManifestHook[]>
  : Record<string, { matcher?: string; hooks: ManifestHook[] }[]>;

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
export function hookManifest<Id extends HostId>(
  { host, events, failClosed, matcher, ...settings }: ManifestOptions & { host: Id | { id: Id } },
): Manifest<Id> {
  const adapter = adapterFor(host);
  const { command, timeoutMs, commandWindows, statusMessage } = settings;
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
  for (const [name, value] of Object.entries({ matcher, commandWindows, statusMessage })) {
    if (value !== undefined && typeof value !== "string") {
      throw new TypeError(`${name} must be a string`);
    }
  }
  const types = [...new Set(events.map(eventNamed))];
  // Other events match other things than tools, so a tool's name there would switch their hooks off.
  const toolEvents: HandledEvent[] = types.filter((type) => type.endsWith("-tool"));
  const matched = toolEvents.length > 0 ? toolEvents : types;
  const hooks = types.flatMap((type) =>
    registeredNames(adapter, type).map((name): [string, unknown] => [
      name,
      adapter.hook({
        ...settings,
        matcher: matched.includes(type) ? matcher : undefined,
        failClosed: failClosed && type === "before-tool",
      }),
    ])
  );
  return (adapter.manifest?.(hooks) ??
    Object.fromEntries(hooks.map(([name, hook]) => [name, [hook]]))) as Manifest<Id>;
}
