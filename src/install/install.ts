// `hooks install` and `hooks uninstall`.

import { type BundleFacts, manifestOf, SETUPS } from "../hooks/internal.ts";
import type { HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { has } from "../system/runtime/project.ts";
import { hooksCommandLine, type RuntimeName } from "../system/runtime/runtimes.ts";
import { workingFolder } from "../system/runtime/self.ts";
import { isIgnoredByGit } from "../system/spawning/git.ts";
import { shellWord } from "../util/text.ts";
import type { TrialReport } from "../util/trial.ts";
import { act, type Action, remark } from "./actions.ts";
import { attributeChanges } from "./attributes.ts";
import { bundleOf } from "./bundle/bundle.ts";
import { sourceOf } from "./bundle/wrapping.ts";
import { bundleFile, bundlePath, type Guard, guardIn, pathFrom, type Scope } from "./guard.ts";
import { fileFor, HOST_IDS, hostsInUse, registeredAs } from "./host_files.ts";
import { guardsIn } from "./installed.ts";
import { obstaclesTo } from "./obstacles.ts";
import { peer } from "./peers.ts";
import { type Registration, registrationsIn } from "./registered.ts";
import { changesFor, generatedChange, hooksOf } from "./settings.ts";
import { STARTER_FILE, starterText } from "./starter.ts";
import { describeBundle } from "./trial.ts";
import { type Change, readText, withLock } from "./write.ts";

/** What `install` is told. */
export interface InstallOptions {
  scope: Scope;
  /** The hosts that the person named. */
  hosts: readonly HostId[] | undefined;
  /** The default is the runtime that the guard is registered with, or else the runtime that runs the install. */
  runtime: RuntimeName | undefined;
  /** A check is a dry run that looks at no host, so it gives the same answer on any machine. */
  mode: "write" | "dry-run" | "check";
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

/** What the person must do for a host whose settings we do not write. */
function pastingStep(guard: Guard, host: HostId, report: TrialReport): string {
  // Such a host has only the user's settings, so the bundle must be where any project finds it.
  if (!guard.isUsers) {
    const command = hooksCommandLine(`install --user --host ${host}`);
    return `give it a guard with --user, since it has no settings in a project: ${command}`;
  }
  const manifest = manifestOf(host, hooksOf(guard, host, undefined, report));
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
  { host, project }: Pick<Registration, "host" | "project">,
  report: TrialReport,
  mode: InstallOptions["mode"],
): Action[] {
  const { project: projectFile, warning } = SETUPS[host]();
  if (!projectFile) return [remark(host, "to-do", pastingStep(guard, host, report))];
  const actions = changesFor(guard, host, project, report)
    .flatMap((change) => act(host, change, project, mode !== "write"));
  if (mode === "check") return actions;
  const fixes = new Set(obstaclesTo(guard, host, project, report).map(({ fix }) => fix));
  const lacking = report.handlers.filter((name) =>
    hooksOf(guard, host, project, { ...report, handlers: [name] }).length === 0
  );
  const notes = [warning, lacking.length > 0 && `it has no event for ${lacking.join(", ")}`];
  return [
    ...actions,
    ...[...fixes].map((fix) => remark(host, "to-do", fix)),
    ...notes.flatMap((note) => note ? remark(host, "note", note) : []),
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

/**
 * The given actions, followed by the actions that mark or unmark in `.gitattributes` the files which they
 * wrote or removed.
 */
function withAttributes(actions: Action[], { top, isUsers }: Scope, isDryRun: boolean): Action[] {
  const filesThat = (...kinds: Action["kind"][]): string[] =>
    actions.flatMap(({ host, kind, file }) =>
      file && kinds.includes(kind) && (!host || SETUPS[host]().isScript) ? file : []
    );
  const changes = isUsers
    ? []
    : attributeChanges(filesThat("wrote", "unchanged"), filesThat("removed"));
  const marks = changes.flatMap((change) => act(null, change, top, isDryRun));
  return [...actions, ...marks.filter(({ kind }) => kind !== "unchanged")];
}

/** The hosts to register the guard with, besides the hosts that have it. Throws if the guard would then have no host. */
function newHosts(options: InstallOptions, isRegistered: boolean, isNamed: boolean): HostId[] {
  const { scope, hosts, mode } = options;
  if (hosts) return hosts.map(registeredAs);
  // An upgrade or a check must not add the hosts that only this machine has.
  if (isRegistered && (!isNamed || mode === "check")) return [];
  const found = hostsInUse(scope, mode !== "check");
  if (found.length > 0 || isRegistered || mode === "check") return found;
  throw new Error(
    `nothing here shows which agents you use. Give --host with any of ${HOST_IDS.join(", ")}`,
  );
}

/** Bundles one guard and registers it. With `newText`, its source does not exist yet, and is written too. */
async function installOne(
  file: string,
  options: InstallOptions,
  { isNamed = false, newText }: { isNamed?: boolean; newText?: string | undefined },
): Promise<Action[]> {
  const { scope, mode } = options;
  const { top, isUsers } = scope;
  const isDryRun = mode !== "write";
  const guard = guardIn(file, scope);
  const known = registrationsOf(guard, file);
  guard.runtime = options.runtime ?? known.find((it) => it.runtime)?.runtime ?? guard.runtime;
  const hosts = newHosts(options, known.length > 0, isNamed);
  // It is needed only after the first files are written, which is too late to find it missing.
  peer("smol-toml");
  const bundle = await bundleOf(file, top, {
    facts: { source: guard.source, isUsers, readers: readersIn(scope) },
    isShared: !isUsers && !isIgnoredByGit(bundleFile(guard), top),
    newText,
  });
  const report = await describeBundle(
    bundle,
    file,
    top,
    mode === "check" ? undefined : guard.runtime,
  );
  function work(): Action[] {
    const source = newText
      ? act(null, { file, before: undefined, after: newText }, top, isDryRun)
      : [];
    if (source[0]?.kind === "left-alone") return source;
    const written = act(null, bundleChange(guard, bundle), top, isDryRun);
    if (written[0]?.kind === "left-alone") return [...source, ...written];
    const present = registrationsOf(guard, file);
    const wanted = hosts.map((host) => ({ host, project: isUsers ? undefined : top }));
    const places = [...wanted, ...present.filter(({ isPasted }) => !isPasted)];
    const distinct = new Map(places.map((place) => [`${place.host} ${place.project}`, place]));
    const registered = [...distinct.values()].flatMap((it) => register(guard, it, report, mode));
    const outdated = present.filter(({ isPasted, oldSource }) => isPasted && oldSource).map((it) =>
      remark(it.host, "to-do", `take the old hooks, which have "hooks run", out of ${it.file}`)
    );
    return [
      ...source,
      ...withAttributes([...written, ...registered], scope, isDryRun),
      ...outdated,
    ];
  }
  return isDryRun ? work() : withLock(scope, work);
}

/** What to do about a guard whose source has been moved or deleted. */
export function adviceOnGoneSource(file: string): string {
  const path = shellWord(pathFrom(workingFolder(), file));
  return `put it back, or install it from its new place and then run ${
    hooksCommandLine(`uninstall ${path}`)
  }`;
}

/** Installs the guard in this file. With no file, installs each guard again, or else the starter. */
export async function install(
  file: string | undefined,
  options: InstallOptions,
): Promise<Action[]> {
  if (file) return await installOne(file, options, { isNamed: true });
  const { resolve } = builtin("path");
  const { scope } = options;
  const sources = guardsIn(scope).map(({ source }) => resolve(scope.top, source));
  if (sources.length === 0) {
    const starter = resolve(scope.top, STARTER_FILE);
    const isThere = builtin("fs").lstatSync(starter, { throwIfNoEntry: false });
    return await installOne(starter, options, {
      newText: isThere ? undefined : starterText(scope),
    });
  }
  const actions: Action[] = [];
  for (const source of sources) {
    const text = `it is gone. To repair that, ${adviceOnGoneSource(source)}`;
    const gone: Action = { host: null, kind: "left-alone", file: source, text };
    actions.push(
      ...builtin("fs").existsSync(source) ? await installOne(source, options, {}) : [gone],
    );
  }
  return actions;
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
    const changed = [...actions, ...isUnused ? act(null, unbundling, guard.top, isDryRun) : []]
      .filter(({ kind }) => kind !== "unchanged");
    return withAttributes(changed, scope, isDryRun);
  }
  const isThere = has(guard.top, bundlePath(guard)) || registrationsOf(guard, file).length > 0;
  return isDryRun || !isThere ? work() : withLock(scope, work);
}
