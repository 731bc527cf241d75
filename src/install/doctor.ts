// `hooks doctor`. It never runs a line that it has read from a file, only one that it has made itself.

import { type Obstacle, SETUPS } from "../hooks/internal.ts";
import type { HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { attempt } from "../util/errors.ts";
import { sourceOf } from "./bundle/bundle.ts";
import { bundleFile, type Guard, projectScope, userScope } from "./guard.ts";
import { obstaclesTo } from "./obstacles.ts";
import { type Registration, registrationsIn } from "./registered.ts";
import { changesFor, startOf } from "./settings.ts";
import { type Trial, tryBundle } from "./trial.ts";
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
  const fix = `start it in ${project}, or install the guard with --user`;
  return readsFromSubfolder === false
    ? [{ problem: "started in this folder, it does not read the project's settings", fix }]
    : [{
      problem: "we do not know whether it reads the project's settings from this folder",
      fix,
      isDoubt: true,
    }];
}

async function checkGuard(guard: Guard, registration: Registration, cwd: string): Promise<Checkup> {
  const { host, project, file, oldSource, isPasted } = registration;
  const bundle = attempt(() => readText(bundleFile(guard)));
  const source = oldSource ?? sourceOf(bundle ?? "");
  const sourceFile = source ? builtin("path").resolve(guard.top, source) : bundleFile(guard);
  const path = source ? `"${builtin("path").relative(cwd, sourceFile)}"` : "GUARD";
  const again = `run npx is-ai-agent hooks install ${path} --host ${host}${
    project ? "" : " --user"
  }`;
  const failed = (problem: string, fix: string): Checkup => ({
    ...{ host, guard: sourceFile, file, milliseconds: null, denied: false },
    faults: [{ problem, fix }],
  });
  if (oldSource) {
    return failed(`${file} has the entry of an earlier release, which no longer runs`, again);
  }
  if (bundle === undefined) {
    return failed("its bundle is missing", `${again}, and commit the bundle`);
  }

  const trial = await tryBundle(startOf(guard, host), cwd);
  const outcome = outcomeOf(trial, `repair that, and ${again}`);
  const { report } = trial;
  if (report) {
    const changes = isPasted ? [] : changesFor(guard, host, project, report);
    const broken = changes.find(({ problem }) => problem);
    if (broken) return failed(`${broken.file}: ${broken.problem}`, "repair that file");
    const problem = report.notice?.replace(/\. Run npx .*/, "") ??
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
    for (const registration of all) {
      const { host, name, project } = registration;
      // The host needs no settings further up if this folder's own have the guard.
      const isSpare = project !== cwd && !registration.oldSource &&
        all.some((it) => it.host === host && it.name === name && it.project === cwd);
      if (!isSpare) checkups.push(await checkGuard({ ...scope, name }, registration, cwd));
    }
  }
  return checkups;
}
