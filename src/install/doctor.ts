// `hooks doctor`. It never runs a line that it has read from a file, only one that it has made itself.

import { type HookHandlers, hookManifest, type HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { attempt, messageOf } from "../util/errors.ts";
import type { TrialReport } from "../util/trial.ts";
import { fileOf, type Guard, guardNamedIn, lineFor } from "./guard.ts";
import { describeGuard, HOST_IDS } from "./install.ts";
import type { Obstacle } from "./obstacle.ts";
import { obstaclesTo } from "./obstacles.ts";
import { PLACES, textsOf } from "./places.ts";
import { changesFor, entriesIn, manifestOf } from "./settings.ts";
import { type Trial, tryLine } from "./trial.ts";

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

/** The handlers for which this text, which registers a hook, has no entry. */
export function unregistered(host: HostId, handlers: string[], text: string): string[] {
  return handlers.filter((name) => {
    const form = PLACES[host].under === "script" && host !== "cline" ? "claude-code" : host;
    const [event] = Object.keys(
      hookManifest({ host: form, command: "x", events: [name as keyof HookHandlers] }),
    );
    const isKnown = JSON.stringify(
      hookManifest({ host, command: "x", events: [name as keyof HookHandlers] }),
    )
      .includes(event ?? "\0");
    return isKnown && !text.includes(event ?? "");
  });
}

/** What a trial adds to a checkup. */
export function withTrial(
  checkup: Checkup,
  { milliseconds, report, fault }: Trial,
  cure: string,
): Checkup {
  const faults: Obstacle[] = fault
    ? [{ problem: fault, cure }]
    : report
    ? []
    : [{ problem: "it started, but nothing shows that it answered", cure, isDoubt: true }];
  return {
    ...checkup,
    milliseconds: faults.length === 0 ? milliseconds : null,
    denied: !fault && !!report?.isDenied,
    faults: [...faults, ...checkup.faults],
  };
}

async function checkGuard(
  guard: Guard,
  host: HostId,
  files: string[],
  described: Promise<TrialReport>,
  cwd: string,
): Promise<Checkup> {
  const path = builtin("path").relative(cwd, fileOf(guard));
  const command = (verb: string): string => `npx is-ai-agent hooks ${verb} "${path}"`;
  const again = `run ${command("install")} --host ${host}${guard.project ? "" : " --user"}`;
  const mend = `mend that, or run ${command("uninstall")}`;
  const checkup: Checkup = {
    host,
    guard: fileOf(guard),
    file: files[0] ?? "",
    milliseconds: null,
    denied: false,
    faults: [],
  };
  let report: TrialReport;
  try {
    report = await described;
  } catch (error) {
    return { ...checkup, faults: [{ problem: messageOf(error), cure: mend }] };
  }
  const changes = changesFor(guard, host, report);
  const broken = changes.find(({ problem }) => problem);
  if (broken) {
    return {
      ...checkup,
      faults: [{ problem: `${broken.file}: ${broken.problem}`, cure: "mend that file" }],
    };
  }
  checkup.faults = obstaclesTo(guard, host, guard.project ?? cwd);
  const isScript = PLACES[host].under === "script";
  const ours = isScript ? [] : changes.flatMap(({ before }) => entriesIn(before ?? "{}"))
    .filter((entry) => entry.guard === guard.path);
  if (changes.some(({ before, after }) => before !== after)) {
    const registered = isScript
      ? changes.map(({ file, before }) => before && `${file} ${before.split("function")[0]}`)
      : ours.map(({ event }) => event);
    const missing = unregistered(host, report.handlers, registered.join(" "));
    const problem = missing.length > 0
      ? `the handler ${missing.join(", ")} is not registered`
      : "what is registered is not what the guard now needs";
    checkup.faults.unshift({ problem, cure: again });
  }
  if (host === "cline" && !files.every((file) => builtin("fs").statSync(file).mode & 0o100)) {
    checkup.faults.push({
      problem: "a script is not executable",
      cure: `run chmod +x on ${files.join(", ")}`,
    });
  }
  const [entry] = entriesIn(
    JSON.stringify({ hooks: manifestOf(guard, host, { ...report, handlers: ["beforeTool"] }) }),
  );
  const trial = await tryLine(entry?.command ?? lineFor(guard, host), host, guard.project ?? cwd);
  return withTrial(checkup, trial, mend);
}

/** Checks every guard that is registered in this project, or for the user. */
export async function checkInstalled(project: string | undefined, cwd: string): Promise<Checkup[]> {
  const checkups: Checkup[] = [];
  for (const scope of new Set([project, undefined])) {
    const described = new Map<string, Promise<TrialReport>>();
    for (const host of HOST_IDS.filter((host) => PLACES[host].project)) {
      const filesByGuard = new Map<string, string[]>();
      for (const { file, text } of textsOf(host, scope)) {
        // A file that cannot be parsed still shows which guard it is meant to run.
        const paths = attempt(() => entriesIn(text).map(({ guard }) => guard)) ??
          [guardNamedIn(text) ?? []].flat();
        for (const path of new Set(paths)) {
          filesByGuard.set(path, [...filesByGuard.get(path) ?? [], file]);
        }
      }
      for (const [path, files] of filesByGuard) {
        const guard = { path, project: scope };
        const report = described.get(path) ?? describeGuard(guard);
        described.set(path, report);
        checkups.push(await checkGuard(guard, host, files, report, cwd));
      }
    }
  }
  return checkups;
}
