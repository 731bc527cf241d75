// What `explain` may show of a value. Any variable can hold a secret, so this is an allow-list.

import { ALL_TRAITS } from "../ancestors/traits.ts";
import { CATALOGUE, places } from "../core/catalogue.ts";
import type { Condition } from "../core/types.ts";
import { agentCalled, isFalse, isTrue } from "../core/engine.ts";

const MOST_SHOWN = 4;
/** A version. Its parts must be short, since a long run of digits could be a secret. */
const VERSION = String.raw`v?\d{1,4}(?:[.-]\d{1,4}){1,3}`;
const VERSION_SUFFIX = new RegExp(`[@/_]${VERSION}(?:[/_]agent)?$`);

function statedValues(
  { equals, contains, startsWith, and = [] }: Condition,
): (string | undefined)[] {
  return [equals, contains, startsWith, ...and.flatMap(statedValues)];
}

const STATED = [
  ...CATALOGUE.flatMap(({ markers = [] }) => markers),
  ...ALL_TRAITS.flatMap(([, { personSign = [] }]) => personSign),
  ...places(),
].flatMap(statedValues);

function isAgentName(text: string): boolean {
  const name = text.toLowerCase().replace(VERSION_SUFFIX, "").replaceAll("_", "-");
  return !!agentCalled(name);
}

function summary(value: string): string {
  const chars = [...value];
  const start = chars.slice(0, Math.min(MOST_SHOWN, Math.floor(chars.length / 3))).join("");
  return `${start}… (${chars.length} character${chars.length === 1 ? "" : "s"})`;
}

/** The value itself if it is known to be harmless. Otherwise only its start and its length. */
export function redact(value: string): string {
  const text = value.trim();
  const isHarmless = !text || isTrue(text) || isFalse(text) || STATED.includes(text) ||
    isAgentName(text);
  return isHarmless ? value : summary(value);
}

/** The same for the value of a version variable. */
export function redactVersion(version: string): string {
  return new RegExp(`^${VERSION}$`).test(version) ? version : summary(version);
}
