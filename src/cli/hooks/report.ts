// What the hooks commands print, and their exit statuses.

import { HOSTS } from "../../hooks/internal.ts";
import type { Checkup } from "../../install/doctor.ts";
import type { Action } from "../../install/actions.ts";
import type { Tryout } from "../../install/try_line.ts";
import { hooksCommandLine } from "../../system/runtime/runtimes.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { workingFolder } from "../../system/runtime/self.ts";
import { write } from "../../system/runtime/stdio.ts";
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
  const line = `${host ? HOSTS[host].name : "The guard"}: ${words[kind]}`;
  return kind === "to-do" ? line.split("\n") : [line];
}

/** Reports what a command did. `nextStep` is printed if it wrote anything. */
export function reportActions(actions: Action[], flags: Args["flags"], nextStep?: string): number {
  const ok = actions.every(({ kind }) => kind !== "left-alone");
  const isDryRun = flags.has("dry-run");
  print(flags, { ok, dry_run: isDryRun, actions }, [
    ...actions.flatMap((action) => actionLines(action, isDryRun)),
    ...actions.length === 0 ? ["Nothing is registered for that guard"] : [],
    ...nextStep && !isDryRun && actions.some(({ kind }) => kind === "wrote") ? [nextStep] : [],
  ]);
  return ok ? 0 : 2;
}

/** Reports what `hooks install --check` found. `repair` is the command that would make the changes. */
export function reportCheck(actions: Action[], flags: Args["flags"], repair: string): number {
  const faults = actions.filter(({ kind }) => ["wrote", "removed", "left-alone"].includes(kind));
  const ok = faults.length === 0;
  print(flags, { ok, dry_run: true, actions }, [
    ...faults.flatMap((action) => actionLines(action, true)),
    ok ? "OK: installing would change no file" : `Not OK. Run this, and commit: ${repair}`,
  ]);
  return ok ? 0 : 1;
}

/** Reports what `hooks try` found. */
export function reportTryouts(guards: Tryout[], flags: Args["flags"]): number {
  const runs = guards.every(({ decision }) => decision === "pass" || decision === "rewrite");
  print(
    flags,
    { runs, guards },
    guards.flatMap(({ guard, scope, decision, reason, notes }) => [
      `${decision}: ${scope === "user" ? "your own " : ""}${guard}`,
      ...[reason ?? [], notes].flat().flatMap((text) => text.split("\n")).map((it) => `  ${it}`),
    ]),
  );
  return runs ? 0 : 1;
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
    `${heading}: ${HOSTS[host].name}: ${guard} ${answer}`,
    ...faults.flatMap(({ problem, fix }) => [`  Problem: ${problem}`, `  Fix: ${fix}`]),
  ];
}

/** Reports what `hooks doctor` found. */
export function reportCheckups(checkups: Checkup[], flags: Args["flags"]): number {
  const statuses = checkups.map(statusOf);
  const hooks = checkups.map((checkup) => ({
    ...checkup,
    status: statusOf(checkup),
    faults: checkup.faults.map(({ problem, fix }) => ({ problem, cure: fix })),
  }));
  const status = hooks.length === 0 || statuses.includes("fault")
    ? 1
    : statuses.includes("unknown")
    ? 2
    : 0;
  print(flags, { ok: status === 0, hooks }, [
    ...checkups.flatMap(checkupLines),
    ...hooks.length === 0
      ? [`Not OK: no guard is registered. Run: ${hooksCommandLine("install")}`]
      : [],
  ]);
  return status;
}
