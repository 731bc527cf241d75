// Writes what derives from the tables in src/. With --check, fails if any of it is stale.

import { conditionText } from "../../src/cli/conditions.ts";
import { CATALOGUE } from "../../src/core/catalogue.ts";
import { PLACES } from "../../src/core/places.ts";
import type { Folder } from "../../src/hooks/host_entry.ts";
import { HOSTS } from "../../src/hooks/hosts.ts";
import { PEER_IDS } from "../compare/peer_ids.ts";
import { formatted, markdownTable, withSection } from "../support/markdown.ts";
import { fromRoot } from "../support/project.ts";
import { idsSource, tablesSource } from "./source.ts";

function code(...texts: readonly string[]): string {
  return texts.map((text) => `\`${text}\``).join(", ");
}

function agentsTable(): string {
  return markdownTable(
    ["Id", "Name", "Aliases", "Markers (evidence)", "Session id", "Programs", "npm packages"],
    CATALOGUE.map((agent) => [
      code(agent.id),
      agent.name,
      code(...agent.aliases ?? []),
      [
        ...(agent.markers ?? []).map((marker) =>
          `${code(conditionText(marker))} (${marker.evidence}${marker.weak ? ", weak" : ""})`
        ),
        ...agent.file ? [`the file ${code(agent.file)}`] : [],
      ].join("<br>"),
      code(...agent.sessionVariables ?? []),
      code(...agent.programs ?? []),
      code(...agent.packages ?? []),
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
  const cells = [
    "session-start",
    "prompt",
    "subagent-start",
    "before-tool",
    "after-tool",
    "deny",
    "resume",
    "session-end",
  ] as const;
  return markdownTable(
    [
      "Host",
      "Start",
      "Prompt",
      "Subagent",
      "Before a tool",
      "After a tool",
      "`deny`",
      "`resume`",
      "End event",
      "`message`",
      "Not bold",
    ],
    Object.entries(HOSTS).map(([id, host]) => [
      code(id),
      ...cells.map((cell) => {
        const shape = cell === "deny" || cell === "resume"
          ? host[cell]
          : cell === "session-end"
          ? host.events[cell] && "yes"
          : host.context[cell];
        return host.seen.includes(cell) ? `**${shape}**` : shape ?? "no";
      }),
      host.showsMessage ? "yes" : "no",
      host.source,
    ]),
  );
}

function hostPlacesTable(): string {
  const folderText = ({ variable, name, when, isData }: Folder): string =>
    code([variable ? `$${variable}` : "~", ...name ? [name] : []].join("/")) +
    (isData ? " (data)" : when ? ` (if ${code(conditionText(when))})` : "");
  return markdownTable(
    ["Host", "Shell", "Read", "Edit", "State folder, first that is set"],
    Object.entries(HOSTS).map((
      [id, { tools, folders }],
    ) => [
      code(id),
      code(...tools.shell),
      code(...tools.read),
      code(...tools.edit),
      folders.map(folderText).join(", "),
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
  "src/core/generated_ids.ts": idsSource,
  "src/core/generated.ts": tablesSource,
  "README.md": (page) => page.replace(/\b\d+(?=\s+agents\b[^]*?npm test)/, `${CATALOGUE.length}`),
  "docs/agents.md": (page) =>
    withSection(withSection(page, "agents", agentsTable()), "places", placesTable()),
  "docs/hooks.md": (page) =>
    withSection(withSection(page, "hosts", hostsTable()), "names", hostPlacesTable()),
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
