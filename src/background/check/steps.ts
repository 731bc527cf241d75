// The two steps of a check: make sure that the server runs the edit, by a restart if need be, and then look.

import { problemFrom } from "../../problems/problem.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { commandLine } from "../../system/runtime/command_line.ts";
import { restartRun } from "../control/restart_server.ts";
import { ServerError } from "../errors.ts";
import { logFiles } from "../log/log.ts";
import { detachedRun } from "../observe/lookup.ts";
import { readRun, type Run } from "../observe/runs.ts";
import { waitForPhase } from "../observe/wait.ts";
import type { Claim } from "../store/store.ts";
import { endProblem } from "./failures.ts";
import { Inspection, type Request } from "./inspection.ts";
import { isNewEdit, STILL_AT_WORK, type Verdict } from "./judge.ts";
import { type Notes, readNotes, saveNotes } from "./notes.ts";
import { type ProjectFiles, projectFiles } from "./project_files.ts";

/** What came of a check. It has no `inspection` if the server does not run. */
export interface Outcome extends Pick<Verdict, "problems"> {
  doubt?: string | undefined;
  needsRestart?: boolean;
  inspection?: Inspection;
  restarted?: boolean;
}

/** The run once it is neither starting nor stopping, or as it is at the deadline. */
async function steadyRun(claim: Claim, deadline: AbortSignal): Promise<Run & Claim> {
  await waitForPhase(claim, ["running"], deadline);
  let run = readRun(claim.file);
  if (run.state === "ended") {
    // A supervisor records the end a moment after it happens, once the last output is in the log.
    await waitForPhase(claim, ["ended"], deadline);
    run = readRun(claim.file);
  }
  return { ...run, record: run.record ?? claim.record };
}

function outcomeOfEnd(run: Run & Claim, files: ProjectFiles): Outcome {
  const { started_at, end } = run.record;
  const isEdited = files.edits.some((edit) => isNewEdit(edit, Date.parse(started_at)));
  // A server that somebody has stopped, or whose time has run out, is meant to stay down.
  const isMeant = end?.reason === "stopped" || end?.reason === "expired";
  return { problems: [endProblem(run, files)], needsRestart: isEdited && !isMeant };
}

/** Looks at one start of a server. Gives undefined if somebody else has restarted it meanwhile. */
async function look(
  run: Run & Claim,
  files: ProjectFiles,
  inspection: Inspection,
  deadline: AbortSignal,
): Promise<Outcome | undefined> {
  if (run.state === "ended") return outcomeOfEnd(run, files);
  if (run.state !== "running") return { problems: [], doubt: STILL_AT_WORK };
  if (!builtin("fs").existsSync(logFiles(run.file).newer)) {
    throw new ServerError(
      "no-logs",
      `the log of the server "${run.record.name}" has been deleted. Stop the server, and run its command again`,
    );
  }
  const verdict = await inspection.conclude();
  const after = await steadyRun(run, deadline);
  if (after.state === "ended") return outcomeOfEnd(after, files);
  const isSameStart = after.state === "running" &&
    after.record.started_at === run.record.started_at;
  return isSameStart ? { ...verdict, inspection } : undefined;
}

/** Restarts the server, and looks at the new start. `doubt` is what stands if the restart is refused. */
async function restartAndLook(
  old: Run & Claim,
  { files, notes, doubt }: { files: ProjectFiles; notes: Notes; doubt: string },
  request: Request,
): Promise<Outcome | undefined> {
  const failure = await restartRun(old, request.deadline).then(() => undefined, (error) => {
    if (error instanceof ServerError) return error;
    throw error;
  });
  if (failure?.code === "unsupported" || failure?.code === "missing-variables") {
    return { problems: [], doubt: `${doubt}, and the restart was refused: ${failure.message}` };
  }
  // A server that had ended has a new record now.
  const newest = detachedRun({ cwd: old.record.project, name: old.record.name }, "checked");
  const run = await steadyRun(newest, request.deadline);
  if (failure && run.state === "ended" && run.record.started_at === old.record.started_at) {
    return { problems: [problemFrom({ level: "error", message: failure.message })] };
  }
  // An error at the new start is harmless only if the start before the edit had it too, so `startErrors` is kept.
  const { suspects, hadUrl, startErrors } = notes;
  const newNotes: Notes = { ...readNotes(run), edits: files.edits, suspects, hadUrl, startErrors };
  const inspection = new Inspection(run, files, newNotes, request);
  if (run.state === "running") await inspection.awaitRest();
  newNotes.restedAt = Date.now();
  saveNotes(run, newNotes);
  const outcome = await look(run, files, inspection, request.deadline);
  return outcome && { ...outcome, restarted: true };
}

/** Checks a server, and restarts it at most once. */
export async function runCheck(
  claim: Claim,
  request: Request,
  mayRestart: boolean,
): Promise<Outcome> {
  const { deadline } = request;
  const run = await steadyRun(claim, deadline);
  const notes = readNotes(run);
  const files = projectFiles(run.record, notes);
  const first = await look(run, files, new Inspection(run, files, notes, request), deadline);
  if (!first) return await runCheck(claim, request, mayRestart);
  if (!first.needsRestart) return first;
  if (!mayRestart || deadline.aborted) {
    const line = `${commandLine("restart", run.record)} && ${commandLine("check", run.record)}`;
    return {
      ...first,
      doubt: first.doubt && `${first.doubt}, so run restart and then check: ${line}`,
    };
  }
  const doubt = first.doubt ?? "the server has ended";
  const old = await steadyRun(run, deadline);
  return await restartAndLook(old, { files, notes, doubt }, request) ??
    { ...await runCheck(claim, request, false), restarted: true };
}
