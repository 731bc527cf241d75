// Ends a generated file with its own fingerprint, so that a later install can see a change made by hand.

import { fingerprint } from "../hooks/internal.ts";

const SEAL = /^(?:\/\/|#) Fingerprint: (\S+)\s*/m;

/** The text with its seal, as a comment in the language of this file. */
export function sealed(file: string, text: string): string {
  return `${text}${/\.c?js$/.test(file) ? "//" : "#"} Fingerprint: ${fingerprint(text)}\n`;
}

/** Whether text that was sealed has changed since. */
export function isSealBroken(text: string): boolean {
  const expected = SEAL.exec(text)?.[1];
  return !!expected && expected !== fingerprint(text.replace(SEAL, ""));
}
