// Finds what makes a host skip a hook, which most hosts do in silence.

import {
  GUARD_LIMIT_MS,
  type Obstacle,
  type RegisteredHook,
  SETUPS,
  type Survey,
  TRUST_STEP,
} from "../hooks/internal.ts";
import type { HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { isIgnoredByGit } from "../system/spawning/git.ts";
import { attempt } from "../util/errors.ts";
import type { TrialReport } from "../util/trial.ts";
import { entriesIn } from "./entries.ts";
import { bundleFile, bundlePath, type Guard, mentionIn } from "./guard.ts";
import { type FileText, settingsOf } from "./host_files.ts";
import { isLenient, valueOf } from "./json_text.ts";
import { surveyOf } from "./survey.ts";

function hooksIn({ file, text }: FileText, guard: Guard): RegisteredHook[] {
  return (attempt(() => entriesIn(text)) ?? []).filter(({ name }) => name === guard.name)
    .map(({ keys, item, node }) => {
      const [inList = 0, inItem = 0] = [item, node].map((each) =>
        each.parent?.children?.indexOf(each)
      );
      return { file, keys, item: valueOf(item), hook: valueOf(node), position: [inList, inItem] };
    });
}

function switchedOff(host: HostId, survey: Survey): Obstacle[] {
  const { dirname, join } = builtin("path");
  const { switches = {}, switchFiles, project = "" } = SETUPS[host]();
  const { here, userFolder, setting } = survey;
  const usual = [
    ...here
      ? ["settings.local.json", "settings.json"].map((it) => join(here, dirname(project), it))
      : [],
    ...["settings.json", "config.json"].map((name) => join(userFolder, name)),
  ];
  const files = switchFiles?.(usual, survey) ?? usual;
  return Object.entries(switches).flatMap(([keys, off]) => {
    const valueIn = (file: string): unknown => setting(file, ...keys.split("."));
    const decisive = files.find((file) => valueIn(file) !== undefined);
    return decisive && valueIn(decisive) === off
      ? { problem: "its hooks are switched off", fix: `remove ${keys} from ${decisive}` }
      : [];
  });
}

function untrusted(host: HostId, survey: Survey): Obstacle[] {
  const { trusts, trustStep } = SETUPS[host]();
  const fix = trustStep ?? TRUST_STEP;
  if (!survey.project) return [];
  if (trusts) {
    return trusts(survey.project, survey)
      ? []
      : [{ problem: "it does not trust this project", fix }];
  }
  return trustStep
    ? [{ problem: "we cannot see whether it trusts this project", fix, isDoubt: true }]
    : [];
}

/**
 * What keeps this host from running a guard that is in the settings of `project` or, with none, of the
 * user. `here` is the project in which a user's guard is checked.
 */
export function obstaclesTo(
  guard: Guard,
  host: HostId,
  project: string | undefined,
  report: TrialReport,
  here = project,
): Obstacle[] {
  const { isStrictJson, fixedLimitMs = Infinity, obstacles } = SETUPS[host]();
  const survey = surveyOf(host, project, report.plugin, here);
  const holders = settingsOf(host, project).filter(({ text }) => mentionIn(text));
  const found = [
    ...switchedOff(host, survey),
    ...untrusted(host, survey),
    ...obstacles?.(survey, holders.flatMap((holder) => hooksIn(holder, guard))) ?? [],
  ];
  for (const { file, text } of holders) {
    if (isStrictJson && isLenient(text)) {
      found.push({
        problem: "it ignores a file that has comments or trailing commas",
        fix: `remove the comments and trailing commas from ${file}`,
      });
    }
    if (text.startsWith("#!") && !attempt(() => (builtin("fs").accessSync(file, 1), true))) {
      found.push({ problem: "a script is not executable", fix: `run chmod +x on ${file}` });
    }
  }
  if ((report.timeoutMs ?? GUARD_LIMIT_MS) >= fixedLimitMs) {
    found.push({
      problem: `it runs the call when a hook takes ${fixedLimitMs / 1000} s`,
      fix: "give the guard a timeoutMs below that",
    });
  }
  if (
    project && isIgnoredByGit(bundleFile(guard), guard.top) &&
    holders.some(({ file }) => !isIgnoredByGit(file, guard.top))
  ) {
    found.push({
      problem: "git ignores the bundle, so a clone would get the settings without it",
      fix: `take ${bundlePath(guard)} out of what git ignores`,
    });
  }
  return [...new Map(found.map((obstacle) => [obstacle.problem, obstacle])).values()];
}
