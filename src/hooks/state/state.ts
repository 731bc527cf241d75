// A plugin's mode on disk. docs/hooks-reference.md describes the format, which must stay readable.

import { isPermitted, needsPermission, variableReader } from "../../system/runtime/globals.ts";
import { TRIAL_VARIABLE } from "../../util/trial.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { ifExists, replaceFile } from "../../system/runtime/files.ts";
import { requireChoice, requirePlainName } from "../../util/checks.ts";
import { attempt } from "../../util/errors.ts";
import { decoderFor } from "../../util/text.ts";
import { type HostOptions, locateHost } from "../hosts/detect_host.ts";
import { readEvent } from "../read/event.ts";
import { HOSTS } from "../hosts/table.ts";
import type { HookState, Host, HostId } from "../types.ts";

const UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

/** Which state {@linkcode openState} opens. Give it what you give `runHook`. */
export interface StateOptions extends HostOptions {
  /** Names the state's files: up to 64 letters, digits, `.`, `_` and `-`. */
  plugin: string;
  /** `shared` keeps one mode, and `session` one for each session. The default is `shared`, unless `sessionId` is given. */
  scope?: "shared" | "session" | undefined;
  /** The session, where `input` does not name it. */
  sessionId?: string | null | undefined;
}

/** A file name that is the same on every file system, and differs for every id. */
function sessionKey(sessionId: string): string {
  if (/^[a-z\d-]{1,80}$/.test(sessionId)) return `id-${sessionId}`;
  return `sha256-${builtin("crypto").createHash("sha256").update(sessionId).digest("hex")}`;
}

function pruneSessions(folder: string): void {
  const fs = builtin("fs");
  for (const name of attempt(() => fs.readdirSync(folder)) ?? []) {
    if (!/^(id|sha256)-/.test(name)) continue;
    const file = builtin("path").join(folder, name);
    attempt(() => Date.now() - fs.statSync(file).mtimeMs > UNUSED_MS && fs.unlinkSync(file));
  }
}

/** The plugin's state in one folder: for this session, or with a null id the one that all share. */
export function stateInFolder(
  stateDir: string,
  plugin: string,
  sessionId: string | null,
): HookState {
  const { join, dirname } = builtin("path");
  const file = sessionId === null
    ? join(stateDir, `.${plugin}-active`)
    : join(stateDir, `.${plugin}-sessions`, sessionKey(sessionId));
  let isUsed = false;
  function use(): string {
    if (sessionId !== null && !isUsed) {
      // Reading counts as use, so a session that is still going is never pruned.
      attempt(() => builtin("fs").utimesSync(file, new Date(), new Date()));
      pruneSessions(dirname(file));
    }
    isUsed = true;
    return file;
  }
  return {
    readMode(): string | null {
      const fs = builtin("fs");
      // Most hooks find no file, and creating an error for a missing file would cost Node a millisecond.
      if (!fs.statSync(use(), { throwIfNoEntry: false })) return null;
      const bytes = ifExists(() => fs.readFileSync(file));
      // A shell's `echo` adds a line break. cmd puts a space before the break, and PowerShell writes UTF-16.
      return bytes ? decoderFor(bytes[0]).decode(bytes).replace(/ ?\r\n$|\n$/, "") : null;
    },
    setMode(mode: string): void {
      if (typeof mode !== "string" || mode.endsWith("\n")) {
        throw new TypeError("a mode must be a string that does not end in a line break");
      }
      replaceFile(use(), mode);
    },
    clearMode(): void {
      ifExists(() => builtin("fs").unlinkSync(use()));
    },
  };
}

/** A state that is empty at first, and is never stored. */
export function stateInMemory(): HookState {
  let mode: string | null = null;
  return {
    readMode: () => mode,
    setMode: (next) => void (mode = next),
    clearMode: () => void (mode = null),
  };
}

/** Throws if the options cannot name a state. */
export function checkStateOptions({ plugin, scope = "shared" }: StateOptions): void {
  requirePlainName("plugin", plugin);
  requireChoice("scope", scope, ["shared", "session"]);
}

/** The host, and the plugin's state under it. Throws on a bad option. */
export function hostAndState(
  options: StateOptions,
  expected?: readonly HostId[],
): { host: Host; state: HookState } {
  const { plugin, input, sessionId, scope = sessionId ? "session" : "shared" } = options;
  checkStateOptions(options);
  // Without the variables, the host and its folder would be wrong with no error.
  if (!options.env && !isPermitted({ name: "env" })) {
    throw new Error(needsPermission("a hook", "--allow-env"));
  }
  const { host, former } = locateHost(options, expected);
  if (variableReader(options.env)(TRIAL_VARIABLE)) return { host, state: stateInMemory() };
  const payload = sessionId ? { sessionId } : input ?? {};
  const session = scope === "session" ? readEvent(HOSTS[host.id], payload).sessionId : null;
  const state = stateInFolder(host.stateDir, plugin, session);
  if (!former) return { host, state };
  const old = stateInFolder(former, plugin, session);
  return {
    host,
    state: {
      readMode: () => state.readMode() ?? attempt(old.readMode) ?? null,
      setMode: state.setMode,
      clearMode(): void {
        old.clearMode();
        state.clearMode();
      },
    },
  };
}

/**
 * The state that a plugin's hooks keep, for any script, such as a status line.
 * Only hooks are told the plugin's own folder, so give both `stateIn: "config"`.
 *
 * @example
 * ```ts
 * import { openState } from "@sdairs/is-ai-agent/hooks";
 *
 * console.log(openState({ plugin: "terse", stateIn: "config" }).readMode() ?? "on");
 * ```
 */
export function openState(options: StateOptions): HookState {
  return hostAndState(options).state;
}
