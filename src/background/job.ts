// What a supervisor is to do. It travels in the supervisor's own variables: so it is there from the
// first instant, whoever is killed, and neither the disk nor `ps` sees the server's secrets.

import { unicodeEscape } from "../util/text.ts";
import type { Claim } from "./store.ts";

const PREFIX = "IS_AI_AGENT_JOB_";
/** Windows allows 32,767 characters in one variable. */
const PIECE = /[^]{1,30000}/g;

/** A claimed run, and what its record does not hold. */
export interface Job extends Claim {
  env: Record<string, string | undefined>;
  /** Left out, the caller gave none. */
  timeoutMs?: number;
}

/** The variables that carry a job. */
export function jobVariables(job: Job): Record<string, string> {
  // ASCII, so that no cut falls inside a character.
  const text = JSON.stringify(job).replace(/[^ -~]/g, unicodeEscape);
  return Object.fromEntries(
    (text.match(PIECE) ?? []).map((piece, index) => [PREFIX + index, piece]),
  );
}

/** The job that these variables carry. */
export function jobFrom(env: Record<string, string | undefined>): Job {
  let text = "";
  for (let index = 0; env[PREFIX + index]; index++) text += env[PREFIX + index];
  return JSON.parse(text);
}
