// Writes what derives from the tables in src/. With --check, fails if any of it is stale.

import { conditionText } from "../../src/cli/conditions.ts";
import { traitsOf } from "../../src/ancestors/traits.ts";
import { CATALOGUE, mcpClients, places } from "../../src/core/catalogue.ts";
import { ADDITIONS } from "../compare/additions.ts";
import { PEER_IDS } from "../compare/peer_ids.ts";
import { code, formatted, markdownTable, withSection } from "../support/markdown.ts";
import { fromRoot } from "../support/project.ts";
import { hostAbilitiesTable, hostFilesTable, hostFoldersTable } from "./hosts.ts";
import { idsSource } from "./names.ts";

function agentsTable(): string {
  return markdownTable(
    ["Agent: id, aliases", "Markers (evidence)", "Session id", "Programs; npm packages"],
    CATALOGUE.map((agent) => [
      `${agent.name}: ${code(agent.id, ...agent.aliases ?? [])}`,
      [
        ...(agent.markers ?? []).map((marker) =>
          `${code(conditionText(marker))} (${marker.evidence}${
            traitsOf(agent.id).weakMarkers?.includes(marker.variable) ? ", weak" : ""
          }${marker.rank ? `, rank ${marker.rank}` : ""})`
        ),
        ...agent.file ? [`the file ${code(agent.file)}`] : [],
      ].join("<br>"),
      code(...agent.sessionVariables ?? []),
      [
        (agent.programs ?? []).map((name) =>
          `${code(name)}${name === traitsOf(agent.id).sharedName?.name ? " (shared)" : ""}`
        ).join(", "),
        code(...traitsOf(agent.id).packages ?? []),
      ].filter(Boolean).join("; "),
    ]),
  );
}

function placesTable(): string {
  return markdownTable(
    ["Id", "Type", "Marker"],
    places().map((place) => [code(place.id), place.type, code(conditionText(place))]),
  );
}

function mcpClientsTable(): string {
  const ids = [...new Set(mcpClients().map(({ id }) => id))];
  const namesOf = (id: string, evidence: string): string =>
    mcpClients().filter((it) => it.id === id && it.evidence === evidence)
      .map(({ name, hasOtherVersion }) => `${code(name)}${hasOtherVersion ? "†" : ""}`).join(", ");
  return markdownTable(
    ["Id", "Captured names", "Reported names"],
    ids.map((id) => [code(id), namesOf(id, "captured"), namesOf(id, "reported")]),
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

function additionsTable(): string {
  return markdownTable(
    ["Addition", "What it is"],
    ADDITIONS.map((it) => [it.name, it.description]),
  );
}

const GENERATORS: Record<string, (current: string) => string> = {
  "src/core/generated_ids.ts": idsSource,
  "README.md": (page) => page.replace(/\b\d+(?=\s+agents\b[^]*?npm test)/, `${CATALOGUE.length}`),
  "docs/agents.md": (page) =>
    withSection(
      withSection(withSection(page, "agents", agentsTable()), "places", placesTable()),
      "mcp",
      mcpClientsTable(),
    ),
  "docs/hosts.md": (page) =>
    withSection(withSection(page, "files", hostFilesTable()), "abilities", hostAbilitiesTable()),
  "docs/hooks-reference.md": (page) => withSection(page, "folders", hostFoldersTable()),
  "docs/migrating.md": (page) =>
    withSection(withSection(page, "ids", peerIdsTable()), "additions", additionsTable()),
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
