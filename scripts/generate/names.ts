// The names that are written out from the catalogue. JSR refuses an AgentId type that is derived from
// the catalogue's value, and collecting the variables at import would cost Bun 0.5 ms.

import { EDITOR_VARIABLES } from "../../src/ancestors/editors.ts";
import { ALL_TRAITS } from "../../src/ancestors/traits.ts";
import { CATALOGUE, places } from "../../src/core/catalogue.ts";
import { NAME_VARIABLES, OVERRIDE } from "../../src/core/engine.ts";
import type { Condition } from "../../src/core/types.ts";
import { CI_VARIABLES } from "../../src/output/can_prompt.ts";

const OUTPUT_VARIABLES = [...CI_VARIABLES, "FORCE_COLOR", "NO_COLOR", "TERM"];

function variablesOf({ variable, and = [] }: Condition): string[] {
  return [variable, ...and.flatMap(variablesOf)];
}

function allVariables(): string[] {
  const named = CATALOGUE.flatMap((entry) => [
    ...entry.sessionVariables ?? [],
    ...(entry.markers ?? []).flatMap(variablesOf),
  ]).concat(ALL_TRAITS.flatMap(([, traits]) => [
    ...traits.alsoSets ?? [],
    ...traits.sharedName?.variables ?? [],
    ...traits.personSign ? variablesOf(traits.personSign) : [],
    ...[traits.pidVariable, traits.versionVariable, traits.attendedVariable, traits.surfaceVariable]
      .flatMap((name) => name ?? []),
  ]));
  const others = [
    OVERRIDE,
    ...NAME_VARIABLES,
    "TRACEPARENT",
    ...EDITOR_VARIABLES,
    ...OUTPUT_VARIABLES,
  ];
  return [...new Set([...others, ...named, ...places().flatMap(variablesOf)])].sort();
}

/** The text of generated_ids.ts. */
export function idsSource(): string {
  const ids = [...CATALOGUE.map(({ id }) => id).sort(), "unknown"];
  return `// Generated from catalogue.ts by \`deno task generate\`.

/** The id of an agent in the catalogue, or \`"unknown"\`. Later releases add ids. */
export type AgentId = ${ids.map((id) => `"${id}"`).join(" | ")};

/**
 * Every variable that detection, \`detectCaller()\` and \`/output\` read, sorted. It has shared
 * ones such as \`HOME\`, so to hide an agent use \`withoutAgentEnv()\`.
 *
 * @example
 * \`\`\`ts
 * import { AGENT_ENV_VARS } from "@sdairs/is-ai-agent";
 * import { assert } from "@std/assert";
 *
 * assert(AGENT_ENV_VARS.includes("CLAUDECODE"));
 * \`\`\`
 */
export const AGENT_ENV_VARS: readonly string[] = /* @__PURE__ */ Object.freeze(${
    JSON.stringify(allVariables())
  });
`;
}
