// `hooks install` and `hooks uninstall`.

import type { HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { findProgram } from "../system/spawning/spawn.ts";
import { attempt, messageOf } from "../util/errors.ts";
import type { TrialReport } from "../util/trial.ts";
import { fileOf, type Guard, has, lineFor } from "./guard.ts";
import { obstaclesTo } from "./obstacles.ts";
import { fileFor, PLACES, registeredAs, userFolder } from "./places.ts";
import { type Change, changesFor, manifestOf } from "./settings.ts";
import { tryLine } from "./trial.ts";
import { applyChange } from "./write.ts";

/** What was done for one host, or is left to do. */
export interface Action {
  host: HostId;
  kind: "wrote" | "removed" | "unchanged" | "left-alone" | "to-do" | "note";
  file: string | null;
  /** Why a file was left alone, or what the person must do. */
  text: string | null;
}

/** Every host that has files of its own. */
export const HOST_IDS: HostId[] = [...new Set((Object.keys(PLACES) as HostId[]).map(registeredAs))];

/** The hosts that this project or this machine shows signs of. */
export function hostsInUse(project: string | undefined): HostId[] {
  return HOST_IDS.filter((host) => {
    const [program = "", ...files] = PLACES[host].signs;
    return has(userFolder(host), ".") || files.some((file) => project && has(project, file)) ||
      (program && attempt(() => findProgram([program], { cwd: ".", env: globalThis.process.env })));
  });
}

/** Loads a guard by the line that a host would run. Throws, with the cure, if it would deny every call. */
export async function describeGuard(guard: Guard): Promise<TrialReport> {
  const file = fileOf(guard);
  if (!builtin("fs").existsSync(file)) throw new Error(`the guard ${file} does not exist`);
  const folder = guard.project ?? builtin("path").dirname(file);
  const { report, fault } = await tryLine(lineFor(guard, "claude-code"), "claude-code", folder);
  if (report && !fault) return report;
  throw new Error(
    /Cannot find \w+ 'is-ai-agent\/cli/.test(fault ?? "")
      ? `a host would not find this package. Run npm install -D is-ai-agent in ${folder}`
      : `the guard ${file} does not work, since ${fault ?? "it gave no answer"}`,
  );
}

function act(guard: Guard, host: HostId, change: Change, isDryRun: boolean): Action {
  const { file, before, after, problem } = change;
  try {
    if (problem) throw new Error(problem);
    if (after !== before && !isDryRun) applyChange(change, guard.project, host === "cline");
    return {
      host,
      kind: after === before ? "unchanged" : after ? "wrote" : "removed",
      file,
      text: null,
    };
  } catch (error) {
    return { host, kind: "left-alone", file, text: messageOf(error) };
  }
}

function pasting(guard: Guard, host: HostId, report: TrialReport): string {
  const manifest = manifestOf(guard, host, report);
  const asToml = (hook: object): string[] => [
    "[[hooks]]",
    ...Object.entries(hook).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
  ];
  const text = Array.isArray(manifest)
    ? manifest.flatMap(asToml).join("\n")
    : `"hooks": ${JSON.stringify(manifest, null, 2)}`;
  return `paste this into ${fileFor(host, undefined, "")}:\n${text}`;
}

/** Registers a guard with these hosts. `asUser` is the same guard as the user's own settings would name it. */
export async function install(
  guard: Guard,
  asUser: () => Guard,
  hosts: readonly HostId[],
  isDryRun: boolean,
): Promise<Action[]> {
  const report = await describeGuard(guard);
  if (report.handlers.length === 0) throw new Error(`the guard ${fileOf(guard)} has no handlers`);
  return [...new Set(hosts.map(registeredAs))].flatMap((host): Action[] => {
    const toDo = (text: string): Action => ({ host, kind: "to-do", file: null, text });
    // These hosts have only the user's settings, so the line must work outside this project too.
    if (!PLACES[host].project) return [toDo(pasting(asUser(), host, report))];
    const lacking = report.handlers.filter((name) =>
      JSON.stringify(manifestOf(guard, host, { ...report, handlers: [name] })) ===
        JSON.stringify(manifestOf(guard, host, { ...report, handlers: [] }))
    );
    const actions = changesFor(guard, host, report).map((change) =>
      act(guard, host, change, isDryRun)
    );
    const cures = obstaclesTo(guard, host).map(({ cure }) => cure);
    const notes = (lacking.length > 0 ? [lacking.join(", ")] : []).map((name): Action => ({
      ...toDo(`it has no event for ${name}`),
      kind: "note",
    }));
    return [...actions, ...[...new Set(cures)].map(toDo), ...notes];
  });
}

/** Takes these guards out of every host's files. */
export function uninstall(
  guards: readonly Guard[],
  hosts: readonly HostId[],
  isDryRun: boolean,
): Action[] {
  return guards.flatMap((guard) =>
    [...new Set(hosts.map(registeredAs))].filter((host) => PLACES[host].project).flatMap((host) =>
      changesFor(guard, host).map((change) => act(guard, host, change, isDryRun))
    )
  ).filter(({ kind }) => kind !== "unchanged");
}
