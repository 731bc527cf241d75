// Writes what derives from the tables in src/. With --check, fails if any of it is stale.

import { conditionText } from "../../src/cli/conditions.ts";
import { CATALOGUE } from "../../src/core/catalogue.ts";
import { NAME_VARIABLES, OVERRIDE } from "../../src/core/engine.ts";
import { AGENTS } from "../../src/core/lists.ts";
import { PLACES } from "../../src/core/places.ts";
import type { Condition } from "../../src/core/types.ts";
import { HOSTS } from "../../src/hooks/hosts.ts";
import { PEER_IDS } from "../compare/peer_ids.ts";
import { formatted, markdownTable, withSection } from "../support/markdown.ts";
import { fromRoot } from "../support/project.ts";

function code(...texts: readonly string[]): string {
  return texts.map((text) => `\`${text}\``).join(", ");
}

function variablesOf({ variable, and = [] }: Condition): string[] {
  return [variable, ...and.flatMap(variablesOf)];
}

function generatedSource(): string {
  const ids = [...CATALOGUE.map(({ id }) => id).sort(), "unknown"];
  const conditions = CATALOGUE.flatMap((
    { markers = [], becomes },
  ) => [...markers, ...becomes ? [becomes] : []]);
  const variables = new Set([
    OVERRIDE,
    ...NAME_VARIABLES,
    "TRACEPARENT",
    ...[...conditions, ...PLACES].flatMap(variablesOf),
    ...CATALOGUE.flatMap(({ sessionVariables = [] }) => sessionVariables),
  ]);
  return `// Generated from catalogue.ts and places.ts by \`deno task generate\`.

/** The id of an agent in the catalogue, or \`"unknown"\`. Later releases add ids. */
export type AgentId = ${ids.map((id) => `"${id}"`).join(" | ")};

/** Every variable that the core reads. Working it out at import would cost every user time. */
export const VARIABLES: readonly string[] = ${JSON.stringify([...variables].sort())};
`;
}

function agentsTable(): string {
  return markdownTable(
    ["Id", "Name", "Aliases", "Markers (evidence)", "Session id", "Process names"],
    AGENTS.map((agent) => [
      code(agent.id),
      agent.name,
      code(...agent.aliases),
      [
        ...agent.markers.map((marker) => `${code(conditionText(marker))} (${marker.evidence})`),
        ...agent.file ? [`the file ${code(agent.file)}`] : [],
      ].join("<br>"),
      code(...agent.sessionVariables),
      code(...agent.programs),
    ]),
  );
}

function placesTable(): string {
  return markdownTable(
    ["Id", "Type", "Marker"],
    PLACES.map((place) => [code(place.id), place.type, code(conditionText(place))]),
  );
}

function hostsTable(): string {
  return markdownTable(
    ["Host", "Start", "Prompt", "Subagent", "Message", "State folder, first that is set", "Grade"],
    Object.entries(HOSTS).map(([id, host]) => [
      code(id),
      ...(["session-start", "prompt", "subagent-start"] as const).map((event) =>
        host.context[event] ?? "no"
      ),
      host.showsMessage ? "yes" : "no",
      code(
        ...[host.dataVariable, host.configVariable].flatMap((name) => name ? `$${name}` : []),
        ...host.homeVariable ? [`$${host.homeVariable}/${host.configFolder}`] : [],
        `~/${host.configFolder}`,
      ),
      host.grade,
    ]),
  );
}

function peerIdsTable(): string {
  const peers = Object.values(PEER_IDS).map(Object.entries);
  const ids = [...new Set(peers.flat().map(([, id]) => id))].sort();
  return markdownTable(
    ["Ours, and the crate's", ...Object.keys(PEER_IDS)],
    ids.map((id) => [
      code(id),
      ...peers.map((pairs) =>
        code(...pairs.filter(([, ours]) => ours === id).map(([theirs]) => theirs))
      ),
    ]),
  );
}

const GENERATORS: Record<string, (current: string) => string> = {
  "src/core/generated.ts": generatedSource,
  "docs/agents.md": (page) =>
    withSection(withSection(page, "agents", agentsTable()), "places", placesTable()),
  "docs/hooks.md": (page) => withSection(page, "hosts", hostsTable()),
  "docs/migrating.md": (page) => withSection(page, "ids", peerIdsTable()),
};

for (const [file, generate] of Object.entries(GENERATORS)) {
  const current = Deno.readTextFileSync(fromRoot(file));
  const fresh = await formatted(file, generate(current));
  if (fresh === current) continue;
  if (Deno.args.includes("--check")) {
    console.error(`${file} is stale: run \`deno task generate\``);
    Deno.exitCode = 1;
  } else {
    Deno.writeTextFileSync(fromRoot(file), fresh);
    console.log(`Wrote ${file}`);
  }
}
