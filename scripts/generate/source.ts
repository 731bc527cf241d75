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

function ruleRow(
  id: string,
  { variable: _, evidence: __, shared: ___, weak: ____, ...test }: CatalogueMarker,
): unknown[] {
  return Object.keys(test).length > 0 ? [id, test] : [id];
}

/** One row a line, so that a change in the catalogue is a small diff here. */
function table(comment: string, name: string, rowType: string, rows: readonly unknown[]): string {
  const json = `[${rows.map((row) => JSON.stringify(row)).join(",\n")}]`.replace(/[\\`$]/g, "\\$&");
  return `\n/** ${comment} */\nexport const ${name}: () => readonly (${rowType})[] = /* @__PURE__ */ lazyJson(\`${json}\`);\n`;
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
  const markers = CATALOGUE.flatMap(({ id, markers = [] }) =>
    markers.map((marker) => ({ id, marker }))
  );
  const hints = markers.map(({ marker }) => marker).filter(({ shared }) => shared)
    .map((
      { variable, equals, contains, startsWith },
    ) => [variable, equals ?? contains ?? startsWith ?? ""]);
  // A variable that two markers read has no one text that it must hold.
  const isAlone = ([name]: string[]): boolean =>
    markers.filter(({ marker }) => marker.variable === name).length === 1;
  const triggers = [...markers.map(({ marker }) => marker.variable), ...NAME_VARIABLES, OVERRIDE];
  const files = CATALOGUE.flatMap(({ id, file }) => file ? [[file, id]] : []);
  return `${HEADER}\nimport { lazyJson } from "../util/lazy_json.ts";
    import type { AgentId } from "./generated_ids.ts";
    import type { Place } from "./places.ts";
    import type { AgentInfo, Condition } from "./types.ts";

    /** The variables without which nothing matches: each marker's in order, then those that name an agent. */
    export const TRIGGERS: readonly string[] = /* @__PURE__ */ "${triggers.join(" ")}".split(" ");

    /** For those that other programs set too, a text that a matching value holds. */
    export const HINTS: Readonly<Record<string, string>> = ${
    JSON.stringify(Object.fromEntries(hints.filter(isAlone)))
  };

    /** Each file that shows an agent. */
    export const FILES: readonly (readonly [string, AgentId])[] = ${JSON.stringify(files)};\n` + [
    table(
      "For each marker in TRIGGERS: its agent, and any test besides not being empty.",
      "markerRows",
      'readonly [AgentId, Omit<Condition, "variable">?]',
      markers.map(({ id, marker }) => ruleRow(id, marker)),
    ),
    table(
      "Each id, and its aliases.",
      "nameRows",
      "readonly [AgentId, ...string[]]",
      CATALOGUE.map(({ id, aliases = [] }) => [id, ...aliases]),
    ),
    table(
      "Each id, the name to show, and the session variables.",
      "detailRows",
      "readonly [AgentId, string, ...string[]]",
      CATALOGUE.map(({ id, name, sessionVariables = [] }) => [id, name, ...sessionVariables]),
    ),
    table(
      "An id, a variable, and the id that it becomes when that is not empty.",
      "renameRows",
      "readonly [AgentId, string, AgentId]",
      CATALOGUE.flatMap(({ id, becomes }) => becomes ? [[id, becomes.variable, becomes.id]] : []),
    ),
    table("The places, in order.", "placeRows", "Place", PLACES),
    table(
      "The catalogue as users see it.",
      "agentRows",
      "AgentInfo",
      CATALOGUE.map(agentInfo),
    ),
    table("Every variable that is read.", "variableRows", "string", allVariables()),
  ].join("");
}
