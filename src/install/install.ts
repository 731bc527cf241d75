// `hooks install` and `hooks uninstall`.

import { type BundleFacts, manifestOf, SETUPS } from "../hooks/internal.ts";
import type { HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { has } from "../system/runtime/project.ts";
import { workingFolder } from "../system/runtime/self.ts";
import { messageOf } from "../util/errors.ts";
import type { TrialReport } from "../util/trial.ts";
import { bundleOf, sourceOf } from "./bundle/bundle.ts";
import { bundleFile, bundlePath, type Guard, guardIn, pathFrom, type Scope } from "./guard.ts";
import { fileFor, registeredAs } from "./host_files.ts";
import { obstaclesTo } from "./obstacles.ts";
import { type Registration, registrationsIn } from "./registered.ts";
import { changesFor, generatedChange, hooksOf } from "./settings.ts";
import { describeBundle } from "./trial.ts";
import { applyChange, type Change, readText, withLock } from "./write.ts";

/** What was done for one host, or is left to do. */
export interface Action {
  /** Null for the bundle, which all hosts share. */
  host: HostId | null;
  kind: "wrote" | "removed" | "unchanged" | "left-alone" | "to-do" | "note";
  file: string | null;
  /** Why a file was left alone, or what the person must do or know. */
  text: string | null;
}

function remark(host: HostId | null, kind: "to-do" | "note", text: string): Action {
  return { host, kind, file: null, text };
}

/** Makes a change, unless this is a dry run, and says what came of it. */
export function act(
  host: HostId | null,
  change: Change,
  top: string | undefined,
  isDryRun: boolean,
): Action[] {
  const { file, before, after, problem, replaced = [] } = change;
  try {
    if (problem) throw new Error(problem);
    if (after === before) return [{ host, kind: "unchanged", file, text: null }];
    if (!isDryRun) applyChange(change, top);
    return [
      { host, kind: after ? "wrote" : "removed", file, text: null },
      ...replaced.map((what) => remark(host, "note", `in ${file}, this replaces ${what}`)),
    ];
  } catch (error) {
    return [{ host, kind: "left-alone", file, text: messageOf(error) }];
  }
}

function registrationsOf(guard: Guard, file: string): Registration[] {
  return registrationsIn(guard, [workingFolder(), builtin("path").dirname(file)])
    .filter(({ name }) => name === guard.name);
}

function readersIn({ top, isUsers }: Scope): BundleFacts["readers"] {
  return (Object.keys(SETUPS) as HostId[]).flatMap((host) => {
    const reads = SETUPS[host]().alsoReads;
    const file = reads && fileFor(registeredAs(host), isUsers ? undefined : top, "NAME");
    return reads && file ? { host, reads, file: pathFrom(top, file) } : [];
  });
}

function pasting(guard: Guard, host: HostId, report: TrialReport): string {
  // Such a host has only the user's settings, so the bundle must be where any project finds it.
  if (!guard.isUsers) {
    return `run this again with --user --host ${host}, since it has no settings in a project`;
  }
  const manifest = manifestOf(host, hooksOf(guard, host, report));
  const asToml = (hook: object): string[] => [
    "[[hooks]]",
    ...Object.entries(hook).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
  ];
  const text = Array.isArray(manifest)
    ? manifest.flatMap(asToml).join("\n")
    : `"hooks": ${JSON.stringify(manifest, null, 2)}`;
  return `paste this into ${fileFor(host, undefined, "AGENT")}:\n${text}`;
}

function register(
  guard: Guard,
  host: HostId,
  project: string | undefined,
  report: TrialReport,
  isDryRun: boolean,
): Action[] {
  if (!SETUPS[host]().project) return [remark(host, "to-do", pasting(guard, host, report))];
  const lacking = report.handlers.filter((name) =>
    hooksOf(guard, host, { ...report, handlers: [name] }).length === 0
  );
  const actions = changesFor(guard, host, project, report).flatMap((change) =>
    act(host, change, project, isDryRun)
  );
  const fixes = new Set(obstaclesTo(guard, host, project, report).map(({ fix }) => fix));
  return [
    ...actions,
    ...[...fixes].map((fix) => remark(host, "to-do", fix)),
    ...lacking.length > 0
      ? [remark(host, "note", `it has no event for ${lacking.join(", ")}`)]
      : [],
  ];
}

/** The change to a guard's bundle. Throws if another guard, which is still there, has that name. */
function bundleChange(guard: Guard & { source: string }, bundle: string | undefined): Change {
  const before = readText(bundleFile(guard));
  const other = before && sourceOf(before);
  if (other && other !== guard.source && has(guard.top, other)) {
    throw new Error(
      `${bundleFile(guard)} is the bundle of ${other}. Rename or remove one of the two`,
    );
  }
  return generatedChange(bundleFile(guard), before, bundle);
}

/** Bundles the guard in this file, and registers it with these hosts and with any that has it already. */
export async function install(
  file: string,
  scope: Scope,
  hosts: readonly HostId[],
  isDryRun: boolean,
): Promise<Action[]> {
  const guard = guardIn(file, scope);
  const { source, top, isUsers } = guard;
  const bundle = await bundleOf(file, top, { source, isUsers, readers: readersIn(scope) });
  const report = await describeBundle(bundle, file, top);
  function work(): Action[] {
    const written = act(null, bundleChange(guard, bundle), top, isDryRun);
    if (written[0]?.kind === "left-alone") return written;
    const present = registrationsOf(guard, file);
    const wanted = hosts.map((host) => ({
      host: registeredAs(host),
      project: isUsers ? undefined : top,
    }));
    const places = new Map(
      [...wanted, ...present.filter(({ isPasted }) => !isPasted)].map((
        it,
      ) => [`${it.host} ${it.project}`, it]),
    );
    return [
      ...written,
      ...[...places.values()].flatMap(({ host, project }) =>
        register(guard, host, project, report, isDryRun)
      ),
      ...present.filter(({ isPasted, oldSource }) => isPasted && oldSource)
        .map((it) =>
          remark(it.host, "to-do", `take the old hooks, which have "hooks run", out of ${it.file}`)
        ),
    ];
  }
  return isDryRun ? work() : withLock(scope, work);
}

/** Takes the guard in this file out of these hosts' files, and removes its bundle once no host has it. */
export function uninstall(
  file: string,
  scope: Scope,
  hosts: readonly HostId[],
  isDryRun: boolean,
): Action[] {
  const guard = guardIn(file, scope);
  function work(): Action[] {
    const unbundling = bundleChange(guard, undefined);
    const all = registrationsOf(guard, file);
    const chosen = all.filter(({ host }) => hosts.map(registeredAs).includes(host));
    const actions = chosen.flatMap(({ host, project, isPasted, file }) =>
      isPasted
        ? [remark(host, "to-do", `take the guard's hooks out of ${file}, and run this again`)]
        : changesFor(guard, host, project).flatMap((change) => act(host, change, project, isDryRun))
    );
    const isUnused = chosen.length === all.length &&
      !actions.some(({ kind }) => /left-alone|to-do/.test(kind));
    return [...actions, ...isUnused ? act(null, unbundling, guard.top, isDryRun) : []]
      .filter(({ kind }) => kind !== "unchanged");
  }
  const isThere = has(guard.top, bundlePath(guard)) || registrationsOf(guard, file).length > 0;
  return isDryRun || !isThere ? work() : withLock(scope, work);
}
