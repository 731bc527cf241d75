// `hooks install`, `hooks uninstall` and `hooks doctor`.

import { detectHost, type HostId } from "../../hooks/mod.ts";
import { checkInstalled, type Checkup } from "../../install/doctor.ts";
import { checkPlugin } from "../../install/doctor_plugin.ts";
import { type Guard, guardIn, projectAt } from "../../install/guard.ts";
import { type Action, HOST_IDS, hostsInUse, install, uninstall } from "../../install/install.ts";
import { loadParser } from "../../install/json_text.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { workingFolder } from "../../system/runtime/self.ts";
import { write } from "../../system/runtime/stdio.ts";
import { attempt } from "../../util/errors.ts";
import { escapeControls, jsonLine } from "../../util/text.ts";
import type { Args } from "../args.ts";

function print(flags: Args["flags"], json: object, lines: string[]): void {
  // Paths in the current folder are easier to read without it.
  const here = workingFolder() + builtin("path").sep;
  const text = lines.map((line) => `${escapeControls(line.replaceAll(` ${here}`, " "))}\n`).join(
    "",
  );
  write("stdout", flags.get("output") === "json" ? jsonLine(json) : text);
}

function actionLines({ host, kind, file, text }: Action, isDryRun: boolean): string[] {
  const words = {
    wrote: `${isDryRun ? "would write" : "wrote"} ${file}`,
    removed: `${isDryRun ? "would remove" : "removed"} ${file}`,
    unchanged: `${file} is up to date`,
    "left-alone": `left ${file} alone, since ${text}`,
    "to-do": `you must still ${text}`,
    note: `${text}`,
  };
  const line = `${detectHost({ host }).name}: ${words[kind]}`;
  return kind === "to-do" ? line.split("\n") : [line];
}

/** `hooks install` or `hooks uninstall`. */
export async function installCommand(
  verb: string,
  path: string,
  given: HostId[] | undefined,
  flags: Args["flags"],
): Promise<number> {
  await loadParser();
  const [file, isDryRun] = [builtin("path").resolve(path), flags.has("dry-run")];
  const project = flags.has("user") ? undefined : projectAt(workingFolder());
  const asUser = (): Guard => guardIn(file, undefined);
  let actions: Action[];
  if (verb === "uninstall") {
    const guards = [...new Set([project, undefined])].flatMap((scope) =>
      attempt(() => guardIn(file, scope)) ?? []
    );
    actions = uninstall(guards, given ?? HOST_IDS, isDryRun);
  } else {
    if (!project && !flags.has("user")) {
      throw new Error("the home folder is no project. Use --user to guard all of your projects");
    }
    const hosts = given ?? hostsInUse(project);
    if (hosts.length === 0) {
      throw new Error(
        `nothing here shows which agents you use. Give --host with any of ${HOST_IDS.join(", ")}`,
      );
    }
    actions = await install(guardIn(file, project), asUser, hosts, isDryRun);
  }
  const ok = actions.every(({ kind }) => kind !== "left-alone");
  print(flags, { ok, dry_run: isDryRun, actions }, [
    ...actions.flatMap((action) => actionLines(action, isDryRun)),
    ...actions.length === 0 ? [`Nothing is registered for ${path}`] : [],
    ...verb === "install" && !isDryRun && actions.some(({ kind }) => kind === "wrote")
      ? ["Restart the agents, and check with: npx is-ai-agent hooks doctor"]
      : [],
  ]);
  return ok ? 0 : 2;
}

function statusOf({ faults }: Checkup): "ok" | "fault" | "unknown" {
  return faults.length === 0 ? "ok" : faults.every(({ isDoubt }) => isDoubt) ? "unknown" : "fault";
}

function checkupLines(checkup: Checkup): string[] {
  const { host, guard, milliseconds, denied, faults } = checkup;
  const heading = { ok: "OK", fault: "Not OK", unknown: "Cannot tell" }[statusOf(checkup)];
  const answer = milliseconds === null
    ? "gave no answer"
    : `${denied ? "denied a harmless call" : "answered"} in ${milliseconds} ms`;
  return [
    `${heading}: ${detectHost({ host }).name}: ${guard} ${answer}`,
    ...faults.flatMap(({ problem, cure }) => [`  Problem: ${problem}`, `  Cure: ${cure}`]),
  ];
}

/** `hooks doctor`. */
export async function doctorCommand(
  folder: string | undefined,
  flags: Args["flags"],
): Promise<number> {
  if (!folder) await loadParser();
  const checkups = folder
    ? await checkPlugin(builtin("path").resolve(folder))
    : await checkInstalled(projectAt(workingFolder()), workingFolder());
  const statuses = checkups.map(statusOf);
  const hooks = checkups.map((checkup) => ({
    ...checkup,
    status: statusOf(checkup),
    faults: checkup.faults.map(({ problem, cure }) => ({ problem, cure })),
  }));
  const status = hooks.length === 0 || statuses.includes("fault")
    ? 1
    : statuses.includes("unknown")
    ? 2
    : 0;
  print(flags, { ok: status === 0, hooks }, [
    ...checkups.flatMap(checkupLines),
    ...hooks.length === 0
      ? ["Not OK: no guard is registered. Run: npx is-ai-agent hooks install GUARD"]
      : [],
  ]);
  return status;
}
