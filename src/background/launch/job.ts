// What a supervisor is to do. It is passed in the supervisor's own variables. That way it is there
// from the first instant, even if the launcher is killed, and the server's secrets are neither on
// disk nor in a command line.

import { unicodeEscape } from "../../util/text.ts";
import type { Claim } from "../store/store.ts";

const PREFIX = "IS_AI_AGENT_JOB_";
/** Windows allows 32,767 characters in one variable. */
const PIECE = /[^]{1,30000}/g;

/** A claimed run, and what its record does not hold. */
export interface Job extends Claim {
  env: Record<string, string | undefined>;
}

/** The variables that carry a job. */
export function jobVariables(job: Job): Record<string, string> {
  // The text is made ASCII, so that cutting it into pieces never splits a character.
  const text = JSON.stringify(job).replace(/[^ -~]/g, unicodeEscape);
  return Object.fromEntries(
    (text.match(PIECE) ?? []).map((piece, index) => [PREFIX + index, piece]),
  );
}

/** The job that these variables carry. */
export function jobFrom(read: (name: string) => string | undefined): Job {
  let text = "";
  for (let index = 0; read(PREFIX + index); index++) text += read(PREFIX + index);
  return JSON.parse(text);
}
