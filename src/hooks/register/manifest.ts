import { requireChoice } from "../../util/checks.ts";
import { EVENTS, registeredNames } from "../read/event.ts";
import { GUARD_LIMIT_MS } from "../decide/options.ts";
import type { HookSettings } from "../hosts/setup.ts";
import { adapterFor, HOSTS, SETUPS } from "../hosts/table.ts";
import type { HandledEvent, HookHandlers, HostId } from "../types.ts";
import { linesFor } from "./lines.ts";

/** What the model is told when a guard exits with an error. No shell treats any of its characters specially. */
export const GUARD_FAILED = "The guard failed. Ask the user to repair it.";

/** What {@linkcode hookManifest} describes. */
export interface ManifestOptions {
  /** The host that will read it. */
  host: HostId | { id: HostId };
  /** The shell line that runs your script. */
  command: string;
  /** The names of its handlers. One that this host lacks is left out. */
  events: readonly (keyof HookHandlers)[];
  /** How long the host waits for it, rounded up to what the host can take. For a guard the default is 60 s. */
  timeoutMs?: number | undefined;
  /** What happens to a tool call when the script cannot start. The default is `deny`. */
  onError?: "allow" | "deny" | undefined;
  /** The host runs the hook only for tools whose name matches. A guard then sees no other tool. */
  matcher?: string | undefined;
  /** The PowerShell line to run on Windows in place of `command`, for a host that takes one. */
  commandWindows?: string | undefined;
  /** What the host shows while the hook runs, for a host that takes one. */
  statusMessage?: string | undefined;
  /** What Gemini CLI calls the hook. Without a name it shows the whole line. */
  name?: string | undefined;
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

/** The hooks in a host's manifest. Most hosts have groups of hooks by event. For some it is the text of files, by their names. */
export type Manifest<Id extends HostId = HostId> = Id extends "kimi-code"
  ? (ManifestHook & { event: string })[]
  : Id extends "cline" | "kilo-code" | "opencode" | "pi" ? Record<string, string>
  : Id extends "amazon-q-cli" | "crush" | "cursor" | "kiro" | "windsurf"
    ? Record<string, ManifestHook[]>
  : Record<string, { matcher?: string; hooks: ManifestHook[] }[]>;

// deno-fmt-ignore
const OPTIONS = [
  "host", "command", "events", "timeoutMs", "onError", "matcher", "commandWindows", "statusMessage",
  "name",
];

/**
 * How much longer than the guard's own limit a host is told to wait, since a host that gives up lets the
 * call run. Our limit cannot interrupt everything, and does not count the start of the runtime.
 */
export const MARGIN_MS = 40_000;

function eventNamed(name: keyof HookHandlers): HandledEvent {
  requireChoice("event", name, Object.keys(EVENTS));
  return EVENTS[name];
}

/** A hook for each name that the host has for these events, in the host's form. */
export function hooksFor(
  host: HostId,
  events: readonly (keyof HookHandlers)[],
  settingsFor: (event: HandledEvent) => HookSettings,
): [eventName: string, hook: unknown][] {
  return [...new Set(events.map(eventNamed))].flatMap((event) =>
    registeredNames(HOSTS[host], event).map((name): [string, unknown] => [
      name,
      SETUPS[host]().hook({ ...settingsFor(event), event }),
    ])
  );
}

/** These hooks as the host's manifest. */
export function manifestOf(host: HostId, hooks: [string, unknown][]): object {
  return SETUPS[host]().manifest?.(hooks) ??
    Object.fromEntries(hooks.map(([name, hook]) => [name, [hook]]));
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
 * assertEquals(hookManifest({ host: "gemini-cli", command: "node hook.mjs", events: ["afterTool"] }), {
 *   AfterTool: [{ hooks: [{ type: "command", command: "node hook.mjs" }] }],
 * });
 * ```
 */
export function hookManifest<Id extends HostId>(
  options: ManifestOptions & { host: Id | { id: Id } },
): Manifest<Id> {
  for (const key of Object.keys(options)) requireChoice("option", key, OPTIONS);
  const { host, events, onError = "deny", matcher, command, commandWindows, ...settings } = options;
  adapterFor(host);
  const id: HostId = typeof host === "string" ? host : host.id;
  const { timeoutMs, statusMessage, name } = settings;
  if (typeof command !== "string" || !command.trim()) {
    throw new TypeError("a hook's command must be a shell line");
  }
  if (!Array.isArray(events)) throw new TypeError("events must be a list of handlers' names");
  if (timeoutMs !== undefined && !(Number.isFinite(timeoutMs) && timeoutMs > 0)) {
    throw new TypeError("timeoutMs must be a number above 0");
  }
  requireChoice("onError value", onError, ["allow", "deny"]);
  for (const [key, value] of Object.entries({ matcher, commandWindows, statusMessage, name })) {
    if (value !== undefined && typeof value !== "string") {
      throw new TypeError(`${key} must be a string`);
    }
  }
  // Other events match other things than tools, so a tool's name there would switch their hooks off.
  const hasToolEvent = events.map(eventNamed).some((type) => type.endsWith("-tool"));
  const hooks = hooksFor(id, events, (event) => {
    const isGuard = event === "before-tool" && onError === "deny";
    return {
      ...linesFor(SETUPS[id](), { command, commandWindows, isGuard, reason: GUARD_FAILED }),
      name,
      statusMessage,
      timeoutMs: timeoutMs ?? (isGuard ? GUARD_LIMIT_MS + MARGIN_MS : undefined),
      matcher: !hasToolEvent || event.endsWith("-tool") ? matcher : undefined,
      denial: isGuard ? GUARD_FAILED : undefined,
    };
  });
  return manifestOf(id, hooks) as Manifest<Id>;
}
