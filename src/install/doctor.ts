// `hooks doctor`. It never runs a line that it has read from a file, only one that it has made itself.

import { type Obstacle, SETUPS } from "../hooks/internal.ts";
import type { HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { hooksCommandLine } from "../system/runtime/runtimes.ts";
import { attempt } from "../util/errors.ts";
import { shellWord } from "../util/text.ts";
import { faultIn } from "./bundle/wrapping.ts";
import { bundleFile, pathFrom, projectScope, userScope } from "./guard.ts";
import { adviceOnGoneSource } from "./install.ts";
import { guardsIn, type InstalledGuard } from "./installed.ts";
import { obstaclesTo } from "./obstacles.ts";
import { type Registration, registrationsIn } from "./registered.ts";
import { changesFor, startOf } from "./settings.ts";
import { type Trial, tryRegistered } from "./trial.ts";
import { readText } from "./write.ts";

/** The state of one guard under one host. */
export interface Checkup {
  host: HostId;
  /** The guard's file. */
  guard: string;
  /** The file that registers it. */
  file: string;
  /** How long it took to answer, if it did. */
  milliseconds: number | null;
  /** It denied the harmless call, which may be what it is meant to do. */
  denied: boolean;
  faults: Obstacle[];
}

/** What a trial shows. `fix` is for a guard that did not answer. */
export function outcomeOf(
  { milliseconds, report, fault }: Trial,
  fix: string,
): Pick<Checkup, "milliseconds" | "denied" | "faults"> {
  if (report && !fault) return { milliseconds, denied: report.isDenied, faults: [] };
  const obstacle: Obstacle = fault
    ? { problem: fault, fix }
    : { problem: "it started, but nothing shows that it answered", fix, isDoubt: true };
  return { milliseconds: null, denied: false, faults: [obstacle] };
}

/** What keeps a host that is started in `cwd` from reading these settings. */
function unread({ host, project }: Registration, cwd: string): Obstacle[] {
  const { readsFromSubfolder } = SETUPS[host]();
  if (!project || project === cwd || readsFromSubfolder) return [];
  const fix = `start it in ${project}, or give it a guard of your own with --user`;
  return readsFromSubfolder === false
    ? [{ problem: "started in this folder, it does not read the project's settings", fix }]
    : [{
      problem: "we do not know whether it reads the project's settings from this folder",
      fix,
      isDoubt: true,
    }];
}

/** The folder in which the host starts a hook. */
function hookFolderOf(
  guard: InstalledGuard,
  { host, project, file }: Registration,
  cwd: string,
): string {
  const known = SETUPS[host]().pathToTop?.[project ? "project" : "user"];
  return known === undefined ? cwd : known ? builtin("path").dirname(file) : project ?? guard.top;
}

async function checkGuard(
  guard: InstalledGuard,
  registration: Registration,
  cwd: string,
): Promise<Checkup> {
  const { host, project, file, oldSource, isPasted } = registration;
  const sourceFile = builtin("path").resolve(guard.top, guard.source);
  const words = `${shellWord(pathFrom(cwd, sourceFile))} --host ${host}${project ? "" : " --user"}`;
  const again = `run ${hooksCommandLine(`install ${words}`)}`;
  const failed = (problem: string, fix: string): Checkup => ({
    ...{ host, guard: sourceFile, file, milliseconds: null, denied: false },
    faults: [{ problem, fix }],
  });
  if (!builtin("fs").existsSync(sourceFile)) {
    return failed(`its source ${guard.source} is gone`, adviceOnGoneSource(sourceFile));
  }
  if (oldSource) {
    return failed(`${file} has the entry of an earlier release, which no longer runs`, again);
  }
  const bundle = attempt(() => readText(bundleFile(guard)));
  const damage = bundle === undefined ? "its bundle is missing" : faultIn(bundle);
  if (damage) return failed(damage, again);

  const hookFolder = hookFolderOf(guard, registration, cwd);
  const call = { cwd, project: project ?? cwd, hookFolder };
  const trial = await tryRegistered(startOf(guard, host, project), call);
  const outcome = outcomeOf(trial, `repair that, and ${again}`);
  const { report } = trial;
  if (report) {
    const changes = isPasted ? [] : changesFor(guard, host, project, report);
    const broken = changes.find(({ problem }) => problem);
    if (broken) return failed(`${broken.file}: ${broken.problem}`, "repair that file");
    const problem = report.notice?.replace(/\. To apply .*/, "") ??
      (changes.some(({ before, after }) => before !== after) &&
        "what is registered is not what the guard now needs");
    outcome.faults.push(
      ...problem ? [{ problem, fix: again }] : [],
      ...unread(registration, cwd),
      ...obstaclesTo(guard, host, project, report, project ?? projectScope(cwd)?.top),
    );
  }
  return { host, guard: sourceFile, file, ...outcome };
}

/** Checks every guard that a host would find from this folder, in the project or for the user. */
export async function checkInstalled(cwd: string): Promise<Checkup[]> {
  const checkups: Checkup[] = [];
  for (const scope of [projectScope(cwd) ?? [], userScope()].flat()) {
    const all = registrationsIn(scope, [cwd]);
    const guards = guardsIn(scope);
    for (const registration of all) {
      const { host, name, project } = registration;
      // The host needs no settings further up if this folder's own have the guard.
      const isSpare = project !== cwd && !registration.oldSource &&
        all.some((it) => it.host === host && it.name === name && it.project === cwd);
      const guard = guards.find((each) => each.name === name);
      if (guard && !isSpare) checkups.push(await checkGuard(guard, registration, cwd));
    }
  }
  return checkups;
}
