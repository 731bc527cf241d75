// Works out how a host's files must change to have a guard's entries, or not to. Nothing here writes.

import {
  bundleLines,
  GUARD_LIMIT_MS,
  hooksFor,
  manifestOf,
  MARGIN_MS,
  type Placement,
  SETUPS,
  type Start,
  startFailed,
} from "../hooks/internal.ts";
import type { HookHandlers, HostId } from "../hooks/mod.ts";
import { messageOf } from "../util/errors.ts";
import type { TrialReport } from "../util/trial.ts";
import { withEntries } from "./entries.ts";
import { bundlePath, type Guard, mentionIn } from "./guard.ts";
import { fileFor, settingsOf } from "./host_files.ts";
import { isLenient, treeOf, valueOf } from "./json_text.ts";
import { isSealBroken, sealed } from "./seal.ts";
import { surveyOf } from "./survey.ts";
import { type Change, readText } from "./write.ts";

/** The whole of a line that d7913a3 wrote. */
const UNCHANGED_OLD_LINE =
  /^node -e "import\(\S+\)" is-ai-agent hooks run "[^"]+"( --user)? --host [\w-]+($|( \|\| |; ).*(\bexit 2\)|\bexit 2 }|\$LASTEXITCODE|remove it\.)$)/;

/** What the lines for this guard start. */
export function startOf(guard: Guard, host: HostId): Start {
  return { file: bundlePath(guard), isUsers: guard.isUsers, host };
}

/** The hooks that a host must be given for this guard. */
export function hooksOf(
  guard: Guard,
  host: HostId,
  report: TrialReport,
): [eventName: string, hook: unknown][] {
  const start = startOf(guard, host);
  return hooksFor(host, report.handlers as (keyof HookHandlers)[], (event) => {
    const isGuard = event === "before-tool" && report.onError !== "allow";
    const ownLimit = report.timeoutMs ?? (event === "before-tool" ? GUARD_LIMIT_MS : undefined);
    return {
      ...bundleLines(SETUPS[host](), start, isGuard),
      denial: isGuard ? startFailed(start) : undefined,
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
  // Git may have changed the line ends, which only a script for sh minds.
  const isSame = !after?.startsWith("#!") && before?.replaceAll("\r\n", "\n") === after;
  const replaced = after && before && isSealBroken(before)
    ? ["what was changed in it by hand"]
    : [];
  return { file, before, after: isSame ? before : after, replaced };
}

function scriptChange(guard: Guard, file: string, script: string | undefined): Change {
  const before = readText(file);
  if (before === undefined || mentionIn(before)?.name === guard.name) {
    return generatedChange(file, before, script && sealed(file, script));
  }
  if (script) throw new Error("it is another hook's file");
  return { file, before, after: before };
}

function jsonChange(guard: Guard, host: HostId, file: string, wanted: Placement[]): Change {
  const setup = SETUPS[host]();
  const before = readText(file);
  const empty = `${JSON.stringify({ version: setup.version }, null, 2)}\n`;
  const ourLines = [true, false].map((isGuard) => bundleLines(setup, startOf(guard, host), isGuard))
    .flatMap(({ command, windows = {} }) => [command, ...Object.values(windows)]);
  function isOurLine(value: unknown): boolean {
    const line = `${(value as { command?: string } | null)?.command ?? value}`;
    return ourLines.includes(line) || UNCHANGED_OLD_LINE.test(line);
  }
  const start = before?.trim() ? before : empty;
  const { text, replaced } = withEntries(start, guard.name, wanted, isOurLine);
  const isEmpty = !isLenient(text) &&
    Object.keys(valueOf(treeOf(text))).every((key) => key === "version");
  return { file, before, after: text === start ? before : isEmpty ? undefined : text, replaced };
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
  const hooks = report ? hooksOf(guard, host, report) : [];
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
      Object.entries(isScript && hooks.length > 0 ? manifestOf(host, hooks) : {})
        .map((
          [name, text],
        ) => [name.endsWith(".js") ? survey.file : fileFor(host, project, name), text]),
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
          : jsonChange(guard, host, file, placements.filter((it) => it.file === file)),
      ])
    );
  });
}
