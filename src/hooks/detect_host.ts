import { holds } from "../core/values.ts";
import { homeFolder, joinPath } from "../system/platform.ts";
import { type Env, type ReadVariable, variableReader } from "../system/variables.ts";
import { requireChoice } from "../util/checks.ts";
import { attempt } from "../util/errors.ts";
import { type Folder, type HostId, type Payload, TRUST } from "./host_entry.ts";
import { hostEntry, HOSTS } from "./hosts.ts";

/** What showed the host: the caller's option, a field of the payload, or a variable. */
export type HostSignal =
  | { type: "option" }
  | { type: "input"; name: string }
  | { type: "env"; name: string; value: string };

/** The program that runs this hook. */
export interface Host {
  /** A stable id, such as `codex`. */
  id: HostId;
  /** The name to show. */
  name: string;
  /** Where a plugin's state belongs. It may not exist yet. */
  stateDir: string;
  /** Null when nothing showed a host, and Claude Code is assumed. */
  signal: HostSignal | null;
}

/** What {@linkcode detectHost} looks at. */
export interface HostOptions {
  /** Variables to use instead of this process's. */
  env?: Env | undefined;
  /** The hook's payload, which is the best evidence. */
  input?: Readonly<Record<string, unknown>> | undefined;
  /** Skips detection. */
  host?: HostId | undefined;
  /**
   * `data`, the default, is the plugin's own folder where the host gives one. `config` is always
   * the host's configuration folder, which a script that is no hook can find too.
   */
  stateIn?: "data" | "config" | undefined;
}

/** The host that the most trusted sign shows. */
export function recognise(input: Payload, read: ReadVariable): [HostId, HostSignal | null] {
  let best: [HostId, HostSignal | null] = ["claude-code", null];
  let bestRank = Infinity;
  (Object.keys(HOSTS) as HostId[]).forEach((id) =>
    HOSTS[id].signs.forEach((sign) => {
      const found = "field" in sign ? input[sign.field] : read(sign.variable);
      const value = typeof found === "string" ? found : "";
      if (
        !found || TRUST.indexOf(sign.trust) >= bestRank || sign.test?.(value, input) === false
      ) return;
      bestRank = TRUST.indexOf(sign.trust);
      best = [
        id,
        "field" in sign
          ? { type: "input", name: sign.field }
          : { type: "env", name: sign.variable, value },
      ];
    })
  );
  return best;
}

function firstFolder(folders: readonly Folder[], read: ReadVariable): string {
  const { variable, name } =
    folders.find(({ variable, when }) =>
      (!variable || read(variable)) && (!when || holds(when, read))
    ) ?? {};
  const base = (variable && read(variable)) || homeFolder(read);
  return name ? joinPath(base, name) : base;
}

/** The host, and the folder where state may still be, if its place has moved. */
export function locateHost(
  options: HostOptions | undefined,
): { host: Host; formerDir: string | undefined } {
  const { env, input, host, stateIn = "data" } = options ?? {};
  requireChoice("stateIn value", stateIn, ["data", "config"]);
  const read = variableReader(env);
  const [id, signal]: [HostId, HostSignal | null] = host === undefined
    ? recognise(input ?? {}, read)
    : [host, { type: "option" }];
  const entry = hostEntry(id);
  const folders = entry.folders.filter(({ isData }) => !isData || stateIn === "data");
  const stateDir = firstFolder(folders, read);
  const formerDir = attempt(() =>
    firstFolder(folders.filter(({ isSuccessor }) => !isSuccessor), read)
  );
  return {
    host: { id, name: entry.name, stateDir, signal },
    formerDir: formerDir === stateDir ? undefined : formerDir,
  };
}

/**
 * Which host runs this hook. Call it only from a hook: it trusts weaker signs
 * than `detect()` does, and falls back to Claude Code.
 *
 * @example
 * ```ts
 * import { detectHost } from "@sdairs/is-ai-agent/hooks";
 * import { assertEquals } from "@std/assert";
 *
 * const host = detectHost({ env: { PLUGIN_DATA: "/data" }, input: { turn_id: "1", model: "m" } });
 * assertEquals([host.id, host.stateDir], ["codex", "/data"]);
 * ```
 */
export function detectHost(options?: HostOptions): Host {
  return locateHost(options).host;
}
