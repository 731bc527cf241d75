// Says why a check that has found no sure error cannot say OK, and what to run next.

import { builtin } from "../../system/runtime/builtins.ts";
import { commandLine } from "../../system/runtime/command_line.ts";
import { hasLostOutput, readLog } from "../log/log.ts";
import { oldestTime } from "../log/times.ts";
import type { ServerRecord } from "../store/record.ts";
import { restartAdvice } from "./advice.ts";
import type { Inspection } from "./inspection.ts";
import type { Verdict } from "./judge.ts";
import { isPartOfPage } from "./pages.ts";
import { MOST_FILES } from "./scan.ts";

const MOST_NAMED = 10;

/** The reason for a server that did not come to rest, or did not answer. */
export function stillAtWork(record: ServerRecord): string {
  return `the server was still at work, and a longer --timeout allows more. If it is stuck, ${
    restartAdvice(record)
  }`;
}

/** Whether the log has dropped output that came after the latest edit and that no check has read. */
export function isLogCut({ claim: { file }, notes, files }: Inspection): boolean {
  return files.editedAt > notes.checkedAt && readLog(file, 0, 0).start > notes.position &&
    oldestTime(file) > files.editedAt;
}

/** Why a server that shows no sure error may still have one. */
export function doubtAbout(inspection: Inspection, { unproven }: Verdict): string | undefined {
  const { claim: { file, record }, files, seen, failed } = inspection;
  if (hasLostOutput(file, true)) {
    return "the disk is or was full, so an error may be missing from the log. Free some space, and run restart";
  }
  if (!files.isWhole) {
    return `the project has over ${MOST_FILES} files, so an edit may have been missed`;
  }
  const isAtWork = !seen.isIdle || failed.some(({ isLate }) => isLate);
  if (unproven.length > 0) {
    const names = unproven.slice(-MOST_NAMED).map(({ path }) =>
      builtin("path").relative(record.project, path)
    );
    const more = unproven.length > MOST_NAMED ? ` and ${unproven.length - MOST_NAMED} more` : "";
    // A restart would show nothing of a file that is loaded only for its page.
    const needsPage = seen.doPagesAnswer && unproven.every(({ path }) => isPartOfPage(path));
    const advice = isAtWork
      ? "It was still at work, and a longer --timeout allows more. If it is stuck, "
      : needsPage
      ? `Check the page that uses it: ${
        commandLine("check /PAGE", record)
      }. If that was among the pages, `
      : "If the server uses that, ";
    return `nothing shows that the server has loaded the edit to ${
      names.join(", ")
    }${more}. ${advice}${restartAdvice(record)}`;
  }
  if (isAtWork) return stillAtWork(record);
  return isLogCut(inspection)
    ? `the log no longer goes back to the latest edit, so ${restartAdvice(record)}`
    : undefined;
}
