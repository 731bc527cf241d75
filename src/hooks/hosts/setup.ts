// The second half of a host's file: how a hook is registered with it, and what makes it skip one.
// Each host gives this through a function, so that a guard's bundle leaves it out.

import type { HandledEvent, HostId } from "../types.ts";
import type { Fields, Folder } from "./adapter.ts";

/** One hook of a manifest, before it is put in a host's form. */
export interface HookSettings {
  command: string;
  timeoutMs?: number | undefined;
  /** The reason to give when the hook cannot start. It is set only if such a failure is to block the call. */
  denial?: string | undefined;
  event?: HandledEvent;
  matcher?: string | undefined;
  /** The line for Windows, under the key that this host has for it. */
  windows?: Fields | undefined;
  statusMessage?: string | undefined;
  /** What the host calls the hook when it speaks of it. */
  name?: string | undefined;
}

/** Something that keeps a guard from working, and what to do about it. */
export interface Obstacle {
  problem: string;
  fix: string;
  /** We cannot tell whether it is so. */
  isDoubt?: true;
}

/** One item of a list in a JSON file. */
export interface Placement {
  file: string;
  keys: readonly string[];
  item: unknown;
}

/** One of our hooks, as it stands in a host's file. */
export interface RegisteredHook extends Placement {
  hook: Fields;
  /** The item's position in its list, and the hook's in the item. */
  position: readonly [number, number];
}

/** What a host's file may ask about this machine. */
export interface Survey {
  /** The folder whose settings have the guard. Undefined means the user's. */
  project: string | undefined;
  /** The project in which the host would be started. */
  here: string | undefined;
  /** The host's own folder for this user. */
  userFolder: string;
  /** The host's usual file for the guard. */
  file: string;
  plugin: string;
  /** The value at these keys of a JSON or TOML file. Undefined if the value is missing or the file cannot be read. */
  // deno-lint-ignore no-explicit-any
  setting(file: string, ...keys: string[]): any;
  /** What a JSON file would hold with our hooks taken out. */
  withoutOurs(file: string): Fields;
}

/** A harmless shell call in Claude Code's form, from which a host's file makes its own. */
export interface SampleCall {
  hook_event_name: string;
  session_id: string;
  cwd: string;
  tool_name: string;
  tool_input: { command: string };
}

/** How hooks are registered with one host. In a path, `NAME` is the plugin's name. */
export interface Setup {
  /** One hook, as an item of the list that its manifest has for an event. */
  readonly hook: (settings: HookSettings) => unknown;
  /** Builds the host's manifest, if the manifest is not an object with a list of hooks for each event. */
  readonly manifest?: (hooks: [eventName: string, hook: unknown][]) => object;
  /**
   * How it runs a hook on Windows: the same line in cmd or Git Bash, which is the default; the same
   * line, possibly in PowerShell; or the line under this key in PowerShell.
   */
  readonly onWindows?: "powershell" | { readonly key: string };
  /** It blocks a call whose hook cannot start, by itself or by what `hook` writes. */
  readonly closesByItself?: true;
  /**
   * The path from the folder in which the host starts a hook to the top of the project or the home
   * folder, if the path is fixed.
   */
  readonly pathToTop?: { readonly project: string; readonly user?: string };
  /** Other hosts run the hooks in its files too, and ignore its switch for a hook that fails. */
  readonly isReadByOthers?: true;
  /** The script in which it runs a line, for a host that puts the payload there and not on stdin. */
  readonly wrap?: (line: string, payload: string, isPowerShell: boolean) => string;
  /** It gives up on a hook after this long, whatever is registered. */
  readonly fixedLimitMs?: number;

  /** It reads this other host's files, and has none of its own. */
  readonly registeredAs?: HostId;
  /** The hosts whose hooks it runs too. */
  readonly alsoReads?: readonly HostId[];
  /** Its file in a project. Without one, the person must paste the hook. */
  readonly project?: string;
  /** The user's file, from the host's own folder or from `~`. */
  readonly user: string;
  /** The folders of the user's settings, if they differ from the folders for state. The first that applies is used. */
  readonly userFolders?: readonly Folder[];
  /** More files that may hold our hooks, as paths from the folder of the usual settings file. */
  readonly otherFiles?: readonly string[];
  /** The user's files into which a person pastes hooks. */
  readonly pastedInto?: string;
  /** The manifest has whole files of ours, by their names. */
  readonly isScript?: true;
  /**
   * For a host that loads our file into its own process: the statements that return a plugin which denies
   * every call with `reason`. They run when a guard's bundle cannot load. `ID` stands for the plugin's id.
   */
  readonly refusal?: string;
  /** The `version` that a new file needs. */
  readonly version?: 1 | "v1";
  /** Where a hook goes, if not under `hooks` in the usual file. Throws if it would switch others off. */
  readonly place?: (usual: Placement, survey: Survey) => Partial<Placement>;
  /** What the docs say of its files, beside their paths. */
  readonly remark?: string;
  /** What the docs say too, and `install` tells the person. */
  readonly warning?: string;
  readonly program?: string;
  /** Files that show that a project uses it. */
  readonly signs?: readonly string[];

  /** Whether it finds a project's hooks when it is started in a subfolder. Undefined if we do not know. */
  readonly readsFromSubfolder?: boolean;
  /** What makes it trust a project, if it skips the hooks of others. */
  readonly trustStep?: string;
  /** Whether it does trust this project, if we can see that. */
  readonly trusts?: (project: string, survey: Survey) => boolean;
  /** The settings that switch the host's hooks off: each dotted key, with the value that means "off". */
  readonly switches?: Readonly<Record<string, boolean>>;
  /** Given the usual settings files, the files that may hold a switch. A file that overrules others comes first. */
  readonly switchFiles?: (usual: string[], survey: Survey) => string[];
  /** The host ignores a file that has comments or trailing commas. */
  readonly isStrictJson?: true;
  /** Whatever else keeps it from running these hooks. */
  readonly obstacles?: (survey: Survey, hooks: readonly RegisteredHook[]) => Obstacle[];
  /** Its payload for that call, and the variables that it gives a hook. */
  readonly sample?: (call: SampleCall) => [payload: object, variables?: Record<string, string>];
}

/** How a person makes most hosts trust a project. */
export const TRUST_STEP = "start it in this folder, and trust the folder";

/** A host that keeps one file in a folder of its own, in a project and in the home folder alike. */
export function inFolder(
  folder: string,
  file: string,
  program: string,
): Pick<Setup, "project" | "user" | "program" | "signs"> {
  return { project: `${folder}/${file}`, user: file, program, signs: [folder] };
}

/** The `sample` of a host that only has another name for its shell tool, and perhaps more fields. */
export function sampleWith(tool_name: string, more?: Fields): Required<Setup>["sample"] {
  return (call) => [{ ...call, tool_name, ...more }];
}
