// The core's own form of the catalogue: only what detection reads, in tables that a bundler
// can drop one by one. A property test holds it to the catalogue.

import { CATALOGUE } from "../../src/core/catalogue.ts";
import type { CatalogueEntry, CatalogueMarker } from "../../src/core/catalogue_entry.ts";
import { PLACES } from "../../src/core/places.ts";
import type { AgentInfo, Condition } from "../../src/core/types.ts";
import { NAME_VARIABLES, OVERRIDE } from "../../src/core/values.ts";

const HEADER = "// Generated from catalogue.ts and places.ts by `deno task generate`.\n";

function variablesOf({ variable, and = [] }: Condition): string[] {
  return [variable, ...and.flatMap(variablesOf)];
}

function allVariables(): string[] {
  const named = CATALOGUE.flatMap((entry) => [
    ...entry.sessionVariables ?? [],
    ...[...entry.markers ?? [], entry.becomes ?? [], entry.personSign ?? []].flat().flatMap(
      variablesOf,
    ),
    ...[entry.pidVariable ?? [], entry.versionVariable ?? [], entry.attendedVariable ?? []].flat(),
  ]);
  const special = [OVERRIDE, ...NAME_VARIABLES, "TRACEPARENT"];
  return [...new Set([...special, ...named, ...PLACES.flatMap(variablesOf)])].sort();
}

function agentInfo(entry: CatalogueEntry): AgentInfo {
  const {
    id,
    name,
    aliases = [],
    markers = [],
    file = null,
    sessionVariables = [],
    programs = [],
  } = entry;
  return {
    id,
    name,
    aliases,
    markers: markers.map(({ weak: _, ...marker }) => marker),
    file,
    sessionVariables,
    programs,
  };
}

function markerRow(
  id: string,
  { variable, evidence: _, shared: __, weak: ___, ...test }: CatalogueMarker,
): unknown[] {
  return Object.keys(test).length > 0 ? [variable, id, test] : [variable, id];
}

/** One row a line, so that a change in the catalogue is a small diff here. */
function table(comment: string, name: string, type: string, rows: readonly unknown[]): string {
  const lines = rows.map((row) => `  ${JSON.stringify(row)},\n`).join("");
  return `\n/** ${comment} */\n// deno-fmt-ignore\nexport const ${name}: ${type} = [\n${lines}];\n`;
}

/** The text of generated_ids.ts. */
export function idsSource(): string {
  const ids = [...CATALOGUE.map(({ id }) => id).sort(), "unknown"];
  return `${HEADER}
/** The id of an agent in the catalogue, or \`"unknown"\`. Later releases add ids. */
export type AgentId = ${ids.map((id) => `"${id}"`).join(" | ")};
`;
}

/** The text of generated.ts. */
export function tablesSource(): string {
  return `${HEADER}\nimport type { AgentId } from "./generated_ids.ts";
    import type { AgentInfo, Condition } from "./types.ts";\n` + [
    table(
      "Each marker in order: its variable, its agent, and any test besides not being empty.",
      "MARKERS",
      'readonly (readonly [string, AgentId, Omit<Condition, "variable">?])[]',
      CATALOGUE.flatMap(({ id, markers = [] }) => markers.map((marker) => markerRow(id, marker))),
    ),
    table(
      "Each file that shows an agent.",
      "FILES",
      "readonly (readonly [string, AgentId])[]",
      CATALOGUE.flatMap(({ id, file }) => file ? [[file, id]] : []),
    ),
    table(
      "Each id, and its aliases.",
      "NAMES",
      "readonly (readonly [AgentId, ...string[]])[]",
      CATALOGUE.map(({ id, aliases = [] }) => [id, ...aliases]),
    ),
    table(
      "Each id, the name to show, and the session variables.",
      "DETAILS",
      "readonly (readonly [AgentId, string, ...string[]])[]",
      CATALOGUE.map(({ id, name, sessionVariables = [] }) => [id, name, ...sessionVariables]),
    ),
    table(
      "An id, a variable, and the id that it becomes when that is not empty.",
      "RENAMES",
      "readonly (readonly [AgentId, string, AgentId])[]",
      CATALOGUE.flatMap(({ id, becomes }) => becomes ? [[id, becomes.variable, becomes.id]] : []),
    ),
    table(
      "The catalogue as users see it.",
      "AGENT_INFO",
      "readonly AgentInfo[]",
      CATALOGUE.map(agentInfo),
    ),
    table("Every variable that is read.", "VARIABLES", "readonly string[]", allVariables()),
  ].join("");
}
