// Ends a generated file with its own fingerprint, so that a later install can see a change made by hand.

import { fingerprint } from "../hooks/internal.ts";

const SEAL = /^(?:\/\/|#) Fingerprint: (\S+)\s*/m;

/** The text with its seal, as a comment in the language of this file. */
export function sealed(file: string, text: string): string {
  return `${text}${/\.c?js$/.test(file) ? "//" : "#"} Fingerprint: ${fingerprint(text)}\n`;
}

/** Whether text that was sealed has changed since, or has lost its seal. */
export function isSealBroken(text: string): boolean {
  return SEAL.exec(text)?.[1] !== fingerprint(text.replace(SEAL, ""));
}
