// Runs a command in the foreground, as it would run without us.

import { isTableQuick } from "../../system/processes/processes.ts";
import { spawnAttached } from "../../system/spawning/attached.ts";
import type { Exit } from "../../system/spawning/spawn.ts";
import { attempt } from "../../util/errors.ts";
import { deadlineIn } from "../../util/time.ts";
import { ServerError } from "../errors.ts";
import type { Job } from "../launch/job.ts";
import { endpointsOf, observer } from "../observe/look.ts";
import { confirmedBy } from "../observe/urls.ts";
import { NO_FILE, save } from "../store/store.ts";
import { ownRun } from "./owner.ts";
import { DEFAULT_TIMEOUT_MS } from "./readiness.ts";
import type { Sight } from "./step.ts";

/** Runs a command to its end. What it leaves running by itself stays. Throws if it cannot start. */
export async function runInForeground(job: Job): Promise<Exit> {
  const { record } = job;
  const observe = observer(job);
  const mayLook = isTableQuick() && job.file !== NO_FILE;
  const timeToListen = deadlineIn(DEFAULT_TIMEOUT_MS);
  const mayYetListen = (): boolean => mayLook && !record.confirmed && !timeToListen.aborted;
  function look(_: boolean, exit: Exit | undefined): Sight {
    if (exit) return { server: "none" };
    if (mayYetListen()) {
      Object.assign(record, confirmedBy(endpointsOf(job, observe()), record.wanted_port));
    }
    return { server: "ready" };
  }
  const { ending, exit } = await ownRun(job, () => ({ spawn: spawnAttached, observe, look }));
  const status = exit?.status ?? ending.status ?? 2;
  // The server may have put itself in the background, and may not be listening yet. So we record no
  // end, and leave it to later readers to look at its processes.
  const leavesProcesses = ending.reason === "exited" && status === 0 && mayLook &&
    observe()?.started.length;
  if (leavesProcesses) Object.assign(record, { owner: null, detaching: mayYetListen() });
  else record.end = { ...ending, status };
  attempt(() => save(job));
  if (!exit && ending.code) throw new ServerError(ending.code, ending.message ?? "", status);
  return exit ?? { status, signal: null };
}
