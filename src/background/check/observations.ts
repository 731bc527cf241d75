// All that a check has seen, as plain data. Times are in milliseconds.

import type { Finding } from "../../problems/findings.ts";
import type { Problem } from "../../problems/problem.ts";

/** A file that has been changed, made or deleted. */
export interface Edit {
  path: string;
  time: number;
  /** An earlier check saw the server load the edit. */
  isLoaded?: boolean;
}

/** The entry that stands for all of a browser's pages in a visit's lists. */
export const IN_BROWSER = "browser";

/** A time in which a check made requests, itself or through the browser. */
export interface Visit {
  from: number;
  to: number;
  /** The URLs that worked, and the URLs that did not. */
  passed: string[];
  failed: string[];
  /** One of the answers was a 404. */
  hasNotFound: boolean;
}

/** A request that failed. */
export interface Failure {
  status: number | null;
  problem: Problem;
  /** The problem's file is among the latest edits. */
  isInEdit: boolean;
}

/** What a verdict rests on. */
export interface Observations {
  /** The project's folder. */
  root: string;
  /** The command line that restarts the server. */
  restartLine: string;
  /** When the server's command was last started, and when it was ready. */
  startedAt: number;
  readyAt: number;
  /** Every port that the server announced has a listening process that is at least this new. */
  listenerAt: number;
  /** The oldest first. */
  edits: Edit[];
  /** The edited files that a page or its scripts showed as they are now, or that the server read to answer us. */
  served: string[];
  /** The edited files that the server gave out, or failed to compile, when we or the browser asked for the file itself. */
  servedAlone: string[];
  /** The edited scripts that no page loaded in the browser, although the server serves source. */
  unloaded: string[];
  /** The problems in the log that have not been seen to end. */
  findings: Finding[];
  /** The messages of the errors that the server printed at its start, if an earlier check has seen one. */
  startErrors: string[] | undefined;
  /** The visits of this check and of earlier ones, the oldest first. */
  visits: Visit[];
  /** When the previous check ended, or 0. */
  checkedAt: number;
  /** When this check began. */
  begunAt: number;
  /** The statuses of the pages in our last requests. Null stands for no answer. */
  statuses: (number | null)[];
  failures: Failure[];
  /** The URLs that the server announced and that answered 404, unless the user named them. */
  missing: string[];
  inBrowser: Problem[];
  /** The server had come to rest, and had answered every request. */
  isIdle: boolean;
  /** The log has dropped output that came after the latest edit, before any check read it. */
  isLogCut: boolean;
  /** Any other reasons why an edit or an error may have been missed, such as a full disk. */
  gaps: string[];
}
