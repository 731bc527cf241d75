// Works out how a host's files must change to have a guard's entries, or not to. Nothing here writes.

import {
  bundleLines,
  GUARD_FAILED,
  GUARD_LIMIT_MS,
  hooksFor,
  manifestOf,
  MARGIN_MS,
  type Placement,
  SETUPS,
  type Start,
  type Survey,
} from "../hooks/internal.ts";
import type { HookHandlers, HostId } from "../hooks/mod.ts";
import { type RuntimeName, RUNTIMES } from "../system/runtime/runtimes.ts";
import { messageOf } from "../util/errors.ts";
import { connectingFile } from "./connecting_file.ts";
import { indentIn } from "./starter.ts";
import type { TrialReport } from "../util/trial.ts";
import { withEntries } from "./entries.ts";
import { bundleFile, type Guard, mentionIn, pathFrom } from "./guard.ts";
import { fileFor, settingsOf } from "./host_files.ts";
import { isLenient, treeOf, valueOf } from "./json_text.ts";
import { isSealBroken, sealed } from "./seal.ts";
import { surveyOf } from "./survey.ts";
import { type Change, readText } from "./write.ts";

/** The whole of a line that d7913a3 wrote, and of one that f4d5462 did. */
const UNCHANGED_OLD_LINES = [
  /^node -e "import\(\S+\)" is-ai-agent hooks run "[^"]+"( --user)? --host [\w-]+($|( \|\| |; ).*(\bexit 2\)|\bexit 2 }|\$LASTEXITCODE|remove it\.)$)/,
  /--node-modules-dir=manual .*([)}]|\bfi|\$LASTEXITCODE)$/,
];

/** What the lines for this guard start, in the settings of `project` or, with none, of the user. */
export function startOf(guard: Guard, host: HostId, project: string | undefined): Start {
  const { top, isUsers, runtime } = guard;
  return { file: pathFrom(project ?? top, bundleFile(guard)), isUsers, host, runtime };
}

/** The hooks that a host must be given for this guard. */
export function hooksOf(
  guard: Guard,
  host: HostId,
  project: string | undefined,
  report: TrialReport,
): [eventName: string, hook: unknown][] {
  const start = startOf(guard, host, project);
  return hooksFor(host, report.handlers as (keyof HookHandlers)[], (event) => {
    const isGuard = event === "before-tool" && report.onError !== "allow";
    const ownLimit = report.timeoutMs ?? (event === "before-tool" ? GUARD_LIMIT_MS : undefined);
    return {
      ...bundleLines(start, isGuard),
      name: report.plugin,
      denial: isGuard ? GUARD_FAILED : undefined,
      // Hosts allow the end of a session only a moment, whatever they are told.
      timeoutMs: ownLimit && event !== "session-end"
        ? Math.min(ownLimit + MARGIN_MS, 2 ** 31 - 1)
        : undefined,
    };
  });
}

/** The change that gives a whole file of ours this text, or removes it. */
export function generatedChange(
  file: string,
  before: string | undefined,
  after: string | undefined,
): Change {
  // Git may have changed the line ends, which only a script for sh minds. Prettier may drop the last
  // semicolon, even of a statement that it is told to skip.
  const plain = (text?: string): string | undefined =>
    text?.replaceAll("\r\n", "\n").replace(";\n// Fingerprint", "\n// Fingerprint");
  const isSame = !after?.startsWith("#!") && plain(before) === plain(after);
  const replaced = !isSame && after && before?.includes(" Fingerprint: ") && isSealBroken(before)
    ? ["what was changed in it by hand"]
    : [];
  return { file, before, after: isSame ? before : after, replaced };
}

/** The whole files that run these hooks, for a host that has no manifest. */
function scriptsFor(
  guard: Guard,
  host: HostId,
  { file, project }: Survey,
  hooks: [string, unknown][],
): [file: string, text: string][] {
  if (SETUPS[host]().refusal) return [[file, connectingFile(guard, host, hooks, file)]];
  return Object.entries(manifestOf(host, hooks))
    .map(([name, text]) => [fileFor(host, project, name), text]);
}

function scriptChange(guard: Guard, file: string, script: string | undefined): Change {
  const before = readText(file);
  if (before === undefined || mentionIn(before)?.name === guard.name) {
    return generatedChange(file, before, script && sealed(file, script));
  }
  if (script) throw new Error("it is another hook's file");
  return { file, before, after: before };
}

/** Whether a setting is a line that we wrote for this start, on any runtime, and that nobody has changed. */
function isOurLine(value: unknown, start: Start): boolean {
  const line = `${(value as { command?: string } | null)?.command ?? value}`;
  const ourLines = (Object.keys(RUNTIMES) as RuntimeName[])
    .flatMap((runtime) =>
      [true, false].map((isGuard) => bundleLines({ ...start, runtime }, isGuard))
    )
    .flatMap(({ command, windows = {} }) => [command, ...Object.values(windows)]);
  return ourLines.includes(line) || UNCHANGED_OLD_LINES.some((old) => old.test(line));
}

function jsonChange(guard: Guard, start: Start, file: string, wanted: Placement[]): Change {
  const before = readText(file);
  const isNew = !before?.trim();
  const given = isNew ? JSON.stringify({ version: SETUPS[start.host]().version }) : before ?? "";
  const changed = withEntries(given, guard.name, wanted, (value) => isOurLine(value, start));
  if (changed.text === given) return { file, before, after: before };
  const text = isNew
    ? `${JSON.stringify(JSON.parse(changed.text), null, indentIn(guard))}\n`
    : changed.text;
  const isEmpty = !isLenient(text) &&
    Object.keys(valueOf(treeOf(text))).every((key) => key === "version");
  return { file, before, after: isEmpty ? undefined : text, replaced: changed.replaced };
}

/**
 * The changes that give a host this guard in the settings of `project` or, with no report, take it
 * away. Files that need none are listed too.
 */
export function changesFor(
  guard: Guard,
  host: HostId,
  project: string | undefined,
  report?: TrialReport,
): Change[] {
  const { isScript, place } = SETUPS[host]();
  const start = startOf(guard, host, project);
  const hooks = report ? hooksOf(guard, host, project, report) : [];
  const survey = surveyOf(host, project, report?.plugin ?? "");
  const orProblem = (file: string, change: () => Change[]): Change[] => {
    try {
      return change();
    } catch (error) {
      return [{ file, before: undefined, after: undefined, problem: messageOf(error) }];
    }
  };
  return orProblem(survey.file, () => {
    const placements = (isScript ? [] : hooks).map(([event, item]) => {
      const usual = { file: survey.file, keys: ["hooks", event], item };
      return { ...usual, ...place?.(usual, survey) };
    });
    const scripts = new Map(
      isScript && hooks.length > 0 ? scriptsFor(guard, host, survey, hooks) : [],
    );
    // A file that names no guard is none of our business, even if it is broken.
    const holders = settingsOf(host, project).filter(({ text }) => mentionIn(text));
    const files = new Set([
      ...scripts.keys(),
      ...[...placements, ...holders].map(({ file }) => file),
    ]);
    return [...files].flatMap((file) =>
      orProblem(file, () => [
        isScript
          ? scriptChange(guard, file, scripts.get(file))
          : jsonChange(guard, start, file, placements.filter((it) => it.file === file)),
      ])
    );
  });
}
