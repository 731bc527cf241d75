// The fixtures, and environments made from the catalogue.

import fc from "fast-check";
import { AGENT_ENV_VARS, AGENTS } from "../../mod.ts";
import callerRules from "../fixtures/caller_rules.json" with { type: "json" };
import callers from "../fixtures/callers.json" with { type: "json" };
import captures from "../fixtures/captures.json" with { type: "json" };
import later from "../fixtures/later_captures.json" with { type: "json" };
import recorded from "../fixtures/recorded.json" with { type: "json" };
import reports from "../fixtures/reports.json" with { type: "json" };
import rules from "../fixtures/rules.json" with { type: "json" };

export const CAPTURES = [...captures, ...recorded, ...later];
export const CASES = [...rules, ...reports, ...CAPTURES];
export const CALLER_CASES = [...callers, ...callerRules];
export const TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736";
export const TRACEPARENT = `00-${TRACE_ID}-00f067aa0ba902b7-01`;

export function optionsFor({ env, files = [] }) {
  return { env, fileExists: (path) => files.includes(path) };
}

/** The smallest environment in which a condition holds. */
export function envFor({ variable, equals, contains, startsWith, and = [] }) {
  const value = equals ?? (contains ? `a${contains}b` : `${startsWith ?? ""}x`);
  return Object.assign({ [variable]: value }, ...and.map(envFor));
}

export function checkProperty(...parts) {
  fc.assert(fc.property(...parts), { seed: 20261225, numRuns: 500 });
}

export const anyText = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom("\ud800", "\udc00", "\n", "\r", "\0", "%", " ", "a", "é") }),
);

const anyValue = fc.oneof(
  anyText,
  fc.constantFrom("", " ", "0", "1", "true", "off", "x".repeat(300), TRACEPARENT),
  fc.constantFrom(...AGENTS.flatMap(({ id, aliases }) => [id, ...aliases])),
  anyText.map((extra) => `01${TRACEPARENT.slice(2)}-${extra}`),
);

/** Environments that often show an agent, several, or nearly one. */
export const anyEnv = fc.tuple(
  fc.dictionary(fc.constantFrom(...AGENT_ENV_VARS), anyValue, { maxKeys: 6 }),
  fc.dictionary(fc.constantFrom("AI_AGENT", "AGENT", "IS_AI_AGENT", "TRACEPARENT"), anyValue, {
    maxKeys: 2,
  }),
  fc.array(fc.constantFrom(...AGENTS.flatMap(({ markers }) => markers)), { maxLength: 2 }),
).map(([any, special, markers]) => Object.assign({}, any, special, ...markers.map(envFor)));
