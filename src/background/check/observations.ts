// All that a check has seen, as plain data. Times are in milliseconds.

import type { Burst } from "../../problems/bursts.ts";
import type { Finding } from "../../problems/findings.ts";
import type { Problem } from "../../problems/problem.ts";

/** A file that has been changed, made or deleted since the server was ready. */
export interface Edit {
  path: string;
  time: number;
  /** A `source` needs proof. So does an `ignored` file that the server uses. An `aside`, such as a test, needs none. */
  kind: "source" | "ignored" | "aside";
}

/** A time in which we made requests, ourselves or through the browser. */
export interface Visit {
  from: number;
  to: number;
  /** The time of the latest edit before it that was no build's output, or 0. */
  editedAt: number;
  isBrowser: boolean;
  /** The URLs that worked, and those that did not. For the browser, the one entry stands for all of its pages. */
  passed: string[];
  failed: string[];
}

/** A request that failed. */
export interface Failure {
  url: string;
  status: number | null;
  problem: Problem;
  /** The problem's file is among the latest edits. */
  isInEdit: boolean;
}

/** What one check leaves for the next. */
export interface Memory {
  /** By path, the time of the last edit that the server is known to have loaded. */
  loaded: Record<string, number>;
  /** The files that the server has been seen to use. */
  used: string[];
  /** The problems in the log that have not been seen to end. */
  findings: Finding[];
  /** The files that were at fault or in doubt at the last check. */
  suspects: string[];
  /** The oldest first. */
  visits: Visit[];
}

/** What a verdict rests on. */
export interface Observations extends Memory {
  /** The oldest first. */
  edits: Edit[];
  /** The edited files that the server has served as they are now, or read in order to answer us. */
  served: string[];
  /** When the newest of the processes that listen was started, or 0. */
  listenerAt: number;
  /** What the server printed as it started. */
  startLines: string[];
  /** The recent part of its log. */
  bursts: Burst[];
  /** When our last requests began. */
  askedAt: number;
  /** Whether they got a page, and had no failure. */
  doPagesAnswer: boolean;
  failures: Failure[];
  /** The pages that answered 404 and that the user had not named: those that the server announced, and our guesses. */
  missing: { url: string; isGuess: boolean }[];
  inBrowser: Problem[];
  /** The server was neither in a build nor otherwise at work. */
  isIdle: boolean;
}
