import { holds } from "../../core/engine.ts";
import { homeFolder, joinPath } from "../../system/runtime/platform.ts";
import { type Env, type ReadVariable, variableReader } from "../../system/runtime/globals.ts";
import { requireChoice } from "../../util/checks.ts";
import { attempt } from "../../util/errors.ts";
import { type Adapter, type Folder, TRUST } from "./adapter.ts";
import { adapterFor, HOSTS } from "./table.ts";
import type { Host, HostId, HostSignal, Payload } from "../types.ts";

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

/** The host that a payload and the variables show. */
export interface Recognised {
  id: HostId;
  signal: HostSignal | null;
  /** False if the host is only assumed, or its sign may be inherited. */
  isCertain: boolean;
  /** The payload shows it, whatever the variables say. */
  isProven: boolean;
}

/**
 * The host that the most trusted sign shows. `expected` lists the host that a hook was registered with,
 * and then the hosts that read its settings. Any other host needs a sign that cannot be inherited.
 */
export function recognise(
  payload: Payload,
  read: ReadVariable,
  expected?: readonly HostId[],
): Recognised {
  let best: Pick<Recognised, "id" | "signal"> = {
    id: expected?.[0] ?? "claude-code",
    signal: null,
  };
  let bestRank = Infinity;
  for (const [id, { signs }] of Object.entries(HOSTS) as [HostId, Adapter][]) {
    for (const sign of signs) {
      const rank = TRUST.indexOf(sign.trust);
      const counts = !expected || expected.includes(id) || rank <= TRUST.indexOf("session");
      const found = counts && rank < bestRank &&
        ("field" in sign ? payload[sign.field] : read(sign.variable));
      const value = typeof found === "string" ? found : "";
      if (!found || sign.test?.(value, payload) === false) continue;
      const signal: HostSignal = "field" in sign
        ? { type: "input", name: sign.field }
        : { type: "env", name: sign.variable, value };
      best = { id, signal };
      bestRank = rank;
    }
  }
  return {
    ...best,
    isCertain: bestRank < TRUST.indexOf("inherited") || best.id === expected?.[0],
    isProven: best.signal?.type === "input" && bestRank < TRUST.indexOf("session"),
  };
}

/** The first of these folders that applies. */
export function firstFolder(folders: readonly Folder[], read: ReadVariable): string {
  const { variable, name } =
    folders.find(({ variable, when }) =>
      (!variable || read(variable)) && (!when || holds(when, read))
    ) ?? {};
  const base = (variable && read(variable)) || homeFolder(read);
  return name ? joinPath(base, name) : base;
}

/** The host, and the folder where its state may still be. */
export function locateHost(
  options: HostOptions | undefined,
  expected?: readonly HostId[],
): { host: Host; former: string | undefined } {
  const { env, input, host, stateIn = "data" } = options ?? {};
  requireChoice("stateIn value", stateIn, ["data", "config"]);
  const read = variableReader(env);
  const { id, signal } = host === undefined
    ? recognise(input ?? {}, read, expected)
    : { id: host, signal: { type: "option" } as const };
  const folders = adapterFor(id).folders.filter(({ isData }) => !isData || stateIn === "data");
  const stateDir = firstFolder(folders, read);
  const former = attempt(() =>
    firstFolder(folders.filter(({ isSuccessor }) => !isSuccessor), read)
  );
  return {
    host: { id, name: HOSTS[id].name, stateDir, signal },
    former: former === stateDir ? undefined : former,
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
