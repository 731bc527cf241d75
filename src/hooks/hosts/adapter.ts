// The first half of a host's file: how to recognise the host, read its payload and answer it.
// setup.ts describes the other half.

import type { Condition } from "../../core/types.ts";
import type { ReadVariable } from "../../system/runtime/globals.ts";
import type { Tree } from "../../system/processes/walk.ts";
import type { HandledEvent, McpTool, Payload } from "../types.ts";

/**
 * The kinds of sign of a host, the most trusted first. Variables are inherited when one agent starts
 * another, and several hosts copy Claude Code's. So the payload comes first, and the copied variables
 * last.
 */
// deno-fmt-ignore
export const TRUST = [
  "payload", "payload-hint", "session", "hook-variable", "copied-session", "plugin-path",
  "inherited", "shell-variable", "common-field", "copied",
] as const;

/** A field of the payload, or a variable, that is not empty and passes `test` if there is one. */
export type Sign =
  & {
    readonly trust: typeof TRUST[number];
    readonly test?: (value: string, payload: Payload) => boolean;
  }
  & ({ readonly field: string } | { readonly variable: string });

/** A place for a plugin's state: `name` inside a variable's value, or inside the home folder. */
export interface Folder {
  readonly variable?: string;
  readonly name?: string;
  /** The folder is the plugin's own, and the host tells only hooks where it is. */
  readonly isData?: true;
  readonly when?: Condition;
  /** State that is missing from this folder is looked for in the host's next folder, where an earlier setting put it. */
  readonly isSuccessor?: true;
}

/** What a payload says, in the same words for every host. Null is what it does not say. */
export interface Facts {
  /** The host's own name for the event. */
  eventName: string | null;
  sessionId: string | null;
  cwd: string | null;
  /** What the person typed. */
  prompt: string | null;
  /** False for a stop event that is not the end of a turn, as when the person interrupts. */
  endsTurn: boolean;
  /** A hook has already kept this turn going. */
  resumed: boolean;
  /** The session starts again after its context was compacted. */
  compacted: boolean;
  toolName: string | null;
  toolInput: unknown;
  mcp: McpTool | null;
  output: string;
  failed: boolean | null;
  exitStatus: number | null;
}

/** The fields of a JSON answer. */
export type Fields = Record<string, unknown>;

/** The event that is being answered. */
export interface Occasion {
  /** The host's own name for it. */
  hookEventName: string;
  payload: Payload;
  /** The host is only assumed, or shown by a variable that may be inherited. */
  isHostInDoubt?: boolean;
}

/** How a host takes one piece of a result: as JSON, as plain stdout, or as stderr with exit status 2. */
export type Shape = ((text: string, occasion: Occasion) => Fields) | "stdout" | "status";

/** A tool that what it holds does not describe well enough. */
export interface ToolLists {
  readonly shell?: readonly string[];
  readonly read?: readonly string[];
  readonly edit?: readonly string[];
  /** By a tool's name, the unusual keys that hold its command or file. */
  readonly keys?: Readonly<Record<string, readonly string[]>>;
}

/** One host. */
export interface Adapter {
  readonly name: string;
  readonly signs: readonly Sign[];
  /** The first that applies is where state goes. */
  readonly folders: readonly Folder[];
  /** The names under which a manifest registers each event that the host has. */
  readonly events: Readonly<Partial<Record<HandledEvent, readonly string[]>>>;
  /** The event that it fires after a call that failed, in place of the usual one. */
  readonly failureEvent?: string | undefined;
  /** More names for the host's events. They are understood, but registering them would run a hook twice. */
  readonly otherNames?: Readonly<Record<string, HandledEvent>>;
  /** The facts that its payload gives in another way than Claude Code's. */
  readonly read?: ((payload: Payload, usual: Facts) => Partial<Facts>) | undefined;
  /** The variable that holds the project's folder, for a payload that lacks it. */
  readonly cwdVariable?: string;
  /** Holds the folder in which the host was started, even after the agent has moved. */
  readonly projectVariable?: string | undefined;
  /** It does not say that a hook has already kept a turn going, so we keep that ourselves. */
  readonly omitsResumed?: true;
  readonly tools: ToolLists;
  /** The events on which it gives a hook's text to the model. */
  readonly context: Readonly<Partial<Record<HandledEvent, Shape>>>;
  /** The host drops context that is longer than this many characters. */
  readonly mostContext?: number;
  /** There is no shape for "allow", since allowing would skip the host's own question to the person. */
  readonly deny: Shape;
  /** Only for a host that then asks the person, or refuses the call when nobody can answer. */
  readonly ask?: Shape;
  /** Its name for the only event on which it asks. */
  readonly asksOn?: string;
  /** For a host that waits for ever when nobody answers: whether a person is seen to be there. */
  readonly seesPerson?: (tree: Tree, read: ReadVariable) => boolean;
  /** Only for a host that takes new arguments for a call without taking them for an approval. */
  readonly rewrite?: (input: Fields, occasion: Occasion) => Fields;
  readonly denyPrompt?: Shape | undefined;
  readonly resume?: Shape | undefined;
  readonly message?: Shape | undefined;
  /** When it needs `{}` in place of an empty answer. */
  readonly needsEmptyObject?: "always" | "after-logging";
}
