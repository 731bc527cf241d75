// `hooks try`: asks each installed guard about a shell line, which is never run.

import { hooksCommandLine } from "../system/runtime/runtimes.ts";
import type { TrialReport } from "../util/trial.ts";
import { bundleFile, projectScope, userScope } from "./guard.ts";
import { guardsIn } from "./installed.ts";
import { tryFile } from "./trial.ts";

/** What one guard would do with a line. */
export interface Tryout {
  /** The guard's source, from the top of the project or the home folder. */
  guard: string;
  scope: "project" | "user";
  decision: "deny" | "ask" | "rewrite" | "pass";
  /** The reason for a denial or a question, or the new command. */
  reason: string | null;
  /** What else the guard would tell the model or the person. */
  notes: string[];
}

function decisionIn({ result }: TrialReport): Pick<Tryout, "decision" | "reason"> {
  const decision = (["deny", "ask", "rewrite"] as const).find((key) => result[key]);
  return { decision: decision ?? "pass", reason: decision && result[decision] || null };
}

/** The answer of every guard that an agent in this folder would meet. Throws if there is none, or one is broken. */
export async function tryLineOnGuards(command: string, cwd: string): Promise<Tryout[]> {
  const guards = [projectScope(cwd) ?? [], userScope()].flat().flatMap(guardsIn)
    .filter(({ isRegistered }) => isRegistered);
  if (guards.length === 0) {
    throw new Error(`no guard is installed. Run: ${hooksCommandLine("install")}`);
  }
  const tryouts: Tryout[] = [];
  for (const guard of guards) {
    const { report, fault } = await tryFile(bundleFile(guard), guard.runtime, { cwd, command });
    // A bundle of an earlier version reports no result.
    if (!report?.result) {
      const cause = fault ? `since ${fault}` : "that this version can read";
      throw new Error(
        `${guard.source} gave no answer ${cause}. Run: ${hooksCommandLine("doctor")}`,
      );
    }
    const { result: { context, message }, notice } = report;
    tryouts.push({
      guard: guard.source,
      scope: guard.isUsers ? "user" : "project",
      ...decisionIn(report),
      notes: [context ?? [], message ?? [], notice ?? []].flat(),
    });
  }
  return tryouts;
}
